"""Learning the types of a function's values from the calls that a script made."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from ngml.algorithms.checks import is_sparse
from ngml.parity.octave.values import Cell, Handle, Map, StructArray
from ngml.parity.script.original.functions import Function
from ngml.parity.script.original.rerun import Rerun
from ngml.parity.script.original.samples import GLOBAL, Sample
from ngml.parity.script.port.forms import is_numbers, is_whole
from ngml.parity.source import tree
from ngml.parity.translate.drafting.evidence import Seen, Target, Trace
from ngml.parity.translate.values.types import (
    BOOL,
    COMPLEX,
    CUBE,
    EMPTY,
    MATRIX,
    NOTHING,
    REAL,
    ROW,
    SCALAR,
    TEXT,
    UNKNOWN,
    WHOLE,
    Kind,
    Shape,
    Type,
    join,
    join_all,
    shape_with,
    struct,
)

Calls = tuple[Function, Rerun, Sequence[Sample]]
"""A function's calls in one script, with the means to make them again."""

_MOST_ITEMS, _TRACED = 200, 3
_QUICK = 1.0  # seconds of a call that is worth making again
_LONGEST_FIXED = 6  # items of a cell array whose places may each have a meaning


def observed(calls: Sequence[Calls]) -> Seen:
    """Return what these calls show of their function."""
    samples = [each for _, _, some in calls for each in some]
    samples = [each for each in samples if not each.error] or samples
    shared: dict[str, Type] = {}
    for sample in samples:
        after = {name: sample.results[GLOBAL + name] for name in sample.named(GLOBAL)}
        for name, value in (*sample.globals.items(), *after.items()):
            shared[name] = join(
                shared.get(name), None if (new := type_of(value)).is_nothing else new
            )
    counts = [len(each.args) for each in samples]
    places = range(
        1 + max((k for each in samples for k in each.results if isinstance(k, int)), default=-1)
    )
    return Seen(
        [
            _common(each.args[k] for each in samples if k < len(each.args))
            for k in range(max(counts))
        ],
        [_common(each.results[k] for each in samples if k in each.results) for k in places],
        min(counts),
        {name: type for name, type in shared.items() if type},
        is_run=True,
        trace=cache(partial(_traced, calls)),
    )


def type_of(value: Any) -> Type:
    """Return the type of a value that came from Octave."""
    if isinstance(value, str):
        return TEXT
    if isinstance(value, Handle):
        captured = tuple((name, type_of(each)) for name, each in value.captured.items())
        return Type(Kind.FUNCTION, target=frozenset([Target(value.source, captured)]))
    if isinstance(value, Map):
        return Type(Kind.MAP, item=join_all(map(type_of, value.values())))
    if isinstance(value, dict):
        return struct({name: type_of(each) for name, each in value.items()})
    if isinstance(value, Cell | StructArray):
        kind, shape = Kind.CELL if isinstance(value, Cell) else Kind.RECORDS, _shape(value.shape)
        items = tuple(map(type_of, value[:_MOST_ITEMS]))
        if shape in (MATRIX, CUBE):
            return UNKNOWN
        if kind is Kind.CELL and len(items) <= _LONGEST_FIXED and len({t.kind for t in items}) > 1:
            return Type(kind, shape, items=items)
        return Type(kind, ROW if shape is SCALAR else shape, item=join_all(items))
    if not (is_numbers(value) or is_sparse(value)):
        return UNKNOWN
    numbers = np.asarray(value.data if is_sparse(value) else value)
    sizes = getattr(value, "shape", ()) or (1, 1)
    if len(sizes) > 3:
        return UNKNOWN
    element = {"b": BOOL, "c": COMPLEX}.get(
        numbers.dtype.kind, WHOLE if is_whole(numbers) else REAL
    )
    is_narrow = numbers.dtype not in (float, complex, bool)
    return (
        NOTHING if sizes == (0, 0) else Type(Kind.NUMBER, _shape(sizes), element, narrow=is_narrow)
    )


def _shape(sizes: Sequence[int]) -> Shape:
    if len(sizes) > 2:
        return CUBE
    return EMPTY if not any(sizes) else shape_with(sizes[0] == 1, sizes[1] == 1)


def _common(values: Iterable[Any]) -> Type:
    return join_all(dict.fromkeys(map(type_of, values))) or UNKNOWN


def _traced(calls: Sequence[Calls]) -> Trace:
    """Make a few calls again, and note each assignment in them."""
    trace, last_texts = Trace(), list[dict[str, str]]()
    for function, rerun, samples in calls:
        needed = int("eval" in function.definition.names)  # however slow
        quick = sorted((s for s in samples if not s.error), key=lambda each: each.serial)
        quick = [each for each in quick if each.seconds < _QUICK] or quick[:needed]
        ways = {each.ran: each for each in reversed(quick)}
        chosen = sorted(ways.values(), key=lambda each: (-len(each.ran), each.serial))[:_TRACED]
        seconds = 5 + 20 * max((each.seconds for each in chosen), default=0)
        parts = {
            (statement.lines[0], tree.variable_of(target))
            for statement in tree.statements(function.definition.body)
            for target in tree.targets_of(statement)
            if isinstance(target, tree.Index)
        }
        for sample, notes in zip(chosen, rerun.trace(function, chosen, seconds), strict=True):
            latest = dict(zip(function.definition.inputs, sample.args, strict=False))
            for line, name, value in notes:
                if (line, name) in parts and _size(value) > _size(latest.get(name, value)):
                    trace.grown.add(name)
                trace.types[line, name] = join(trace.types.get((line, name)), type_of(value))
                latest[name] = value
            last_texts += [
                {name: each for name, each in latest.items() if isinstance(each, str)}
            ] * bool(notes)
    for name, text in last_texts[0].items() if last_texts else ():
        if all(each.get(name) == text for each in last_texts):
            trace.texts[name] = text
    return trace


def _size(value: Any) -> int:
    return (
        len(value) if isinstance(value, list | str) else int(np.prod(getattr(value, "shape", ())))
    )
