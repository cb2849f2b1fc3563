"""What is known of a value before the code runs."""

from collections.abc import Iterable
from enum import IntEnum, StrEnum
from functools import reduce
from typing import Any, NamedTuple


class Kind(StrEnum):
    """UNKNOWN gives way to whatever else is known. MIXED is known to be of several kinds."""

    NUMBER = "number"
    TEXT = "text"
    CELL = "cell array"
    STRUCT = "struct"
    RECORDS = "struct array"
    MAP = "Map"
    FUNCTION = "function"
    FILE = "file"
    ERROR = "error"
    SEVERAL = "list of outputs"
    UNKNOWN = "value of unknown kind"
    MIXED = "value of several kinds"


class Shape(StrEnum):
    """A VECTOR may lie either way."""

    EMPTY = "empty"
    SCALAR = "scalar"
    ROW = "row"
    COLUMN = "column"
    VECTOR = "vector"
    MATRIX = "matrix"
    CUBE = "3-D"


class Element(IntEnum):
    """INT is Python's or NumPy's integer. WHOLE is a float that could be one."""

    BOOL = 0
    INT = 1
    WHOLE = 2
    REAL = 3
    COMPLEX = 4


class Origin(IntEnum):
    """Python's own numbers raise on division by zero, where NumPy's give Inf as Octave does."""

    NUMPY = 0
    PYTHON = 1
    PYTHON_ZERO = 2  # and it may well be zero


EMPTY, SCALAR, ROW, COLUMN, VECTOR, MATRIX, CUBE = Shape
BOOL, INT, WHOLE, REAL, COMPLEX = Element
FLAT = frozenset({ROW, COLUMN, VECTOR})
_RANK = {EMPTY: 0, SCALAR: 1, ROW: 2, COLUMN: 2, VECTOR: 3, MATRIX: 4, CUBE: 5}
_DEEPEST = 4  # containers within containers, so that a type cannot grow for ever


class Type(NamedTuple):
    """A text of shape SCALAR is one character.

    maybe: the narrower shapes that it is known to have at times.
    narrow: it has one of Octave's integer classes, or is single.
    item: what a cell array, struct array or Map holds, if it holds anything.
    items: each item of a cell array of fixed length, each output, or each kind of a MIXED.
    fields: a struct's.
    target: what a function handle calls, if that is known.
    """

    kind: Kind = Kind.NUMBER
    shape: Shape = SCALAR
    element: Element = REAL
    maybe: frozenset[Shape] = frozenset()
    origin: Origin = Origin.NUMPY
    narrow: bool = False
    item: Type | None = None
    items: tuple[Type, ...] = ()
    fields: tuple[tuple[str, Type], ...] = ()
    target: frozenset[Any] = frozenset()

    @property
    def is_open(self) -> bool:
        return self.kind in (Kind.UNKNOWN, Kind.MIXED)

    @property
    def is_nothing(self) -> bool:
        """Whether it is `[]`."""
        return self.shape is EMPTY and self.kind is Kind.NUMBER

    @property
    def is_one(self) -> bool:
        """Whether it is surely a single number."""
        return self.kind is Kind.NUMBER and self.shape is SCALAR and not self.maybe

    def field(self, name: str) -> Type | None:
        return dict(self.fields).get(name)

    def shaped(self, shape: Shape, *maybe: Shape) -> Type:
        """Return the type of an array, or of an element, with the same kind of elements."""
        return Type(Kind.NUMBER, shape, self.element, frozenset(maybe), narrow=self.narrow)

    def of(self, element: Element) -> Type:
        return self._replace(element=element)


UNKNOWN = Type(Kind.UNKNOWN)
NOTHING = Type(shape=EMPTY, element=BOOL)
TEXT, CHARACTER = Type(Kind.TEXT, ROW), Type(Kind.TEXT)
FUNCTION = Type(Kind.FUNCTION)
TRUTH = Type(element=BOOL, origin=Origin.PYTHON)
COUNT = Type(element=INT, origin=Origin.PYTHON)


def array(shape: Shape, element: Element = REAL, *maybe: Shape) -> Type:
    return Type(Kind.NUMBER, shape, element, frozenset(maybe))


def shape_with(one_row: bool, one_column: bool) -> Shape:
    """Return the shape of a two-dimensional array."""
    if one_row:
        return SCALAR if one_column else ROW
    return COLUMN if one_column else MATRIX


def cell(item: Type | None, shape: Shape = ROW) -> Type:
    return Type(Kind.CELL, shape, item=item)


def fixed_cell(items: Iterable[Type], shape: Shape = ROW) -> Type:
    return Type(Kind.CELL, shape, items=tuple(items))


def struct(fields: dict[str, Type]) -> Type:
    return Type(Kind.STRUCT, fields=tuple(fields.items()))


def several(*outputs: Type) -> Type:
    return Type(Kind.SEVERAL, items=outputs)


def item_of(container: Type) -> Type | None:
    """Return what any item of a container may be."""
    return join_all(container.items) if container.items else container.item


def join_all(types: Iterable[Type | None]) -> Type | None:
    return reduce(join, types, None)


def join(a: Type | None, b: Type | None, depth: int = 0) -> Any:
    """Return the narrowest type that has the values of both."""
    if a is None or b is None or a == b:
        return a or b
    if depth > _DEEPEST:
        return Type(Kind.MIXED)
    if Kind.UNKNOWN in (a.kind, b.kind):
        return b if a.kind is Kind.UNKNOWN else a
    if a.is_nothing or b.is_nothing:
        other = b if a.is_nothing else a
        return other._replace(maybe=other.maybe | {EMPTY})
    if {a.kind, b.kind} == {Kind.STRUCT, Kind.RECORDS}:
        a, b = (Type(Kind.RECORDS, item=t) if t.kind is Kind.STRUCT else t for t in (a, b))
    if a.kind != b.kind or a.kind is Kind.MIXED:
        return _mixed(a, b, depth)
    shape = _wider(a.shape, b.shape)
    # What starts as [] and grows passes through the narrow shapes without being meant as them.
    narrower = {t.shape for t in (a, b) if EMPTY not in t.maybe and t.shape is not shape}
    is_fixed = len(a.items) == len(b.items) > 0
    fields = dict(a.fields)
    for name, each in b.fields:
        fields[name] = join(fields.get(name), each, depth + 1)
    return Type(
        a.kind,
        shape,
        max(a.element, b.element),
        a.maybe | b.maybe | narrower,
        max(a.origin, b.origin) if shape is SCALAR else Origin.NUMPY,
        a.narrow or b.narrow,
        None if is_fixed else join(item_of(a), item_of(b), depth + 1),
        tuple(join(x, y, depth + 1) for x, y in zip(a.items, b.items, strict=True))
        if is_fixed
        else (),
        tuple(fields.items()),
        _targets(a.target | b.target),
    )


def _targets(both: frozenset[Any]) -> frozenset[Any]:
    """Keep one target for each source: they differ only in what they captured."""
    return frozenset({each.source: each for each in sorted(both, key=repr)}.values())


def _wider(a: Shape, b: Shape) -> Shape:
    return VECTOR if {a, b} == {ROW, COLUMN} else max(a, b, key=_RANK.__getitem__)


def _mixed(a: Type, b: Type, depth: int) -> Type:
    kinds: dict[Kind, Type] = {}
    for side in a, b:
        for each in side.items if side.kind is Kind.MIXED else [side]:
            kinds[each.kind] = join(kinds.get(each.kind), each, depth + 1)
    return Type(Kind.MIXED, items=tuple(kinds.values()))
