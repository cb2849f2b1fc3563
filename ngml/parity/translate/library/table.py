"""The table of built-in functions, and the two ways to add a row to it."""

import inspect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from string import Formatter

from ngml.parity.translate.values.code import ByHand, Value, listed, shared_by
from ngml.parity.translate.values.conversions import (
    as_count,
    as_flat,
    as_float,
    as_kind,
    as_matrix,
    as_numbers,
    as_shape,
    as_text,
)
from ngml.parity.translate.values.types import (
    BOOL,
    COLUMN,
    COMPLEX,
    COUNT,
    FLAT,
    INT,
    MATRIX,
    REAL,
    ROW,
    SCALAR,
    TEXT,
    TRUTH,
    Kind,
    Type,
    array,
    cell,
    several,
)


@dataclass(frozen=True)
class Call:
    """A call of a built-in function, for `outputs` results.

    apply: translates a call of a function handle, for so many results.
    complex: the calling function expects complex numbers.
    may_be_empty: it goes on to ask whether the result is empty.
    """

    name: str
    outputs: int
    apply: Callable[[Value, Sequence[Value], int], Value]
    complex: bool = False
    may_be_empty: bool = False

    def refuse(self, how: str = "with these arguments") -> ByHand:
        return ByHand(f"{self.name} {how}")


Row = Callable[..., Value | None]
"""Takes a `Call` and the arguments. It returns None if they are for another row of that name."""

BUILT_IN: dict[str, list[Row]] = {}
SPREADING = {"horzcat", "vertcat", "sprintf", "printf", "fprintf", "error", "warning", "feval"}
_SIZES = {"size", "rows", "columns", "numel", "isempty", "iscell"}

_ARGUMENTS: dict[str, Callable[[Value], Value | None]] = {
    "any": lambda v: v,
    "numbers": as_numbers,
    "matrix": lambda v: as_matrix(as_float(v)),
    "array": as_matrix,
    "flat": as_flat,
    "vector": lambda v: as_flat(v) if as_numbers(v).type.shape in (*FLAT, SCALAR) else None,
    "column": lambda v: v if v.type[:2] == (Kind.NUMBER, COLUMN) else None,
    "row": lambda v: v if v.type[:2] == (Kind.NUMBER, ROW) else None,
    "one": lambda v: v if v.type.is_one else None,
    "scalar": lambda v: as_shape(as_numbers(v), SCALAR),
    "count": lambda v: None if v.type.kind is Kind.TEXT else as_count(v),
    "text": lambda v: as_text(v) if v.type.kind is Kind.TEXT or v.type.is_open else None,
    "cell": lambda v: v if v.type.kind is Kind.CELL else None,
    "struct": lambda v: as_kind(v, Kind.STRUCT),
    "map": lambda v: v if v.type.kind is Kind.MAP else None,
    "file": lambda v: v if v.type.kind is Kind.FILE else None,
}
_RESULTS = {
    "scalar": Type(),
    "count": COUNT,
    "truth": TRUTH,
    "text": TEXT,
    "texts": cell(TEXT),
    "file": Type(Kind.FILE),
    "nothing": Type(Kind.SEVERAL),
    "row": array(ROW),
    "column": array(COLUMN),
    "matrix": array(MATRIX),
}


def translated(call: Call, args: Sequence[Value]) -> Value:
    """Return the Python for a call, from the first row that fits it."""
    if any(each.spreads for each in args) and call.name not in SPREADING:
        raise call.refuse("with a list of arguments")
    if any(each.type[:2] == (Kind.CELL, MATRIX) for each in args) and call.name not in _SIZES:
        raise call.refuse("of a cell array with both rows and columns")
    for row in BUILT_IN[call.name]:
        least, most = _arity(row)
        if least <= len(args) <= most and (value := row(call, *args)):
            given = len(value.type.items) if value.type.kind is Kind.SEVERAL else 1
            if given >= call.outputs:
                return value
    raise call.refuse("with these outputs" if call.outputs > 1 else "with these arguments")


def built_in(names: str) -> Callable[[Row], Row]:
    """Add a function as a row for each of these names."""

    def add(row: Row) -> Row:
        for name in names.split():
            BUILT_IN.setdefault(name, []).append(row)
        return row

    return add


def patterns(rows: str) -> None:
    """Add rows such as `trace(matrix) -> scalar: np.trace({0})`.

    An argument is a key of `_ARGUMENTS`, or a text in quotes that must be given. A result is a key
    of `_RESULTS`, or `same` for the shape of the first argument. It has that argument's elements
    after `like`, and counts from 0 after `index`. `{0:.}` has brackets where it needs them.
    """
    for line in rows.strip().splitlines():
        head, _, rest = line.strip().partition(" -> ")
        names, _, arguments = head[:-1].partition("(")
        results, _, template = rest.partition(": ")
        kinds = arguments.split(", ") if arguments else []
        built_in(names)(_pattern(kinds, results.split(", "), template))


def outputs(code: str, *types: Type, shifts: tuple[int, ...] = ()) -> Value:
    """Return a call that gives several results."""
    return Value(code, several(*types), shifts=shifts)


def called(function: str, args: Sequence[Value], type: Type, *options: str) -> Value:
    return Value(f"{function}({', '.join(filter(None, [listed(args), *options]))})", type)


def option(args: Sequence[Value], *words: str) -> tuple[list[Value], str]:
    """Take one of these words out of the arguments, if it is there."""
    found = [each for each in args if isinstance(each.constant, str) and each.constant in words]
    rest = [each for each in args if all(each is not word for word in found)]
    return rest, found[0].constant if found else ""


@cache
def _arity(row: Row) -> tuple[int, float]:
    parameters = list(inspect.signature(row).parameters.values())[1:]
    named = [each for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    most = math.inf if any(each.kind is each.VAR_POSITIONAL for each in parameters) else len(named)
    return sum(each.default is each.empty for each in named), most


def _pattern(kinds: list[str], results: list[str], template: str) -> Row:
    def row(call: Call, *args: Value) -> Value | None:
        if len(args) != len(kinds) or (len(results) > 1 >= call.outputs):
            return None
        ready = []
        for kind, arg in zip(kinds, args, strict=True):
            is_word = kind not in _ARGUMENTS
            value = (
                (arg if repr(arg.constant) == kind else None) if is_word else _ARGUMENTS[kind](arg)
            )
            if value is None:
                return None
            ready.append(value)
        types = [_result(each.split(), args) for each in results]
        shifts = tuple(int("index" in each) for each in results)
        code = template.format(*ready, name=call.name)
        shares = shared_by(args) if "view" in results[0] else frozenset()
        if len(types) > 1:
            return outputs(code, *types, shifts=shifts)
        return Value(code, types[0], _loosest(template), shift=shifts[0], shares=shares)

    return row


def _result(words: list[str], args: Sequence[Value]) -> Type:
    numbers = [
        as_numbers(each).type for each in args if each.type.kind is Kind.NUMBER or each.type.is_open
    ]
    type = _RESULTS.get(words[-1]) or (
        args[0].type
        if args[0].type.kind is not Kind.NUMBER
        else numbers[0].shaped(numbers[0].shape).of(REAL)
    )
    if type.kind is not Kind.NUMBER:
        return type
    if "like" in words:
        return type.of(max(each.element for each in numbers[: 1 + words.count("both")]))
    if {"index", "integer"} & set(words):
        return type.of(INT)
    if "complex" in words or (
        type.element is REAL
        and "real" not in words
        and any(each.element is COMPLEX for each in numbers)
    ):
        return type.of(COMPLEX)
    return type.of(BOOL) if "logical" in words else type


def _loosest(template: str) -> str:
    """Return "." for a template that is an atom. Any other gets brackets wherever it is used."""
    depth = 0
    for letter in "".join(literal for literal, *_ in Formatter().parse(template)):
        depth += (letter in "([{") - (letter in ")]}")
        if letter == " " and not depth:
            return "if"
    return "."
