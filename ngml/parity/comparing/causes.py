"""Recognising the usual mistakes of a port from its wrong answer.

A cause is named only if it accounts for every element, on values that chance would not fit.
"""

from collections.abc import Iterator
from functools import partial
from math import isqrt, log, pi

import numpy as np

from ngml.parity.comparing.evidence import ENOUGH, Evidence, blocks, floats, weight
from ngml.parity.comparing.rules import Cause, Rule

MOST_SEARCHED = 10**6  # elements, for the searches that copy the arrays
_FACTORS = {
    pi: "π",
    2 * pi: "2π",
    **{float(whole): str(whole) for whole in (*range(2, 11), 100, 255, 1000)},
}
_MIX_UPS = {  # the factor that comes of using the one in place of the other
    log(10): ("log(10)", "log", "log10"),
    log(2): ("log(2)", "log", "log2"),
    180 / pi: ("180/π", "degrees", "radians"),
}


def find_cause(actual: np.ndarray, expected: np.ndarray, rule: Rule) -> Cause | None:
    """Return why two arrays that failed the rule differ, if a usual mistake explains it."""
    if not (actual.size and expected.size):
        return None
    if actual.ndim < 2 and actual.size == expected.size == max(expected.shape, default=1):
        expected = expected.reshape(actual.shape)
    with np.errstate(all="ignore"):
        case = Evidence(actual, expected, rule)
        return next(_causes(case), None)


def _causes(case: Evidence) -> Iterator[Cause]:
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


def _layout(case: Evidence) -> Iterator[Cause]:
    got, due = case.actual, case.expected
    if got.ndim > 1 and got.shape == due.shape[::-1] and case.agree(got, due.T):
        yield Cause("transposed")
    if due.squeeze().ndim > 1 and got.squeeze().ndim == 1:
        if case.agree(got, due):
            yield Cause("unrolled")
        if case.agree(got, due.T):
            yield Cause("left unrolled")
    elif got.squeeze().ndim > 1:
        if case.agree(got, due.T) or case.agree(got.T, due):
            yield Cause("reshaped")
    elif got.size == due.size and case.places.size:
        got, due = got.reshape(-1), due.reshape(-1)
        small = [rows for rows in range(2, isqrt(due.size) + 1) if due.size % rows == 0]
        for rows in (*small, *(due.size // rows for rows in small)):
            if case.agree(got, due.reshape(-1, rows).T):
                yield Cause("one unrolled", shape=f"{rows}×{due.size // rows}")
        if due.size <= MOST_SEARCHED and (shapes := _joined(case, floats(got), floats(due))):
            yield Cause("several unrolled", shapes=", ".join(shapes))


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


def _size(case: Evidence) -> Iterator[Cause]:
    got, due = case.actual.squeeze(), case.expected.squeeze()
    if due.ndim == 1 and got.shape == (due.size, due.size):
        lines = (got.diagonal(), got[0], got[:, 0])
        if any(case.agree(line, due) for line in lines):
            yield Cause("broadcast", size=due.size)
    if got.ndim > 2 or got.ndim != due.ndim:
        return
    extra = np.subtract(got.shape, due.shape)
    if np.abs(extra).sum() == 1:
        axis = int(np.abs(extra).argmax())
        longer, kind = (got, "one more") if extra[axis] > 0 else (due, "one fewer")
        for end, rest in (("end", slice(-1)), ("start", slice(1, None))):
            cut = longer[(slice(None),) * axis + (rest,)]
            if case.agree(cut, due) if longer is got else case.agree(got, cut):
                yield Cause(kind, unit=_unit(got, axis), end=end)


def _unit(array: np.ndarray, axis: int) -> str:
    return ("row", "column")[axis] if array.ndim == 2 else "element"


def _arithmetic(case: Evidence) -> Iterator[Cause]:
    if case.explained(np.negative):
        yield Cause("sign")
    if case.explained(np.conj):
        yield Cause("conjugate")
    if case.explained(partial(np.add, 1)):
        yield Cause("one too low")
    if case.explained(partial(np.add, -1)):
        yield Cause("one too high")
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
    known = _known_factor(factor)
    if (known or borne_out) and case.explained(lambda values: values / factor):
        yield known or Cause("any factor", factor=factor)
    if borne_out and case.explained(lambda values: values - offset):
        yield Cause("offset", offset=offset)


def _flipped_columns(case: Evidence) -> Iterator[Cause]:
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
    yield Cause("column signs", columns=listed)


def _known_factor(factor: complex) -> Cause | None:
    if factor.imag or not 0 < factor.real < np.inf:
        return None
    factor = factor.real
    known: dict[float, Cause] = {}
    for value, name in _FACTORS.items():
        known[value] = Cause("factor", factor=name)
        known[1 / value] = Cause("factor", factor=_inverse(name))
    for value, (name, used, due) in _MIX_UPS.items():
        known[value] = Cause("mix-up", factor=name, used=used, due=due)
        known[1 / value] = Cause("mix-up", factor=_inverse(name), used=due, due=used)
    for power, form in ((1, "{}"), (2, "sqrt({})")):
        ratio = max(factor, 1 / factor) ** power
        # Past this m, the ratios lie so close together that one of them fits any factor.
        if 1 + 1 / 20_000 < ratio < 2.1:
            m = round(ratio / (ratio - 1))
            sign, fraction = (1, "m/(m−1)") if factor > 1 else (-1, "(m−1)/m")
            divisor = Cause("divisor", factor=form.format(fraction), m=m)
            known.setdefault((m / (m - 1)) ** (sign / power), divisor)
    return next((cause for value, cause in known.items() if abs(factor / value - 1) < 1e-12), None)


def _inverse(name: str) -> str:
    return f"1 / ({name})" if "π" in name else f"1 / {name}"


def _number_type(case: Evidence) -> Iterator[Cause]:
    got, due = case.got, case.due
    if not (np.isfinite(got).all() and np.isfinite(due).all()):
        return
    if _in_single_precision(case):
        yield Cause("single")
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
                yield Cause("wrapped", type=limits.dtype)
            # Zeros alone are no sign of saturation.
            if (typed or due.any()) and case.explained(clip):
                yield Cause("saturated", type=limits.dtype, low=low, high=high)
    if weight(got) >= ENOUGH or (case.actual.dtype.kind in "iu" and due.size > 1):
        for change, kind in ((np.trunc, "truncated"), (np.floor, "floored")):
            if case.explained(redo=change):
                yield Cause(kind)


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


def _order(case: Evidence) -> Iterator[Cause]:
    got, due = case.actual.squeeze(), case.expected.squeeze()
    for axis in range(got.ndim if got.ndim <= 2 else 0):
        unit, left, right = _unit(got, axis), got.swapaxes(0, axis), due.swapaxes(0, axis)
        if case.agree(left[::-1], right):
            yield Cause("reversed", unit=unit)
        for way, a, b in (("late", left[1:], right[:-1]), ("early", left[:-1], right[1:])):
            if weight(b) >= ENOUGH and case.agree(a, b):
                yield Cause(way, unit=unit)
    # Sorting copies both arrays, so it waits until the cheap tests have passed.
    ends = [floats(np.array([side.min(), side.max()])) for side in (got, due)]
    if (
        weight(np.unique(case.due)) >= ENOUGH
        and case.close(*ends).all()
        and np.isclose(got.mean(), due.mean(), atol=1e-6 * case.scale, equal_nan=True)
        and case.agree(np.sort(got, axis=None), np.sort(due, axis=None))
    ):
        yield Cause("shuffled")


def _first_only(case: Evidence) -> Iterator[Cause]:
    got, due = case.actual.squeeze(), case.expected.squeeze()
    for axis in range(got.ndim if got.ndim <= 2 else 0):
        left, right = got.swapaxes(0, axis)[1:], due.swapaxes(0, axis)[1:]
        if weight(right) >= ENOUGH and case.agree(left, right):
            yield Cause("first only", unit=_unit(got, axis))
