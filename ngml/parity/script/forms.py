"""The forms in which a port may want Octave's arguments. No form changes a value.

A form is a set of choices, each about one argument or field, and holds for all calls of a function:

    flat    a row or column is (k,) instead of (1, k) or (k, 1)
    int     numbers that are whole in every call are integers instead of floats
    array   a 1×1 is an array instead of a scalar
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

Place = tuple[Any, ...]  # an argument's position, then any field names
Form = frozenset[tuple[Place, str]]


def forms(calls: Sequence[Sequence[Any]]) -> Iterator[Form]:
    """Yield the forms that these calls' arguments can take, the usual ones first."""
    seen: dict[Place, list[np.ndarray]] = {}
    for args in calls:
        _map_arguments(args, lambda place, x: seen.setdefault(place, []).append(np.asarray(x)))

    def choice(name: str, test: Callable[[list[np.ndarray]], bool]) -> Form:
        return frozenset((place, name) for place, values in seen.items() if test(values))

    flat = choice("flat", lambda values: any(map(_is_vector, values)))
    whole = choice("int", lambda values: all(map(_is_whole, values)))
    counts = whole & choice("int", lambda values: not any(value.ndim for value in values))
    mixed = choice("array", lambda values: len({value.ndim > 0 for value in values}) == 2)
    usual = [
        shapes | integers | arrays
        for arrays in (mixed, frozenset())
        for integers in (counts, frozenset(), whole)
        for shapes in (flat, frozenset())
    ]
    every = sorted(flat | whole | choice("array", lambda v: not all(x.ndim for x in v)), key=repr)
    tried = set()
    for distance in range(len(every) + 1):
        for changes in combinations(every, distance):
            for form in (start ^ frozenset(changes) for start in usual):
                if form not in tried:
                    tried.add(form)
                    yield form


def in_form(args: Sequence[Any], form: Form) -> list[Any]:
    """Return the arguments in that form."""

    def convert(place: Place, value: Any) -> Any:
        array = np.asarray(value)
        if (place, "int") in form:
            array = array.astype(np.int64)
        if (place, "array") in form:
            array = np.atleast_2d(array)
        if (place, "flat") in form and _is_vector(array):
            array = array.ravel()
        # NumPy's float is a Python float too, but gives Inf for 1/0, as Octave does.
        return array[()] if array.ndim or array.dtype.kind in "fc" else array.item()

    return _map_arguments(args, convert)


def describe(form: Form, calls: Sequence[Sequence[Any]]) -> str:
    """Say which vectors stayed two-dimensional, if any did."""
    kept = {place[0] + 1 for place, name in next(forms(calls)) - form if name == "flat"}
    return f"argument {', '.join(map(str, sorted(kept)))} passed as 2-D" if kept else ""


def leaves(value: Any) -> Iterator[Any]:
    """Yield what lies within structs and cells."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def _map_arguments(args: Sequence[Any], convert: Callable[[Place, Any], Any]) -> list[Any]:
    def walk(place: Place, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: walk((*place, key), item) for key, item in value.items()}
        if isinstance(value, list):
            return [walk((*place, None), item) for item in value]
        is_number = isinstance(value, np.ndarray | int | float | complex)
        return convert(place, value) if is_number else value

    return [walk((position,), arg) for position, arg in enumerate(args)]


def _is_vector(array: np.ndarray) -> bool:
    return array.ndim == 2 and (1 in array.shape or array.shape == (0, 0))


def _is_whole(array: np.ndarray) -> bool:
    is_real = array.dtype.kind == "f"
    return is_real and bool(np.all((np.abs(array) <= 2**53) & (array == np.round(array))))
