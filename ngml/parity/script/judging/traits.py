"""Whether a real caller would give an input: does it keep all that the recorded inputs share?

Callers keep promises that no signature states. If every recorded A is symmetric, or every p lies
within 0 and 1, a port may rely on it. So an input is *usual* only if it has each such trait too.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from ngml.parity.comparing.walk import small_array
from ngml.parity.script.original.samples import Sample
from ngml.parity.script.task import leaves, place_of
from ngml.parity.source.indices import Place

_BOUNDS = (1, np.pi / 2, np.pi, 2 * np.pi, 90, 100, 180, 255, 360)  # shares, angles and bytes
_MOST_COLUMNS, _MOST_ROWS = 32, 200  # for the traits that cost more than a glance
_REACH = 3  # times the largest recorded magnitude


class Customs:
    """What some calls of a function have in common."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self._counts = {len(sample.args) for sample in samples}
        self._shared: dict[Place, set[Any]] = {}
        self._largest: dict[Place, float] = {}
        self._least: dict[Place, float] = {}
        self._texts: set[tuple[Place, str]] = set()
        self._order = set.intersection(*(set(_order(sample.args)) for sample in samples))
        self._ties = set.intersection(*(set(_ties(sample.args)) for sample in samples))
        for sample in samples:
            for place, value in _by_place(sample.args):
                if isinstance(value, str):
                    self._texts.add((place, value))
                elif (array := small_array(value)) is not None:
                    own = traits(array)
                    self._shared[place] = self._shared.get(place, own) & own
                    self._largest[place] = max(self._largest.get(place, 0.0), _largest(array))
                    self._least[place] = min(self._least.get(place, np.inf), _largest(array))

    def are_kept_by(self, args: Sequence[Any]) -> bool:
        """Say whether these arguments are usual."""
        for place, value in _by_place(args):
            if isinstance(value, str):
                if (place, value) not in self._texts:
                    return False
            elif (array := small_array(value)) is not None and not (
                place in self._shared
                and self._shared[place] <= traits(array)
                and self._least[place] / _REACH**2
                <= _largest(array)
                <= _REACH * self._largest[place]
            ):
                return False
        is_related = self._order <= set(_order(args)) and self._ties <= set(_ties(args))
        return len(args) in self._counts and is_related


def traits(array: np.ndarray) -> set[Any]:
    """Return the names of the properties that an array has."""
    x = np.atleast_2d(array if array.dtype.kind == "c" else array.astype(float))
    rows, columns = x.shape[:2]
    is_vector, is_whole = x.size > 1 and x.size in x.shape, bool(np.all(x == np.round(x)))
    real = x.real.ravel()
    with np.errstate(all="ignore"):
        tests: dict[Any, Any] = {
            "not empty": x.size > 0,
            "scalar": x.size == 1,
            "rows": rows > 1,
            "columns": columns > 1,
            "several": x.size > 2,
            "one column": columns == 1,
            "tall": rows > columns,
            "wide": rows < columns,
            "finite": np.isfinite(x).all(),
            "whole": is_whole,
            "signs": np.all(np.abs(x) == 1),
            "no zero": np.all(x != 0),
            "not negative": np.all(real >= 0),
            "not positive": np.all(real <= 0),
            "a dimension": x.size == 1 and is_whole and np.all(real <= 2),
            "at least 2": x.size == 1 and np.all(real >= 2),
            "varies": x.size > 1 and np.any(x != x.flat[0]),
            "rising": is_vector and np.all(np.diff(real) >= 0),
            "strictly rising": is_vector and np.all(np.diff(real) > 0),
            "falling": is_vector and np.all(np.diff(real) <= 0),
            "evenly spaced": is_vector and np.allclose(np.diff(real), real[1] - real[0]),
            "distinct": is_vector and is_whole and np.unique(x).size == x.size,
            "no label skipped": is_whole and x.size > 1 and np.unique(x).size == np.ptp(real) + 1,
            "sums to 1": x.size > 1 and np.isclose(x.sum(), 1),
            **{("within", bound): _largest(x) <= bound for bound in _BOUNDS},
        }
        for axis in (0, 1):
            if x.shape[axis] > 1:
                tests["sums to 1", axis] = np.allclose(x.sum(axis), 1)
                tests["unit length", axis] = np.allclose(np.square(np.abs(x)).sum(axis), 1)
                tests["none all zero", axis] = np.all(np.any(x != 0, axis))
        if x.ndim == 2 and rows > 1 and 1 < columns <= _MOST_COLUMNS:
            for j, column in enumerate(x.real.T):
                tests["whole column", j] = np.all(column == np.round(column))
                tests["constant column", j] = np.all(column == column[0])
                tests["varying column", j] = np.any(column != column[0])
                tests["distinct column", j] = (
                    tests["whole column", j] and np.unique(column).size == rows
                )
        if x.ndim == 2 and rows == columns > 1:
            tests["square"], tests["symmetric"] = True, np.allclose(x, x.conj().T, 1e-12, 0)
            tests["hollow"], tests["unit diagonal"] = (
                not x.diagonal().any(),
                np.all(x.diagonal() == 1),
            )
            tests["upper"], tests["lower"] = not np.tril(x, -1).any(), not np.triu(x, 1).any()
        if x.ndim == 2 and tests["finite"] and 1 < min(x.shape) <= _MOST_ROWS and x.size <= 10**5:
            tests["full rank"] = np.linalg.cond(x) < 1e8
            tests["positive definite"] = tests.get("symmetric") and np.linalg.eigvalsh(x)[0] > 0
    return {name for name, holds in tests.items() if holds}


def _by_place(args: Sequence[Any]) -> Iterator[tuple[Place, Any]]:
    return ((place_of("in", where), value) for where, value in leaves(list(args)))


def _largest(array: np.ndarray) -> float:
    sizes = np.abs(array if array.dtype.kind in "fc" else array.astype(float))
    return float(sizes.max(where=np.isfinite(sizes), initial=0.0))


def _order(args: Sequence[Any]) -> Iterator[tuple[int, int, bool]]:
    """Yield which of two scalar arguments is the lower, as for the ends of an interval."""
    scalars = [(k, arg) for k, arg in enumerate(args) if isinstance(arg, float)]
    return ((i, j, a < b) for (i, a), (j, b) in combinations(scalars, 2) if a != b)


def _ties(args: Sequence[Any]) -> Iterator[tuple[int, int, int, int]]:
    """Yield the axes of two arguments that have one length, as the rows of X and of y do."""
    shapes = [(k, getattr(arg, "shape", ())) for k, arg in enumerate(args)]
    axes = [(k, axis, size) for k, shape in shapes for axis, size in enumerate(shape) if size > 1]
    return ((i, a, j, b) for (i, a, m), (j, b, n) in combinations(axes, 2) if i != j and m == n)
