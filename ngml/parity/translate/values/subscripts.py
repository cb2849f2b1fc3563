"""Subscripts: from Octave's, which count from 1 and go by columns, to NumPy's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ngml.parity.translate.values.code import ByHand, Value, number
from ngml.parity.translate.values.conversions import (
    as_count,
    as_flat,
    as_integers,
    as_matrix,
    as_numbers,
    as_shape,
    as_text,
)
from ngml.parity.translate.values.operators import colon
from ngml.parity.translate.values.types import (
    BOOL,
    CHARACTER,
    COLUMN,
    COUNT,
    CUBE,
    EMPTY,
    FLAT,
    MATRIX,
    ROW,
    SCALAR,
    TEXT,
    UNKNOWN,
    VECTOR,
    WHOLE,
    Kind,
    Shape,
    Type,
    array,
    item_of,
    shape_with,
)

_AXES = {ROW: 1, COLUMN: 0}  # along which a vector lies


@dataclass(frozen=True)
class Subscript:
    """`code` counts from 0, and `shape` is that of what it picks. A `listed` one is an array."""

    code: str
    shape: Shape
    listed: bool = False
    is_mask: bool = False
    appends: bool = False
    constant: int | None = None

    @property
    def is_all(self) -> bool:
        return self.code == ":"

    @property
    def is_one(self) -> bool:
        return self.shape is SCALAR

    def flat(self) -> Subscript:
        if self.shape not in (MATRIX, CUBE):
            return self
        return replace(self, code=f'np.ravel({self.code}, order="F")', shape=COLUMN)


ALL, FIRST = Subscript(":", COLUMN), Subscript("0", SCALAR, constant=0)


def size_along(value: Value, axis: int) -> Value:
    """Return `size(value, axis + 1)`."""
    type = value.type
    if type.is_open:
        return Value(f"_size({value})[{axis}]", COUNT) if axis < 2 else number(1)
    if type.kind is Kind.MAP:
        return count_of(value) if axis == 0 else number(1)
    if type.shape is SCALAR or type.is_nothing:
        return count_of(value) if axis < 2 else number(1)
    if type.shape is VECTOR and type.kind is Kind.NUMBER:
        as_matrix(value)
    if type[:2] == (Kind.CELL, MATRIX):
        return Value(f"len({value:.}{'[0]' * axis})", COUNT) if axis < 2 else number(1)
    if type.shape in (MATRIX, CUBE):
        if axis > (type.shape is CUBE) + 1:
            return number(1)
        return Value(f"{value:.}.shape[{axis}]", COUNT)
    if _AXES.get(type.shape, 1) == axis or (type.shape is EMPTY and axis < 2):
        return count_of(value)
    is_none = axis < 2 and (EMPTY in type.maybe or type.kind is Kind.TEXT)
    return Value(f"min(len({value}), 1)", COUNT) if is_none else number(1)


def count_of(value: Value) -> Value:
    """Return `numel(value)`."""
    type = value.type
    if type.is_open:
        return Value(f"math.prod(_size({value}))", COUNT)
    if type[:2] == (Kind.CELL, MATRIX):
        return Value(f"sum(map(len, {value}))", COUNT)
    if type.kind is Kind.STRUCT and EMPTY in type.maybe:
        return Value(f"min(len({value}), 1)", COUNT)
    if type.kind in (Kind.TEXT, Kind.CELL, Kind.RECORDS, Kind.MAP) or type.shape in FLAT:
        is_known = isinstance(value.constant, str)
        return number(len(value.constant)) if is_known else Value(f"len({value})", COUNT)
    if type.shape is SCALAR:
        return Value(f"np.size({value})", COUNT) if type.maybe else number(1)
    return number(0) if type.is_nothing else Value(f"{value:.}.size", COUNT)


def end_of(base: Value, place: int, count: int) -> Value:
    """Return what `end` stands for in this one of so many subscripts."""
    if count == 1:
        return count_of(base)
    if base.type.shape is CUBE and (place, count) == (1, 2):
        raise ByHand("two subscripts of a 3-D array")
    return size_along(base, place)


def subscript(value: Value, end: Value | None) -> Subscript:
    """Return the subscript for a value. `end` is given if it uses that word."""
    value = as_numbers(value)
    if value.type.is_nothing:
        return Subscript("[]", ROW, listed=True)
    if value.type.element is BOOL and value.type.shape is SCALAR:
        return Subscript(f"np.flatnonzero({value})", ROW, listed=True)
    if value.type.element is BOOL:
        return Subscript(str(value), value.type.shape, listed=True, is_mask=True)
    value = as_integers(value)
    is_from_end = end and value.code == end.code and value.constant is None
    if is_from_end and value.shift <= 0:
        return Subscript(str(value.shift - 1), SCALAR)
    value, shape = value.plus(-1), value.type.shape
    appends = bool(is_from_end) and not value.shift
    return Subscript(str(value), shape, shape is not SCALAR, False, appends, value.constant)


def span(first: Value, step: Value | None, limit: Value, end: Value | None) -> Subscript:
    """Return the subscript for `first:step:limit`: a slice, where that means the same."""
    stride = 1 if step is None else step.constant
    if (
        not isinstance(stride, int)
        or not stride
        or (as_numbers(limit).type.element > WHOLE and stride < 0)
    ):
        return subscript(colon(first, step, limit), None)
    start, stop = as_count(first).plus(-1), as_count(limit)

    def from_end(value: Value) -> bool:
        return bool(end and value.code == end.code and value.constant is None)

    left = str(start.shift) if from_end(start) and start.shift < 0 else str(start)
    if stride < 0:
        if stop.constant is None:
            return subscript(colon(as_count(first), step, stop), None)
        if not from_end(start):  # a start of −1 would be the last
            return subscript(colon(as_count(first), step, stop), None)
        right = "" if stop.constant == 1 else str(stop.constant - 2)
        return Subscript(f"{'' if left == '-1' else left}:{right}:{stride}", ROW)
    if from_end(stop) and stop.shift <= 0:
        right = str(stop.shift or "")
    elif stop.shift < -1 or (stop.sign == "-" and end and end.code in stop.code):
        right = f"max({stop}, 0)"  # or it would count from the end
    else:
        right = str(stop)
    code = f"{'' if left == '0' else left}:{right}" + f":{stride}" * (stride != 1)
    return Subscript("0:" if code == ":" else code, ROW)


def picked(base: Value, subscripts: Sequence[Subscript]) -> Value:
    """Return `base(subscripts)`."""
    if not subscripts:
        return base
    if base.type[:2] == (Kind.CELL, MATRIX) and len(subscripts) == 2 and ALL in subscripts:
        row, column = subscripts
        if row.is_one:
            return base.view(f"{base:.}[{row.code}]", base.type._replace(shape=ROW))
        if column.is_one:
            return base.view(
                f"[_x[{column.code}] for _x in {base}]", base.type._replace(shape=COLUMN)
            )
    if base.type.kind in (Kind.CELL, Kind.RECORDS, Kind.STRUCT, Kind.TEXT):
        return _from_sequence(base, only(base.type, subscripts))
    base = as_numbers(base)
    subscripts = along_vector(base.type, subscripts) or subscripts
    if len(subscripts) == 1:
        return _by_count(base, subscripts[0])
    shape = CUBE if len(subscripts) == 3 else MATRIX
    if len(subscripts) > 3 or (base.type.shape is CUBE and shape is MATRIX):
        raise ByHand(f"{len(subscripts)} subscripts of a {base.type.shape} array")
    base = as_shape(base, shape)
    code, shape = indexing(subscripts)
    type = base.type.shaped(shape, *(base.type.maybe & FLAT if shape is MATRIX else ()))
    is_view = shape is not SCALAR and not any(each.listed for each in subscripts)
    return Value(f"{base:.}[{code}]", type, shares=base.shares if is_view else frozenset())


def along_vector(type: Type, subscripts: Sequence[Subscript]) -> list[Subscript] | None:
    """Return the one that counts of two subscripts of a vector, as in `v(i, 1)` or `v(i, :)`."""
    if len(subscripts) != 2 or type.shape not in (*_AXES, SCALAR):
        return None
    for axis in [_AXES[type.shape]] if type.shape in _AXES else [0, 1]:
        own, other = subscripts[axis], subscripts[1 - axis]
        if other.is_all or other.constant == 0:
            way = SCALAR if own.is_one else (COLUMN, ROW)[axis]
            return [replace(own.flat(), shape=way, code="0:" if own.is_all else own.flat().code)]
    return None


def indexing(subscripts: Sequence[Subscript]) -> tuple[str, Shape]:
    """Return what goes in the brackets for several subscripts, and the shape that it picks."""
    subscripts = [each.flat() for each in subscripts]
    kept = [not each.is_one for each in subscripts]
    is_deep = kept[2:] == [True]
    shape = CUBE if is_deep else shape_with(not kept[0], not kept[1])
    codes = [":" if each.code == "0:" else each.code for each in subscripts]
    lists = sum(each.listed for each in subscripts)
    if is_deep:  # every axis stays
        codes = [
            f"{s.code}:{s.code} + 1" if s.is_one else code
            for s, code in zip(subscripts, codes, strict=True)
        ]
        codes = [code.replace("-1:-1 + 1", "-1:") for code in codes]
    if lists == len(subscripts):
        return f"np.ix_({', '.join(codes)})", shape
    if lists > 1 or (
        lists and len(subscripts) == 3 and not is_deep and not subscripts[1].listed and kept[1]
    ):
        raise ByHand("lists among three subscripts")
    return ", ".join(codes), shape


def only(type: Type, subscripts: Sequence[Subscript]) -> Subscript:
    """Return the subscript of a text, or of a cell array or struct array."""
    if type.shape is MATRIX and [each.is_one for each in subscripts] == [True, True]:
        return Subscript("][".join(each.code for each in subscripts), SCALAR)
    found = subscripts if len(subscripts) == 1 else along_vector(type, subscripts)
    if not found or type.shape is MATRIX:
        raise ByHand(f"a {type.kind} with both rows and columns")
    return found[0]


def content(base: Value, subscripts: Sequence[Subscript]) -> Value:
    """Return `base{subscripts}`."""
    where = only(base.type, subscripts)
    if not where.is_one:
        return replace(_from_sequence(base, where), spreads=True)
    is_known = where.constant is not None and 0 <= where.constant < len(base.type.items)
    type = base.type.items[where.constant or 0] if is_known else item_of(base.type)
    if base.type.items and not is_known and len({(t.kind, t.shape) for t in base.type.items}) > 1:
        type = Type(Kind.MIXED, items=(type,)) if type and not type.is_open else type
    return base.view(f"{base:.}[{where.code}]", type or UNKNOWN)


def _by_count(base: Value, where: Subscript) -> Value:
    """Return `base(where)`, which counts down the columns."""
    old = base.type.shape
    if where.is_all:
        return base.retyped(base.type) if base.type.is_one else as_flat(base)
    if base.type.is_one and where.is_one:
        return base.retyped(base.type)
    if where.is_mask and where.shape is old is MATRIX:
        code, shape = f"{base:.}.T[{Value(where.code, base.type, 'if'):.}.T]", COLUMN
    else:
        where = where.flat() if where.is_mask else where
        is_first = where.constant == 0 and old in (MATRIX, CUBE)
        source = f"{base:.}.flat" if is_first else f"{as_flat(base):.}"
        if where.is_one and old is MATRIX and not is_first:
            source = f"{base:.}.T.flat"
        code = source if where.code == "0:" else f"{source}[{where.code}]"
        shape = old if old in FLAT and where.shape in FLAT else where.shape
    if old is MATRIX and shape in FLAT and base.type.maybe & FLAT:
        return Value(
            f"_like({base}, {code}, {str(shape)!r})", base.type.shaped(MATRIX, ROW, COLUMN)
        )
    is_view = shape is not SCALAR and not where.listed
    return Value(code, base.type.shaped(shape), shares=base.shares if is_view else frozenset())


def _from_sequence(base: Value, where: Subscript) -> Value:
    type = base.type
    if type.kind is Kind.STRUCT:
        if not where.is_one:
            raise ByHand("several elements of a struct")
        return base
    if type.kind is Kind.TEXT:
        if where.listed:
            return as_text(_by_count(as_numbers(base), where).retyped(array(ROW)))
        if where.is_all:
            raise ByHand("a column of characters")
        return Value(f"{base:.}[{where.code}]", CHARACTER if where.is_one else TEXT)
    item = item_of(type)
    if where.is_one and type.kind is Kind.RECORDS:
        return base.view(f"{base:.}[{where.code}]", item or Type(Kind.STRUCT))
    if where.is_all:
        return base.retyped(type._replace(shape=COLUMN))
    part = Type(type.kind, SCALAR if where.is_one else type.shape, item=item)
    if where.is_one:
        return base.view(f"[{base:.}[{where.code}]]", part)
    if not where.listed:
        return base.view(f"{base:.}[{where.code}]", part)
    places = f"np.flatnonzero({where.flat().code})" if where.is_mask else where.flat().code
    return base.view(f"[{base:.}[_k] for _k in {places}]", part)
