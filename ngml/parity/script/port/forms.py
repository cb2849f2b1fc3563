"""The forms in which a port may want Octave's arguments, and give its results.

A form is a set of choices, each about one place, and holds for all calls of a function:

    flat       a row or column is (k,) instead of (1, k) or (k, 1)
    int        whole numbers are integers instead of floats
    array      a 1×1 is an array instead of a scalar
    vector     or it is (1,)
    complex    real numbers are complex: Octave makes a complex array real wherever it can
    default    an empty [] is left out, so that the parameter keeps its default
    none       or it is None
    matrix     a sparse matrix is SciPy's `csr_matrix` instead of its `csr_array`
    pages      a stack of matrices has A[k] for A(:, :, k)
    pair       a function handle returns two outputs instead of one
    zero       an index counts from 0: the one choice that changes a value

Two are about the whole call:

    keywords   name-value pairs are keyword arguments
    columns    random numbers fill a matrix by columns
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from ngml.algorithms.checks import is_sparse
from ngml.parity.octave.values import Handle
from ngml.parity.script.original.samples import Sample
from ngml.parity.script.task import Task, leaves, place_of
from ngml.parity.source.indices import COLUMNS, Place

Form = frozenset[tuple[Place, str]]

CALL: Place = ()
DEFAULT = object()  # stands for an argument that is left out
_NONE: Form = frozenset()
_NOTES = {
    "zero": "counted from 0: {}",
    "pages": "with the pages first: {}",
    "matrix": "passed as scipy.sparse.csr_matrix: {}",
    "default": "left at its default when empty: {}",
    "none": "passed as None when empty: {}",
    "keywords": "name-value pairs passed as keywords",
}


class Forms:
    """The forms that the arguments of some calls can take."""

    def __init__(self, task: Task, samples: Sequence[Sample]) -> None:
        self._is_guarded = bool(task.options.guard)
        self._seen: dict[Place, list[Any]] = {}
        for sample in samples:
            for where, value in leaves(sample.args):
                self._seen.setdefault(place_of("in", where), []).append(value)
        numbers = {
            p: list(map(np.asarray, v)) for p, v in self._seen.items() if all(map(is_numbers, v))
        }

        def choice(name: str, test: Callable[[list[np.ndarray]], bool]) -> Form:
            return frozenset((place, name) for place, values in numbers.items() if test(values))

        self._flat = choice("flat", lambda values: any(map(_is_vector, values)))
        self._whole = choice("int", lambda values: all(map(is_whole, values)))
        self._counts = self._whole & choice("int", lambda values: not any(x.ndim for x in values))
        self._mixed = choice("array", lambda values: len({x.ndim > 0 for x in values}) == 2)
        self._always = choice("array", lambda values: all(x.ndim for x in values))  # if varied too
        self._arrays = choice("array", lambda values: not all(x.ndim for x in values))
        self._vectors = choice("vector", lambda values: not any(x.ndim for x in values))
        is_complex = any(
            np.iscomplexobj(v) for s in samples for _, v in leaves(s.results) if is_numbers(v)
        )
        self._complex = choice("complex", lambda v: is_complex and any(x.dtype == float for x in v))
        self._stacks = choice("pages", lambda values: any(x.ndim == 3 for x in values))
        self._stacks = _NONE if self._is_guarded else self._stacks
        self._empty = self._with("none", _is_empty)
        self._defaults = frozenset((p, "default") for p, _ in self._empty if len(p) == 2)
        has_pairs = any(first_pair(sample.args) is not None for sample in samples)
        self._keywords = frozenset([(CALL, "keywords")] * has_pairs)
        self._random = frozenset([(CALL, "columns")] * any(sample.draws for sample in samples))
        self._declared = self._inferred = _NONE
        for place, values in numbers.items():
            declared, inferred = zero_places(task, place, values)
            self._declared |= {(each, "zero") for each in declared}
            self._inferred |= {(each, "zero") for each in inferred}

    def usual(self) -> Iterator[Form]:
        """Yield the forms that most ports want, the likeliest first."""
        groups = self._groups()
        for pick in sorted(product(*(range(len(group)) for group in groups)), key=np.count_nonzero):
            yield self._always.union(*(group[k] for group, k in zip(groups, pick, strict=True)))

    def changes(self, retype: bool) -> list[Form]:
        """Return the steps from one form to its neighbours, each a set of choices to switch.

        Only with `retype` may a scalar become an array. A port may have other code for arrays,
        which must not stand in for code that gives wrong values.
        """
        wholesale = [group[0] ^ other for group in self._groups() for other in group[1:]]
        singles = [
            self._declared | self._inferred,
            self._with("pair", _is_handle) | self._with("matrix", is_sparse),
            self._flat | self._whole | (self._arrays | self._vectors if retype else self._mixed),
            self._defaults | self._empty | self._stacks,
        ]
        steps: list[Form] = [
            frozenset([one]) for group in singles for one in sorted(group, key=repr)
        ]
        return [step for step in (*wholesale, *steps) if step]

    def complex_steps(self, form: Form) -> list[Form]:
        """Return the steps that each make a real argument complex, if a result is complex."""
        choices = (
            each for each in sorted(self._complex, key=repr) if (each[0], "zero") not in form
        )
        return [frozenset([each]) for each in choices]

    def _groups(self) -> list[list[Form]]:
        """The ways in which ports differ, each with its alternatives, the commonest first."""
        surer = frozenset(each for each in self._inferred if _column_of(each[0]) is None)
        indices = {place for place, _ in self._declared | surer}
        groups: list[Sequence[Form]] = [
            (self._mixed, _NONE),
            (self._counts, _NONE, self._whole),
            (_NONE, self._flat) if self._is_guarded else (self._flat, _NONE),
            (_NONE, self._with("matrix", is_sparse)),
            (_NONE, self._with("pair", _is_handle)),
            (_NONE, self._stacks),
            (_NONE, self._keywords),
            (_NONE, self._defaults, self._empty),
            (_NONE, self._random),
            (self._declared, self._declared | surer, self._declared | self._inferred, _NONE),
            (_NONE, frozenset(each for each in self._vectors if each[0] in indices)),
        ]
        return [list(dict.fromkeys(group)) for group in groups]

    def kept_2d(self, form: Form) -> list[Place]:
        """Return the places of the vectors that a form leaves two-dimensional."""
        return [place for place, _ in self._flat - form]

    def _with(self, name: str, test: Callable[[Any], bool]) -> Form:
        return frozenset((p, name) for p, values in self._seen.items() if any(map(test, values)))


def zero_places(
    task: Task, place: Place, values: Sequence[np.ndarray]
) -> tuple[list[Place], list[Place]]:
    """Return what may count from 0 at a place: by the settings, and by the code's evidence.

    Each is the place itself, or one of its columns. The values must be whole numbers.
    """

    def holding_wholes(columns: Sequence[int | None]) -> list[Place]:
        parts = (place if column is None else (*place, column) for column in columns)
        return [part for part in parts if all(is_whole(at_column(x, part)) for x in values)]

    inferred: list[int | None] = [None] * (place in task.indices)
    if (*place, COLUMNS) in task.indices and not holding_wholes(inferred):
        width = min((x.shape[1] for x in values if x.ndim == 2 and x.size), default=0)
        inferred = [
            j for j in range(width) if _may_index([at_column(x, (*place, j)) for x in values])
        ]
    return holding_wholes(task.options.zero_columns(task.name_of(place))), holding_wholes(inferred)


def at_column(array: np.ndarray, place: Place) -> np.ndarray:
    """Return a view of the column that a place ends in, or of the whole."""
    if (column := _column_of(place)) is not None:
        return np.atleast_2d(array)[:, column : column + 1]
    return array


def renumbered(value: Any, place: Place, form: Form) -> Any:
    """Return one of Octave's values with its pages ordered, and its indices counted, by a form."""
    if (place, "pages") in form and np.ndim(value) in (2, 3) and isinstance(value, np.ndarray):
        value = np.moveaxis(np.atleast_3d(value), 2, 0)
    parts = _zeros_by_place(form).get(place)
    if not (parts and is_numbers(value)) or np.asarray(value).dtype.kind == "b":
        return value
    array = np.array(value, float)
    for part in parts:
        indices = at_column(array, part)
        indices -= indices >= 0  # a negative number is a mark, such as "none"
    return array


def in_form(value: Any, place: Place, form: Form) -> Any:
    """Return a number or an array of Octave's as the port wants it."""
    if is_sparse(value):
        from scipy.sparse import csr_array, csr_matrix

        return (csr_matrix if (place, "matrix") in form else csr_array)(value)
    if not is_numbers(value):
        return value
    array = np.asarray(renumbered(value, place, form))
    if array.shape == (0, 0) and (place, "default") in form:
        return DEFAULT
    if array.shape == (0, 0) and (place, "none") in form:
        return None
    if ((place, "int") in form or (place, "zero") in form) and is_whole(array):
        array = array.astype(np.int64)
    elif (place, "complex") in form:
        array = array.astype(complex)
    if (place, "vector") in form and not array.ndim:
        return array.reshape(1)
    if (place, "array") in form:
        array = np.atleast_2d(array)
    if (place, "flat") in form and _is_vector(array):
        array = array.ravel()
    # NumPy's float is a Python float too, but gives Inf for 1/0, as Octave does.
    return array.item() if not array.ndim and array.dtype in (np.int64, bool) else array[()]


def flattened(value: Any) -> Any:
    """Return a row or a column as (k,), and a number as NumPy's."""
    return in_form(value, CALL, frozenset([(CALL, "flat")]))


def describe(task: Task, form: Form, samples: Sequence[Sample]) -> list[str]:
    """Say how a form departs from the plainest."""
    notes = []
    for choice, note in _NOTES.items():
        if places := [place for place, name in form if name == choice]:
            notes.append(note.format(", ".join(names_of(task, places))))
    if places := Forms(task, samples).kept_2d(form):
        notes.append(f"passed as 2-D: {', '.join(names_of(task, places))}")
    return notes


def names_of(task: Task, places: Sequence[Place]) -> list[str]:
    """Return the places' names, the arguments' first."""
    return list(dict.fromkeys(task.name_of(p) for p in sorted(filter(None, places), key=repr)))


def first_pair(
    args: Sequence[Any], is_name: Callable[[str], bool] = str.isidentifier
) -> int | None:
    """Return where the name-value pairs at the end of some arguments begin."""
    first = len(args)
    while first >= 2 and isinstance(args[first - 2], str) and is_name(args[first - 2]):
        first -= 2
    return first if first < len(args) else None


def is_numbers(value: Any) -> bool:
    return isinstance(value, float | np.ndarray | int | complex | np.number)


def is_whole(array: np.ndarray) -> bool:
    if array.dtype.kind != "f":
        return array.dtype.kind in "iu"
    return bool(np.all((np.abs(array) <= 2**53) & (array == np.round(array))))


def _is_vector(array: np.ndarray) -> bool:
    return array.ndim == 2 and (1 in array.shape or array.shape == (0, 0))


def _may_index(columns: Sequence[np.ndarray]) -> bool:
    """A column of flags or of limits is whole too, but is all alike or has large numbers."""
    is_small = all(np.all((x.real >= 1) & (x.real <= 4 * len(x) + 10)) for x in columns)
    return is_small and any(np.any(x != x[:1]) for x in columns)


@lru_cache(16)
def _zeros_by_place(form: Form) -> dict[Place, list[Place]]:
    places: dict[Place, list[Place]] = {}
    for place in (place for place, choice in form if choice == "zero"):
        places.setdefault(place if _column_of(place) is None else place[:-1], []).append(place)
    return places


def _column_of(place: Place) -> int | None:
    return last if len(place) > 2 and isinstance(last := place[-1], int) else None


def _is_handle(value: Any) -> bool:
    return isinstance(value, Handle)


def _is_empty(value: Any) -> bool:
    return getattr(value, "shape", None) == (0, 0)
