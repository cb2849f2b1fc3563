"""Recognising the usual mistakes of a port from its wrong answer.

A cause is named only if it accounts for every element, on values that chance would not fit.
"""

from collections.abc import Iterator
from functools import partial
from math import isqrt, log, pi

import numpy as np

from ngml.parity.comparing.evidence import ENOUGH, Evidence, blocks, floats, weight
from ngml.parity.comparing.rules import Rule

MOST_SEARCHED = 10**6  # elements, for the searches that copy the arrays
_BY_ROWS = 'by rows, where Octave goes by columns (order="F")'
_FACTORS = {
    log(10): "log(10), as from log in place of log10",
    log(2): "log(2), as from log in place of log2",
    180 / pi: "180/π, as from degrees in place of radians",
    pi: "π",
    2 * pi: "2π",
    **{float(whole): str(whole) for whole in (*range(2, 11), 100, 255, 1000)},
}


def find_cause(actual: np.ndarray, expected: np.ndarray, rule: Rule) -> str:
    """Return a sentence on why two arrays that failed the rule differ, or ""."""
    if not (actual.size and expected.size):
        return ""
    if actual.ndim < 2 and actual.size == expected.size == max(expected.shape, default=1):
        expected = expected.reshape(actual.shape)
    with np.errstate(all="ignore"):
        case = Evidence(actual, expected, rule)
        return next(_causes(case), "")


def _causes(case: Evidence) -> Iterator[str]:
    """Yield the causes that fit, the most telling first."""
    telling = max(weight(case.expected), weight(case.due)) >= ENOUGH
    if case.actual.shape != case.expected.shape:
        if telling:
            yield from _layout(case)
            yield from _size(case)
    elif case.places.size:
        if telling:
            yield from _layout(case)
        if max(weight(case.got), weight(case.due)) >= ENOUGH:
            yield from _arithmetic(case)
        yield from _number_type(case)
        if telling:
            yield from _order(case)
        yield from _first_only(case)


def _layout(case: Evidence) -> Iterator[str]:
    got, due = case.actual, case.expected
    if got.ndim > 1 and got.shape == due.shape[::-1] and case.agree(got, due.T):
        yield "The result is transposed."
    if due.squeeze().ndim > 1 and got.squeeze().ndim == 1:
        if case.agree(got, due):
            yield f"The matrix is unrolled {_BY_ROWS}."
        if case.agree(got, due.T):
            yield "The matrix is left unrolled."
    elif got.squeeze().ndim > 1:
        if case.agree(got, due.T) or case.agree(got.T, due):
            yield f"The matrix is reshaped {_BY_ROWS}."
    elif got.size == due.size and case.places.size:
        got, due = got.reshape(-1), due.reshape(-1)
        small = [rows for rows in range(2, isqrt(due.size) + 1) if due.size % rows == 0]
        for rows in (*small, *(due.size // rows for rows in small)):
            if case.agree(got, due.reshape(-1, rows).T):
                yield f"A {rows}×{due.size // rows} matrix is unrolled {_BY_ROWS}."
        if due.size <= MOST_SEARCHED and (shapes := _joined(case, floats(got), floats(due))):
            yield f"Matrices in the vector ({', '.join(shapes)}) are unrolled {_BY_ROWS}."


def _joined(case: Evidence, got: np.ndarray, due: np.ndarray) -> list[str]:
    """Find the shapes of up to 16 matrices that lie in one vector, unrolled by rows.

    Both orders start with A[0, 0]. Next comes A[0, 1] by rows, which is `rows` places on by
    columns; and A[1, 0] by columns, which is `columns` places on by rows.
    """
    shapes: list[str] = []
    while (apart := ~case.close(got, due)).any():
        start = int(apart.argmax()) - 1
        if start < 0 or len(shapes) == 16:
            return []
        got, due = got[start:], due[start:]
        heights = np.flatnonzero(case.close(got[1], due))[:4]
        widths = np.flatnonzero(case.close(got, due[1]))[:4]
        for rows, columns in ((r, c) for r in heights for c in widths if 3 < r * c <= due.size):
            size = rows * columns
            if case.agree(got[:size], due[:size].reshape(columns, rows).T):
                shapes.append(f"{rows}×{columns}")
                got, due = got[size:], due[size:]
                break
        else:
            return []
    return shapes


def _size(case: Evidence) -> Iterator[str]:
    got, due = case.actual.squeeze(), case.expected.squeeze()
    if due.ndim == 1 and got.shape == (due.size, due.size):
        lines = (got.diagonal(), got[0], got[:, 0])
        if any(case.agree(line, due) for line in lines):
            yield f"Shapes ({due.size},) and ({due.size}, 1) were broadcast to {got.shape}."
    if got.ndim > 2 or got.ndim != due.ndim:
        return
    extra = np.subtract(got.shape, due.shape)
    if np.abs(extra).sum() == 1:
        axis = int(np.abs(extra).argmax())
        longer, verdict = (got, "too many") if extra[axis] > 0 else (due, "too few")
        for end, rest in (("end", slice(-1)), ("start", slice(1, None))):
            cut = longer[(slice(None),) * axis + (rest,)]
            if case.agree(cut, due) if longer is got else case.agree(got, cut):
                yield f"There is one {_unit(got, axis)} {verdict}, at the {end}."


def _unit(array: np.ndarray, axis: int) -> str:
    return ("row", "column")[axis] if array.ndim == 2 else "element"


def _arithmetic(case: Evidence) -> Iterator[str]:
    if case.explained(np.negative):
        yield "The sign is flipped."
    if case.explained(np.conj):
        yield "The result is the complex conjugate: Octave's ' conjugates, and .T does not."
    if case.explained(partial(np.add, 1)):
        yield "Every value is 1 too low, as when indices count from 0."
    if case.explained(partial(np.add, -1)):
        yield "Every value is 1 too high."
    yield from _flipped_columns(case)
    usable = np.isfinite(case.got) & np.isfinite(case.due)
    if not usable.any():
        return
    got, due = case.got[usable], case.due[usable]
    largest = np.abs(due).argmax()
    factor, offset = got[largest] / due[largest], got[0] - due[0]
    # One value always has some factor and some offset: the others must bear them out.
    others = due[~case.close(due, due[largest]) & (np.abs(due) > 1e-6 * case.scale)]
    borne_out = weight(others) >= ENOUGH - 1
    name = _factor_name(factor)
    if (name or borne_out) and case.explained(lambda values: values / factor):
        yield f"The result is Octave's times {name or f'a constant, {factor:.10g}'}."
    if borne_out and case.explained(lambda values: values - offset):
        yield f"The result is Octave's plus a constant, {offset:.10g}."


def _flipped_columns(case: Evidence) -> Iterator[str]:
    got, due = case.actual, case.expected
    if got.ndim != 2 or len(got) < 2 or not case.close(-case.got, case.due).all():
        return
    flipped: list[int] = []
    width = max(2**18 // len(got), 1)
    for start in range(0, got.shape[1], width):
        left, right = (floats(side[:, start : start + width]) for side in (got, due))
        apart = ~case.close(left, right).all(axis=0)
        if not case.close(-left[:, apart], right[:, apart]).all():
            return
        flipped += (start + np.flatnonzero(apart)[: 9 - len(flipped)]).tolist()
    listed = ", ".join(map(str, flipped[:8])) + (", …" if flipped[8:] else "")
    yield f"The sign is flipped in some columns ({listed}); Rule(up_to_sign=True) allows that."


def _factor_name(factor: complex) -> str:
    if factor.imag or not 0 < factor.real < np.inf:
        return ""
    factor = factor.real
    names = _FACTORS | {1 / value: f"1 / {_inverse(name)}" for value, name in _FACTORS.items()}
    for power, form in ((1, "{}"), (2, "sqrt({})")):
        ratio = max(factor, 1 / factor) ** power
        # Past this m, the ratios lie so close together that one of them fits any factor.
        if 1 + 1 / 20_000 < ratio < 2.1:
            m = round(ratio / (ratio - 1))
            sign, fraction = (1, "m/(m−1)") if factor > 1 else (-1, "(m−1)/m")
            name = f"{form.format(fraction)} with m = {m}: one side divides by m, the other by m−1"
            names.setdefault((m / (m - 1)) ** (sign / power), name)
    return next((name for value, name in names.items() if abs(factor / value - 1) < 1e-12), "")


def _inverse(name: str) -> str:
    """The name of a factor, and its usual reason, the other way round."""
    value, _, reason = name.partition(", as from ")
    value = f"({value})" if "π" in value else value
    swapped = " in place of ".join(reason.split(" in place of ")[::-1])
    return f"{value}, as from {swapped}" if reason else value


def _number_type(case: Evidence) -> Iterator[str]:
    got, due = case.got, case.due
    if not (np.isfinite(got).all() and np.isfinite(due).all()):
        return
    if _in_single_precision(case):
        yield "The values agree to single precision only: one side works in float32."
    if not (_real(got) and _real(due)):
        return
    whole = not (due % 1).any() and case.scale < 2**53
    for bits in (8, 16, 32) if whole else ():
        for kind in ("uint", "int"):
            limits = np.iinfo(f"{kind}{bits}")
            low, high = limits.min, limits.max
            wrap = partial(_wrap, low=low, count=2**bits)
            clip = partial(np.clip, a_min=low, a_max=high)
            # One value fits 8 bits by chance too often, unless a type bears it out.
            typed = limits.dtype in (case.actual.dtype, case.expected.dtype)
            if not (typed or bits > 8 or due.size > 1):
                continue
            if case.explained(redo=wrap):
                yield f"The values wrap round as {kind}{bits} does: convert to float first."
            # Zeros alone are no sign of saturation.
            if (typed or due.any()) and case.explained(clip):
                yield f"Octave's {kind}{bits} saturates at {low} and {high}; the port does not."
    if weight(got) >= ENOUGH or (case.actual.dtype.kind in "iu" and due.size > 1):
        for change, verb in ((np.trunc, "truncated"), (np.floor, "rounded down")):
            if case.explained(redo=change):
                yield f"The values are {verb} to integers, as in an integer array or by //."


def _real(values: np.ndarray) -> bool:
    return values.dtype.kind != "c"


def _wrap(values: np.ndarray, low: int, count: int) -> np.ndarray:
    return (values - low) % count + low


def _in_single_precision(case: Evidence) -> bool:
    """One side's values are all float32, with more digits than a round number, and near enough."""
    for side, values in ((case.actual, case.got), (case.expected, case.due)):
        narrow = values.astype(np.float32 if _real(values) else np.complex64)
        declared = side.dtype == narrow.dtype
        if (narrow == values).all() and (declared or (values.real * 64 % 1).any()):
            pairs = zip(blocks(case.actual), blocks(case.expected), strict=True)
            return all(
                np.allclose(got, due, rtol=0, atol=1e-6 * case.scale, equal_nan=True)
                for got, due in pairs
            )
    return False


def _order(case: Evidence) -> Iterator[str]:
    got, due = case.actual.squeeze(), case.expected.squeeze()
    for axis in range(got.ndim if got.ndim <= 2 else 0):
        unit, left, right = _unit(got, axis), got.swapaxes(0, axis), due.swapaxes(0, axis)
        if case.agree(left[::-1], right):
            yield f"The {unit}s are in reverse order."
        for way, a, b in (("late", left[1:], right[:-1]), ("early", left[:-1], right[1:])):
            if weight(b) >= ENOUGH and case.agree(a, b):
                yield f"The {unit}s are shifted: each comes one place too {way}."
    # Sorting copies both arrays, so it waits until the cheap tests have passed.
    ends = [floats(np.array([side.min(), side.max()])) for side in (got, due)]
    if (
        weight(np.unique(case.due)) >= ENOUGH
        and case.close(*ends).all()
        and np.isclose(got.mean(), due.mean(), atol=1e-6 * case.scale, equal_nan=True)
        and case.agree(np.sort(got, axis=None), np.sort(due, axis=None))
    ):
        yield "The values are the same, in another order."


def _first_only(case: Evidence) -> Iterator[str]:
    got, due = case.actual.squeeze(), case.expected.squeeze()
    for axis in range(got.ndim if got.ndim <= 2 else 0):
        left, right = got.swapaxes(0, axis)[1:], due.swapaxes(0, axis)[1:]
        if weight(right) >= ENOUGH and case.agree(left, right):
            yield f"Only the first {_unit(got, axis)} differs. If a bias, is it regularised?"
