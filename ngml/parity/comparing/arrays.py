"""Comparing two arrays of numbers, and saying where they differ."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ngml.algorithms.checks import is_sparse
from ngml.parity.comparing.alignment import align
from ngml.parity.comparing.evidence import floats
from ngml.parity.comparing.rounding import Rounding
from ngml.parity.comparing.rules import (
    MOST_SLACK,
    ROUNDING,
    SAME,
    SINGLE_ROUNDING,
    Comparison,
    Rule,
    mismatch,
)

Locate = Callable[[int], tuple[Any, ...]]  # a place in row-major order → an index to show
Nearby = Sequence[np.ndarray | None]

_SCALARS = {float, int, bool, np.float64, np.int64, np.bool_}
_SHORT = 32  # elements, up to which a loop in Python is quicker than NumPy's calls
_LONG = 2**16  # elements, past which a second look would cost more than a quick one saves
_UNSTEADY = (
    "nothing is proved: Octave's own result moves so far when its inputs move by a rounding error "
    "that a relative error of {:.2g} would pass"
)
ON_EDGE = (
    ". Octave's own result moves as far when its inputs barely move: they lie on a tie or a "
    "threshold, or the problem is ill-conditioned"
)


def quick_match(actual: Any, expected: Any, rule: Rule) -> Comparison | None:
    """Return the verdict on the commonest matches at once, and None for anything else."""
    if type(actual) in _SCALARS and type(expected) in _SCALARS:
        got, due = float(actual), float(expected)
        if abs(due) >= 2**53:  # two integers can share a float
            return None
        return SAME if got == due else _close_items((got,), (due,), rule)
    if type(actual) is str is type(expected):
        return SAME if actual == expected else None
    if type(actual) is np.ndarray and type(expected) in _SCALARS:
        is_one = actual.shape in ((), (1,), (1, 1)) and actual.dtype.kind in "biuf"
        return quick_match(actual.item(), expected, rule) if is_one else None
    if type(expected) is not np.ndarray or expected.dtype.char not in "d?":
        return None
    if type(actual) is list and _SCALARS.issuperset(map(type, actual)):
        actual = np.array(actual)
    if type(actual) is not np.ndarray or actual.dtype.kind not in "biuf":
        return None
    if not (actual.shape == expected.shape or _shapes_match(actual.shape, expected.shape)):
        return None
    if actual.size > _LONG:
        return None
    if actual.dtype == expected.dtype and actual.tobytes() == expected.tobytes():
        return SAME
    if actual.size <= _SHORT:
        return _close_items(actual.ravel().tolist(), expected.ravel().tolist(), rule)
    with np.errstate(all="ignore"):
        values = floats(expected).ravel()
        apart = np.abs(actual.ravel() - values)
        error = float(np.fmax.reduce(apart / np.abs(values), initial=0.0))  # skips 0 / 0
    close = apart.max() < 1 and error <= rule.rtol and rule.own_scale
    return Comparison(True, error) if close else None


def _close_items(got: Sequence[float], due: Sequence[float], rule: Rule) -> Comparison | None:
    error = 0.0
    for left, right in zip(got, due, strict=True):
        if left != right:
            apart = abs(left - right)
            if not (apart < 1 and right):  # they may be whole, NaN or Inf
                return None
            if (relative := apart / abs(right)) > error:
                error = relative
    if not error:
        return SAME
    return Comparison(True, error) if error <= rule.rtol and rule.own_scale else None


def compare_arrays(
    actual: np.ndarray, expected: np.ndarray, rule: Rule, nearby: Nearby = ()
) -> Comparison:
    """Compare shapes, then values."""
    if not _shapes_match(actual.shape, expected.shape):
        return _shape_mismatch(actual, expected)
    shape, due = actual.shape, expected.reshape(actual.shape)

    def aligned(values: np.ndarray) -> np.ndarray:
        is_free = values.size and (rule.up_to_sign or rule.up_to_order)
        return align(values.reshape(shape), due, rule) if is_free else values

    near = [None if n is None or n.shape != expected.shape else aligned(n) for n in nearby]
    return _compare_values(aligned(actual), due, rule, near, lambda at: np.unravel_index(at, shape))


def compare_sparse(actual: Any, expected: Any, rule: Rule, nearby: Sequence[Any]) -> Comparison:
    """Compare two sparse arrays at the places where either is not zero."""
    nearby = [n if is_sparse(n) and n.shape == expected.shape else None for n in nearby]
    if rule.up_to_sign or rule.up_to_order or actual.ndim != 2:
        dense = [None if each is None else each.toarray() for each in nearby]
        return compare_arrays(actual.toarray(), expected.toarray(), rule, dense)
    if actual.shape != expected.shape:
        return _shape_mismatch(actual, expected)
    rows, columns = ((actual.tocsr() != 0) + (expected.tocsr() != 0)).sorted_indices().nonzero()
    if not rows.size:
        return SAME

    def values(matrix: Any) -> np.ndarray:
        return np.asarray(matrix.tocsr()[rows, columns]).ravel()

    near = [None if each is None else values(each) for each in nearby]
    return _compare_values(
        values(actual), values(expected), rule, near, lambda at: (rows[at], columns[at])
    )


def _shapes_match(actual: tuple[int, ...], expected: tuple[int, ...]) -> bool:
    while len(actual) > max(len(expected), 2) and actual[-1] == 1:
        actual = actual[:-1]  # Octave drops trailing dimensions of 1
    if actual in ((), (1,), (1, 1)):
        return expected in ((), (1,), (1, 1))
    if len(actual) == 1:
        both_empty = actual == (0,) and expected == (0, 0)
        return both_empty or expected in (actual, (*actual, 1), (1, *actual))
    return actual == expected


def _shape_mismatch(actual: Any, expected: Any) -> Comparison:
    due, got = (f"shape {side.shape}" if side.shape else "a scalar" for side in (expected, actual))
    return mismatch(f"expected {due}; got {got}", "shape")


def _is_whole(values: np.ndarray) -> np.ndarray:
    return np.isfinite(values) & (values == np.rint(values.real))


def _counts(got: np.ndarray, due: np.ndarray, eps: float) -> np.ndarray:
    """Where both floats are whole, and not just because they are too large for a fraction."""
    size, whole = np.abs(due), _is_whole(due)
    counts = whole & _is_whole(got) & (size < 2 / eps)
    by_chance = size > 2**-13 / eps
    return counts & ~by_chance if (by_chance & ~whole & np.isfinite(due)).any() else counts


def _identical(got: np.ndarray, due: np.ndarray) -> np.ndarray:
    return (got == due) | (np.isnan(got) & np.isnan(due))


def _compare_values(
    actual: np.ndarray, expected: np.ndarray, rule: Rule, nearby: Nearby, locate: Locate
) -> Comparison:
    got, due = floats(actual).ravel(), floats(expected).ravel()
    single = expected.dtype.char in "fF"
    eps = float(np.finfo(np.float32 if single else float).eps)
    rtol = SINGLE_ROUNDING if single and rule.rtol == ROUNDING else rule.rtol
    with np.errstate(all="ignore"):
        finite = np.isfinite(got) & np.isfinite(due)
        same = _identical(got.real, due.real)
        if np.iscomplexobj(got) or np.iscomplexobj(due):
            same &= _identical(got.imag, due.imag)
        absolute = np.where(same, 0.0, np.where(finite, np.abs(got - due), np.inf))
        magnitude = np.where(np.isfinite(due), np.abs(due), 0.0)
        np.minimum(magnitude, np.finfo(float).max, out=magnitude)  # a complex one can overflow
        integers = expected.dtype.kind in "biu" and bool(_is_whole(got.real).all())
        integers &= actual.dtype.kind != "c"
        if integers and (large := np.flatnonzero(magnitude >= 2**53)).size:
            # Here two integers can share a float.
            pairs = zip(actual.flat[large].tolist(), expected.flat[large].tolist(), strict=True)
            absolute[large] = [abs(int(left) - int(right)) for left, right in pairs]
            same[large] = absolute[large] == 0
        scale = magnitude if rule.own_scale else magnitude.max(initial=0.0)
        relative = absolute / np.where(scale > 0, scale, 1.0)
        exact = np.zeros(due.shape, bool)
        if rule.strict and absolute.max(initial=0.0) >= 1:
            exact = integers | _counts(got, due, eps)
        # Below the least normal number, a float has fewer and fewer digits.
        least = rule.atol + rtol * float(np.finfo(np.float32 if single else float).tiny)
        wrong = ~same & (~finite | (absolute > least + rtol * scale * ~exact))
        slack, movement = 0.0, np.zeros_like(absolute)
        if nearby and wrong.any():
            rounding = Rounding(due, [n if n is None else floats(n).ravel() for n in nearby], eps)
            exact &= ~(rounding.inexact & (magnitude > 2**-13 / eps))
            excused = wrong & ~exact & (absolute <= rounding.allowance)
            slack, movement = rounding.slack(excused), rounding.movement
            wrong &= ~excused
            relative[excused] = absolute[excused] / rounding.scale(excused)
    error = float(relative.max(initial=0.0))
    if not wrong.any():
        return Comparison(True, error, _UNSTEADY.format(slack) * (slack > MOST_SLACK), slack=slack)

    def describe(place: int) -> str:
        index = f"at [{', '.join(map(str, locate(place)))}] " if actual.ndim else ""
        shown = (expected, actual) if integers and magnitude[place] >= 2**53 else (due, got)
        return (
            f"{index}expected {shown[0].item(place)!r}, got {shown[1].item(place)!r} "
            f"(absolute error {absolute[place]:.3g}, relative error {relative[place]:.3g})"
        )

    worst = int(np.where(wrong, relative, -1.0).argmax())
    message = describe(worst)
    if got.size > 1:
        message = f"{wrong.sum()} of {got.size} elements differ; the worst is {message}"
    if rule.history and actual.ndim:
        first = int(wrong.argmax())
        step = locate(first)[-1 if actual.shape[0] == 1 else 0]
        message = f"first diverges at step {step}: {describe(first)}; {message}"
    message += f"; allowed: rtol={0 if exact[worst] else rtol:g}, atol={rule.atol:g}"
    if finite[worst] and 2 * movement[worst] > absolute[worst] > 1e-9 * magnitude[worst]:
        message += ON_EDGE
    index = tuple(map(int, locate(worst)))
    return Comparison(False, error, message, "values", index=index, slack=slack)
