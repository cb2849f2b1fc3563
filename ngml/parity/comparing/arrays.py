"""Comparing two arrays of numbers, and saying where they differ."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ngml.parity.comparing.alignment import align
from ngml.parity.comparing.evidence import floats
from ngml.parity.comparing.rules import NOISE, ROUNDING, Comparison, Rule, mismatch

Locate = Callable[[int], tuple[Any, ...]]  # a place in row-major order → an index to show


def compare_arrays(actual: np.ndarray, expected: np.ndarray, rule: Rule) -> Comparison:
    """Compare shapes, then values."""
    if not _shapes_match(actual.shape, expected.shape):
        return _shape_mismatch(actual, expected)
    shape = actual.shape
    expected = expected.reshape(shape)
    if actual.size and (rule.up_to_sign or rule.up_to_order):
        actual = align(actual, expected, rule)
    return _compare_values(actual, expected, rule, lambda place: np.unravel_index(place, shape))


def compare_sparse(actual: Any, expected: Any, rule: Rule) -> Comparison:
    """Compare two sparse arrays at the places where either is not zero."""
    if rule.up_to_sign or rule.up_to_order or actual.ndim != 2:
        return compare_arrays(actual.toarray(), expected.toarray(), rule)
    if actual.shape != expected.shape:
        return _shape_mismatch(actual, expected)
    actual, expected = actual.tocsr(), expected.tocsr()
    rows, columns = ((actual != 0) + (expected != 0)).sorted_indices().nonzero()
    if not rows.size:
        return Comparison(True)
    got, due = (np.asarray(side[rows, columns]).ravel() for side in (actual, expected))
    return _compare_values(got, due, rule, lambda place: (rows[place], columns[place]))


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


def _are_integers(actual: np.ndarray, expected: np.ndarray) -> bool:
    """Whether Octave's values are free of rounding, and a type on either side says so."""
    if expected.dtype.kind in "biu":
        return actual.dtype.kind in "biu" or _is_whole(actual)
    return (
        actual.dtype.kind in "biu" and _is_whole(expected) and bool((abs(expected) < 2**53).all())
    )


def _is_whole(array: np.ndarray) -> bool:
    return array.dtype.kind == "f" and bool((array % 1 == 0).all())


def _identical(got: np.ndarray, due: np.ndarray) -> np.ndarray:
    return (got == due) | (np.isnan(got) & np.isnan(due))


def _compare_values(
    actual: np.ndarray, expected: np.ndarray, rule: Rule, locate: Locate
) -> Comparison:
    got, due = floats(actual).ravel(), floats(expected).ravel()
    with np.errstate(all="ignore"):
        finite = np.isfinite(got) & np.isfinite(due)
        same = _identical(got.real, due.real)
        if np.iscomplexobj(got) or np.iscomplexobj(due):
            same &= _identical(got.imag, due.imag)
        absolute = np.where(same, 0.0, np.where(finite, np.abs(got - due), np.inf))
        magnitude = np.where(np.isfinite(due), np.abs(due), 0.0)
        np.minimum(magnitude, np.finfo(float).max, out=magnitude)  # a complex one can overflow
        integers = _are_integers(actual, expected)
        if integers and (large := np.flatnonzero(magnitude >= 2**53)).size:
            # Here two integers can share a float.
            pairs = zip(actual.flat[large].tolist(), expected.flat[large].tolist(), strict=True)
            absolute[large] = [abs(int(left) - int(right)) for left, right in pairs]
            same[large] = absolute[large] == 0
        strict = rule.rtol <= ROUNDING
        rtol = 0.0 if strict and integers else rule.rtol
        scale = magnitude if rule.elementwise else magnitude.max(initial=0.0)
        relative = absolute / np.where(scale > 0, scale, 1.0)
        wrong = ~same & (~finite | (absolute > rule.atol + rtol * scale))
        if strict and not rule.elementwise:  # a huge element must not hide a wrong small one
            hidden = np.flatnonzero(~wrong & (absolute > rule.atol + NOISE * scale))
            own = magnitude[hidden]
            hidden = hidden[(own > NOISE * scale) & (absolute[hidden] > 1e-3 * own)]
            wrong[hidden], relative[hidden] = True, absolute[hidden] / magnitude[hidden]
    error = float(relative.max(initial=0.0))
    if not wrong.any():
        return Comparison(True, error)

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
    message += f"; allowed: rtol={rtol:g}, atol={rule.atol:g}"
    return Comparison(False, error, message, "values", index=tuple(map(int, locate(worst))))
