"""Comparing a port's answer with Octave's, through whatever holds the numbers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from numbers import Number
from typing import Any

import numpy as np

from ngml.parity.arrays import compare_arrays, compare_sparse
from ngml.parity.rules import Comparison, Rule, mismatch
from ngml.parity.values import Cell, Handle, Opaque
from ngml.parity.writer import is_sparse

_DEFAULT = Rule()


def compare(actual: Any, expected: Any, rule: Rule = _DEFAULT) -> Comparison:
    """Compare Python's value with Octave's: shapes first, then values under `rule`.

    A Python (k,) matches k×1 or 1×k and a scalar matches 1×1; a 2-D array must match exactly. NaN
    and ±Inf must be at the same places. Tuples, lists and dicts are compared item by item, and a
    struct with the attributes of any object. Indices in the message are Python's, from 0.
    """
    verdicts = list(_walk(actual, expected, rule, ""))
    failures = [(where, verdict) for where, verdict in verdicts if not verdict.ok]
    error = max((verdict.error for _, verdict in verdicts), default=0.0)
    if not failures:
        return Comparison(True, error)
    where, worst = failures[0] if rule.history else max(failures, key=lambda f: f[1].error)
    message = f"{where}: {worst.message}" if where else worst.message
    if len(failures) > 1:
        message += f" ({len(failures)} parts differ in all)"
    return replace(worst, error=error, message=message)


def _walk(actual: Any, expected: Any, rule: Rule, where: str) -> Iterator[tuple[str, Comparison]]:
    """Yield the place and the verdict of each innermost part."""
    if isinstance(expected, Mapping) and (fields := _fields(actual, expected)) is not None:
        if missing := [key for key in expected if key not in fields]:
            yield where, mismatch(f"missing fields: {missing}")
        if extra := [key for key in fields if key not in expected]:
            yield where, mismatch(f"unexpected fields: {extra}")
        for key in filter(fields.__contains__, expected):
            yield from _walk(fields[key], expected[key], rule, f"{where}[{key!r}]")
    elif isinstance(expected, Handle) and isinstance(actual, Handle):
        yield from _walk(vars(actual), vars(expected), rule, where)
    elif _is_sequence(expected) and _is_sequence(actual) and not _is_vector(expected):
        actual, expected = _items(actual, rule), _items(expected, rule)
        if len(actual) != len(expected):
            yield where, mismatch(f"expected {len(expected)} items; got {len(actual)}")
            return
        for index, pair in enumerate(zip(actual, expected, strict=True)):
            yield from _walk(pair[0], pair[1], rule, f"{where}[{index}]")
    else:
        yield where, _compare_leaves(actual, expected, rule)


def _compare_leaves(actual: Any, expected: Any, rule: Rule) -> Comparison:
    if isinstance(expected, Opaque):
        return mismatch(f"Octave's {expected.class_name} object cannot be compared")
    if is_sparse(actual) and is_sparse(expected):
        return compare_sparse(actual, expected, rule)
    got, due = _numbers(actual), _numbers(expected)
    if got is not None and due is not None:
        return compare_arrays(got, due, rule)
    both_text = isinstance(actual, str) and isinstance(expected, str)
    if (both_text and actual == expected) or (actual is None and expected is None):
        return Comparison(True)
    if both_text:
        at = next(
            (i for i, pair in enumerate(zip(actual, expected, strict=False)) if len(set(pair)) > 1),
            min(len(actual), len(expected)),
        )
        near = slice(max(at - 30, 0), at + 30)
        return mismatch(f"text differs at {at}: expected {expected[near]!r}; got {actual[near]!r}")
    return mismatch(f"expected {_describe(expected)}; got {_describe(actual)}")


def _fields(value: Any, expected: Mapping[Any, Any]) -> Mapping[Any, Any] | None:
    """A dict must have just the struct's fields; an object may have further attributes."""
    if isinstance(value, Mapping):
        return value
    is_record = hasattr(value, "__dict__") or hasattr(value, "__slots__")
    if not is_record or isinstance(value, list):
        return None
    return {key: getattr(value, key) for key in expected if hasattr(value, str(key))}


def _is_sequence(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "OUT"
    return isinstance(value, list | tuple)


def _is_vector(value: Any) -> bool:
    """A plain list of numbers is one vector here, as it is on its way into Octave."""
    return type(value) is list and bool(value) and all(isinstance(v, Number) for v in value)


def _items(value: Any, rule: Rule) -> list[Any]:
    items = value.ravel(order="F").tolist() if isinstance(value, np.ndarray) else list(value)
    is_words = not isinstance(value, tuple) and all(isinstance(item, str) for item in items)
    return sorted(items) if rule.up_to_order and is_words else items


def _numbers(value: Any) -> np.ndarray | None:
    if isinstance(value, Cell):
        return None
    try:
        array = value.toarray() if is_sparse(value) else np.asarray(value)
    except ValueError:  # a ragged list
        return None
    return array if array.dtype.kind in "biufc" else None


def _describe(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    return "None" if value is None else f"a value of type {type(value).__name__}"
