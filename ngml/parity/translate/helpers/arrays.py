"""Helpers for the shapes and subscripts of arrays."""

import math
from typing import Any

import numpy as np


def _holds(x: Any) -> bool:
    """Test x as `if` does: it is not empty, and has no zero."""
    return np.size(x) > 0 and bool(np.all(x))


def _size(x: Any) -> tuple[int, ...]:
    """Return the size of any value, with a flat one as a row."""
    shape = (len(x),) if isinstance(x, str | list) else np.shape(x)
    return (1,) * (2 - len(shape)) + shape


def _colon(first: Any, step: Any, limit: Any) -> Any:
    """Return first:step:limit, which reaches its limit despite rounding."""
    if step == 0 or (limit - first) * step < 0:
        return np.empty(0)
    count = math.floor((limit - first) / step * (1 + 3 * np.finfo(float).eps)) + 1
    values = first + step * np.arange(count, dtype=float)
    return np.minimum(values, limit) if step > 0 else np.maximum(values, limit)


def _put(a: Any, where: Any, values: Any) -> Any:
    """Assign to a part of an array, which grows with zeros to hold it."""
    sizes = list(a.shape)
    where = where if isinstance(where, tuple) else (where,)
    places = [np.flatnonzero(p) if getattr(p, "dtype", 0) == np.dtype(bool) else p for p in where]
    spare = list(np.shape(values))
    for axis, place in enumerate(places):
        if isinstance(place, slice):
            length = spare.pop(0) if spare else 1
            needed = place.stop or (length if a.size == 0 else 0)
            needed *= needed > (place.start or 0)
        else:
            spare = spare[np.ndim(place) > 0 :]
            needed = np.max(place, initial=-1) + 1
        sizes[axis] = max(sizes[axis], needed)
    if sizes != list(a.shape):
        a = np.pad(a, [(0, new - old) for new, old in zip(sizes, a.shape, strict=True)])
    a[tuple(places)] = values
    return a


def _put_item(items: list[Any], place: int, item: Any) -> None:
    """Assign to an item of a list, which grows with empty arrays to hold it."""
    items += [np.empty((0, 0)) for _ in range(place + 1 - len(items))]
    items[place] = item


def _like(a: Any, picked: Any, otherwise: str) -> Any:
    """Lay out what one subscript picked from a matrix: as the matrix lies, if it is a vector."""
    is_row = a.shape[0] == 1 if a.shape.count(1) == 1 else otherwise == "row"
    return np.reshape(picked, (1, -1) if is_row else (-1, 1))


def _stack(stack: Any, *parts: Any) -> Any:
    """Stack arrays, and pass over the empty ones."""
    full = [part for part in parts if np.size(part)]
    return stack(full) if full else np.empty((0, 0))


def _along_first(function: Any, a: Any, **options: Any) -> Any:
    """Apply a function along the first axis whose length is not 1."""
    a = a.reshape(0, 1) if a.shape == (0, 0) else a
    axis = next((axis for axis, length in enumerate(a.shape) if length != 1), 0)
    return function(a, axis=axis, **options)


def _unless_empty(function: Any, a: Any) -> Any:
    """Apply a function such as max, which Octave leaves empty for an empty array."""
    return function(a) if a.size else a


def _find_one(a: Any, last: bool = False) -> Any:
    """Return the place, from 0, of the first or last nonzero, or else an empty array."""
    places = np.flatnonzero(np.ravel(a, order="F"))
    return places[-last] if places.size else places


def _find_all(a: Any) -> Any:
    """Return the rows and columns, from 0, and the values of the nonzeros, column by column."""
    columns, rows = np.nonzero(a.T)
    return rows, columns, a[rows, columns]


def _squeeze(a: Any) -> Any:
    """Return a 3-D array without one of its axes of length 1."""
    return (
        a.squeeze(2 if a.shape[2] == 1 else 1 if a.shape[1] == 1 else 0)
        if a.shape[:2] != (1, 1)
        else a.reshape(-1, 1)
    )


def _accumulate(places: Any, values: Any, shape: Any = None) -> Any:
    """Add up the values that have the same subscripts, which count from 0."""
    *places, values = np.broadcast_arrays(*map(np.atleast_1d, places), values)
    total = np.zeros(
        shape or [np.max(each, initial=-1) + 1 for each in places], np.result_type(values, float)
    )
    np.add.at(total, tuple(places), values)
    return total


def _is_equal(a: Any, b: Any) -> bool:
    """Compare any two values as `isequal` does."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_is_equal(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_is_equal, a, b, strict=False))
    return _size(a) == _size(b) and bool(np.all(np.ravel(a) == np.ravel(b)))


def _as_shape(sizes: Any) -> tuple[int, int]:
    """Return the shape for the sizes of a matrix. One size is that of a square."""
    rows, columns = (*sizes, *sizes) if len(sizes) == 1 else sizes
    return rows, columns
