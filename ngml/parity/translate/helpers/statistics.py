"""Helpers for rounding, order and sets. The places that they return count from 0."""

import itertools
import math
from typing import Any

import numpy as np


def _round(x: Any) -> Any:
    """Round halves away from zero. NumPy rounds them to even."""
    whole = np.trunc(x)
    return whole + np.sign(x) * (np.abs(x - np.nan_to_num(whole)) >= 0.5)


def _mod(x: Any, y: Any, rounding: Any = np.floor) -> Any:
    """Return x modulo y. That is x if y is 0, and 0 if x/y is whole but for rounding."""
    with np.errstate(all="ignore"):
        ratio = np.divide(x, y)
        nearest = np.round(ratio)
        is_whole = (y != np.round(y)) & (np.abs(ratio / nearest - 1) < np.finfo(float).eps)
        rest = np.where(is_whole, 0, x - y * rounding(ratio))
    return np.where((y == 0) & (rounding is np.floor), x, rest)[()]


def _saturate(x: Any, dtype: Any) -> Any:
    """Round to the nearest value of an integer class."""
    limits = np.iinfo(dtype)
    return np.clip(_round(np.nan_to_num(np.float64(x))), limits.min, limits.max)


def _largest(a: Any, axis: int = 0, sign: int = 1) -> Any:
    """Return the largest values and their first places. NaN counts only if there is no other."""
    best = (np.fmax if sign > 0 else np.fmin).reduce(a, axis, keepdims=True)
    return best.squeeze(axis)[()], np.argmax(a == best, axis)


def _smallest(a: Any, axis: int = 0) -> Any:
    """Return the smallest values and their first places."""
    return _largest(a, axis, sign=-1)


def _sort(a: Any, axis: int = 0, descend: bool = False) -> Any:
    """Return the sorted values and their places. Equal values keep their order."""
    if descend:
        order = a.shape[axis] - 1 - np.flip(np.flip(a, axis).argsort(axis, stable=True), axis)
    else:
        order = a.argsort(axis, stable=True)
    return np.take_along_axis(a, order, axis), order


def _sort_rows(a: Any, columns: Any = None) -> Any:
    """Sort rows by these columns, which count from 1. A negative one sorts downwards."""
    columns = np.arange(1, a.shape[1] + 1) if columns is None else np.ravel(columns)
    order = np.lexsort((a[:, abs(columns) - 1] * np.sign(columns)).T[::-1])
    return a[order], order


def _unique(a: Any, axis: Any = None, last: bool = False) -> Any:
    """Return the distinct values, the first place of each, and which of them each value is."""
    values, places, which = np.unique(a, True, True, axis=axis, equal_nan=False)
    if last:
        places[which.ravel()] = np.arange(which.size)
    return values, places, which.ravel()


def _member(a: Any, among: Any) -> Any:
    """Return whether each element is among some others, and its last place there or −1."""
    last = {value: place for place, value in enumerate(among)}
    places = np.reshape([last.get(value, -1) for value in np.ravel(a)], np.shape(a)).astype(int)
    return (places >= 0)[()], places[()]


def _variance(a: Any, axis: int = 0, ddof: int = 1, keepdims: Any = False) -> Any:
    """Return the variance. That of one value is 0."""
    return np.var(a, axis, ddof=ddof * (a.shape[axis] > 1), keepdims=keepdims)


def _mode(a: Any, axis: int = 0, keepdims: bool = False) -> Any:
    """Return the commonest value, or the least of several."""

    def commonest(v: Any) -> Any:
        values, counts = np.unique(v, return_counts=True, equal_nan=False)
        return values[counts.argmax()]

    found = np.apply_along_axis(commonest, axis, a)[()]
    return np.expand_dims(found, axis) if keepdims else found


def _counts(x: Any, edges: Any) -> Any:
    """Count the values from each edge up to the next, and those at the last edge."""
    inside = x[(x >= edges[0]) & (x <= edges[-1])]
    return np.bincount(np.searchsorted(edges, inside, side="right") - 1, minlength=len(edges))


def _centred(a: Any, axis: int = 0, scaled: bool = False) -> Any:
    """Subtract the mean, and if `scaled`, divide by the standard deviation unless it is 0."""
    a = a - a.mean(axis, keepdims=True)
    deviation = np.sqrt(_variance(a, axis, keepdims=True)) if scaled else 1
    return a / np.where(deviation == 0, 1, deviation)


def _is_prime(n: Any) -> Any:
    """Return whether each number is prime."""
    tests = [
        k > 1 and all(k % d for d in range(2, math.isqrt(k) + 1)) for k in map(int, np.ravel(n))
    ]
    return np.reshape(tests, np.shape(n)).astype(bool)[()]


def _combinations(v: Any, k: int) -> Any:
    """Return each choice of k elements as a row."""
    return np.array(list(itertools.combinations(v, k)), v.dtype).reshape(-1, k)


def _row_among(rows: Any, among: Any) -> Any:
    """Return whether a row, or each of several, is a row of a matrix, and its last place or −1."""
    last = {tuple(row): place for place, row in enumerate(among)}
    places = np.array([last.get(tuple(row), -1) for row in np.atleast_2d(rows)], int)
    places = places.reshape(rows.shape[:-1])
    return (places >= 0)[()], places[()]


def _factors(n: int) -> Any:
    """Return the prime factors of a number."""
    least = next((d for d in range(2, math.isqrt(n) + 1) if n % d == 0), None)
    return np.append(least, _factors(n // least)) if least else np.array([n])
