"""Testing a guess at why two arrays differ, in little time and memory."""

from collections.abc import Callable, Iterator

import numpy as np

from ngml.parity.comparing.rules import NOISE, Rule

ENOUGH = 4  # the weight that rules out chance: see `weight`
_BLOCK = 2**15
_SAMPLE = 64

Change = Callable[[np.ndarray], np.ndarray]


def floats(array: np.ndarray) -> np.ndarray:
    """Integers would wrap round when subtracted."""
    return array.astype(complex if array.dtype.kind == "c" else float, copy=False)


def spread(size: int) -> np.ndarray:
    """A few places, from the first to the last."""
    return np.linspace(0, size - 1, min(size, _SAMPLE)).astype(int)


def weight(values: np.ndarray) -> float:
    """How hard it is to hit these values by chance.

    A value with many digits is enough alone. Round ones count 1 each, and more if they vary.
    """
    values = floats(values.flat[spread(values.size)])
    distinct = np.unique(values[np.isfinite(values)])
    long = sum(float(f"{size:.3g}") != size for size in np.abs(distinct).tolist())
    variety = np.log2(values.size) if distinct.size > 1 else 0
    return distinct.size + (ENOUGH - 1) * long + variety


def blocks(array: np.ndarray) -> Iterator[np.ndarray]:
    """The elements in row-major order, a few thousand at a time."""
    flat = array.reshape(-1) if array.flags.c_contiguous else array.flat
    return (floats(flat[start : start + _BLOCK]) for start in range(0, array.size, _BLOCK))


class Evidence:
    """Two arrays that differ, with a sample of the places where they do, in row-major order."""

    def __init__(self, actual: np.ndarray, expected: np.ndarray, rule: Rule) -> None:
        self.actual, self.expected, self.rule = actual, expected, rule
        self.scale = max(np.abs(b[np.isfinite(b)]).max(initial=0.0) for b in blocks(expected))
        places = []
        for number, pair in enumerate(zip(blocks(actual), blocks(expected), strict=False)):
            size = min(map(len, pair))
            apart = np.flatnonzero(~self.close(pair[0][:size], pair[1][:size]))
            places.append(number * _BLOCK + apart[spread(apart.size)])
        found = np.concatenate(places)
        self.places = found[spread(found.size)]
        self.got, self.due = floats(actual.flat[self.places]), floats(expected.flat[self.places])

    def close(self, got: np.ndarray, due: np.ndarray) -> np.ndarray:
        """Within the rule, and to six digits as well: a loose rule would let anything fit."""
        size = np.abs(due)
        scale = size if self.rule.elementwise else self.scale
        allowed = self.rule.atol + max(self.rule.rtol, 1e-15) * scale
        near = np.abs(got - due) <= np.minimum(allowed, 1e-6 * size + NOISE * self.scale)
        return (near & np.isfinite(due)) | (got == due) | (np.isnan(got) & np.isnan(due))

    def agree(
        self,
        got: np.ndarray,
        due: np.ndarray,
        undo: Change = np.asarray,
        redo: Change = np.asarray,
    ) -> bool:
        """Whether undo(got) is redo(due), read row by row. Most guesses fail on the sample."""
        if got.size != due.size:
            return False
        places = np.r_[self.places[self.places < got.size], spread(got.size)]
        if not self.close(undo(floats(got.flat[places])), redo(floats(due.flat[places]))).all():
            return False
        pairs = zip(blocks(got), blocks(due), strict=True)
        return all(self.close(undo(left), redo(right)).all() for left, right in pairs)

    def explained(self, undo: Change = np.asarray, redo: Change = np.asarray) -> bool:
        """Whether undoing a mistake in the port's values, or making it in Octave's, is enough."""
        return self.agree(self.actual, self.expected, undo, redo)
