"""Comparing a port's answer with Octave's, through whatever holds the numbers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import permutations
from math import prod
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from ngml.algorithms.checks import as_dense, is_sparse
from ngml.parity.comparing.arrays import compare_arrays, compare_sparse
from ngml.parity.comparing.causes import MOST_SEARCHED, find_cause
from ngml.parity.comparing.rules import Cause, Comparison, Rule, mismatch
from ngml.parity.comparing.sentences import SENTENCES
from ngml.parity.octave.values import Cell, Handle, Opaque

_DEFAULT = Rule()


class _Part(NamedTuple):
    where: tuple[Any, ...]
    verdict: Comparison
    actual: Any = None
    expected: Any = None


def compare(actual: Any, expected: Any, rule: Rule = _DEFAULT) -> Comparison:
    """Compare Python's value with Octave's: shapes first, then values under `rule`.

    A Python (k,) matches k×1 or 1×k and a scalar matches 1×1; a 2-D array must match exactly. NaN
    and ±Inf must be at the same places. Tuples, lists and dicts are compared item by item, and a
    struct with the attributes of any object. Indices in the message are Python's, from 0.
    """
    parts = list(_walk(actual, expected, rule, ()))
    failures = [part for part in parts if not part.verdict]
    error = max((part.verdict.error for part in parts), default=0.0)
    if not failures:
        return Comparison(True, error)
    worst = failures[0] if rule.history else max(failures, key=lambda part: part.verdict.error)
    path = "".join(f"[{key!r}]" for key in worst.where)
    message = f"{path}: {worst.verdict.message}" if path else worst.verdict.message
    if len(failures) > 1:
        message += f" ({len(failures)} parts differ in all)"
    if cause := _swapped(actual, expected, failures, rule) or _cause(worst, rule):
        message += f". {SENTENCES[cause.kind].format(**cause.facts)}"
    return replace(worst.verdict, error=error, message=message, where=worst.where, cause=cause)


def _cause(part: _Part, rule: Rule) -> Cause | None:
    sides = (part.actual, part.expected)
    if any(is_sparse(side) and prod(side.shape) > MOST_SEARCHED for side in sides):
        return None
    got, due = map(_numbers, sides)
    return None if got is None or due is None else find_cause(got, due, rule)


def _swapped(actual: Any, expected: Any, failures: list[_Part], rule: Rule) -> Cause | None:
    """Find up to four wrong outputs that are right in each other's places."""
    if not (isinstance(actual, tuple) and isinstance(expected, tuple) and failures[0].where):
        return None
    wrong = sorted({part.where[0] for part in failures})
    if len(wrong) > 4:
        return None
    fits = {
        (i, j)
        for i, j in permutations(wrong, 2)
        if all(part.verdict for part in _walk(actual[i], expected[j], rule, ()))
    }
    if any(fits.issuperset(zip(order, wrong, strict=True)) for order in permutations(wrong)):
        return Cause("swapped", others=", ".join(map(str, wrong[:-1])), last=wrong[-1])
    return None


def _walk(actual: Any, expected: Any, rule: Rule, where: tuple[Any, ...]) -> Iterator[_Part]:
    """Yield the verdict on each innermost part."""
    if isinstance(expected, Mapping) and (fields := _fields(actual, expected)) is not None:
        if missing := [key for key in expected if key not in fields]:
            yield _Part(where, mismatch(f"missing fields: {missing}"))
        if extra := [key for key in fields if key not in expected]:
            yield _Part(where, mismatch(f"unexpected fields: {extra}"))
        for key in filter(fields.__contains__, expected):
            yield from _walk(fields[key], expected[key], rule, (*where, key))
    elif isinstance(expected, Handle) and isinstance(actual, Handle):
        yield from _walk(vars(actual), vars(expected), rule, where)
    elif _is_sequence(expected) and _is_sequence(actual) and not _is_vector(expected):
        due, got = getattr(expected, "shape", ()), getattr(actual, "shape", ())
        if len(got) > 1 and sum(size > 1 for size in due) > 1 and got != due:
            yield _Part(where, mismatch(f"expected shape {due}; got shape {got}", "shape"))
            return
        actual, expected = _items(actual, rule), _items(expected, rule)
        if len(actual) != len(expected):
            yield _Part(where, mismatch(f"expected {len(expected)} items; got {len(actual)}"))
            return
        for index, pair in enumerate(zip(actual, expected, strict=True)):
            yield from _walk(pair[0], pair[1], rule, (*where, index))
    else:
        yield _Part(where, _compare_leaves(actual, expected, rule), actual, expected)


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
    if not (is_record and expected) or isinstance(value, list):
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
    if isinstance(value, np.ndarray) and hasattr(value, "mask") and np.ma.is_masked(value):
        return np.where(np.ma.getmaskarray(value), np.nan, value)  # what lies beneath is no answer
    try:
        array = np.asarray(as_dense(value))
    except ValueError:  # a ragged list
        return None
    return array if array.dtype.kind in "biufc" else None


def _describe(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    return "None" if value is None else f"a value of type {type(value).__name__}"
