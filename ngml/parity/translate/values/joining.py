"""Joining values in square brackets and in braces."""

from collections.abc import Sequence
from typing import NamedTuple

from ngml.parity.translate.values.code import (
    ByHand,
    Value,
    WhichWayError,
    listed,
    shared_by,
    text,
)
from ngml.parity.translate.values.conversions import (
    as_matrix,
    as_numbers,
    as_shape,
    as_text,
    converted,
)
from ngml.parity.translate.values.types import (
    COLUMN,
    CUBE,
    EMPTY,
    MATRIX,
    NOTHING,
    ROW,
    SCALAR,
    TEXT,
    UNKNOWN,
    VECTOR,
    Kind,
    Shape,
    Type,
    array,
    cell,
    fixed_cell,
    item_of,
    join_all,
)


class Listed(NamedTuple):
    """A row or column of scalars, which is taken apart again if it is a list of sizes."""

    parts: Sequence[Value]


def nothing() -> Value:
    return Value("np.empty((0, 0))", NOTHING)


def matrix(rows: Sequence[Sequence[Value]]) -> Value:
    """Return `[a, b; c, d]`."""
    parts = [each for row in rows for each in row]
    if len(rows) > 1 < len(rows[0]) and all(v.type.is_one and not v.spreads for v in parts):
        code = ", ".join(f"[{listed(row)}]" for row in rows)
        return Value(f"np.array([{code}])", array(MATRIX, max(v.type.element for v in parts)))
    is_spread = len(rows) == 1 and any(each.spreads for each in parts)
    return joined(parts, ROW) if is_spread else joined([joined(row, ROW) for row in rows], COLUMN)


def cell_array(rows: Sequence[Sequence[Value]]) -> Value:
    """Return `{a, b}` or `{a; b}`."""
    if len(rows) > 1 and any(len(row) > 1 for row in rows):
        item = join_all(each.type for row in rows for each in row) or UNKNOWN
        code = ", ".join(f"[{listed(converted(each, item) for each in row)}]" for row in rows)
        return Value(
            f"[{code}]", cell(item, MATRIX), shares=shared_by(v for row in rows for v in row)
        )
    parts, shape = [each for row in rows for each in row], COLUMN if len(rows) > 1 else ROW
    if not parts:
        return Value("[]", cell(None, EMPTY))
    if any(each.spreads for each in parts):
        types = [item_of(each.type) if each.spreads else each.type for each in parts]
        type = cell(join_all(types), shape)
    else:
        type = fixed_cell((each.type for each in parts), shape if parts[1:] else SCALAR)
    return Value(f"[{listed(parts)}]", type, shares=shared_by(parts))


def joined(parts: Sequence[Value], way: Shape) -> Value:
    """Return values side by side, for `way` ROW, or one above another, for COLUMN."""
    parts = [each for each in parts if not each.type.is_nothing]
    if not parts:
        return nothing()
    if len(parts) == 1 and not parts[0].spreads:
        return parts[0]
    types = [(item_of(v.type) or UNKNOWN) if v.spreads else v.type for v in parts]
    kinds = {each.kind for each in types}
    if kinds & {Kind.CELL, Kind.STRUCT, Kind.RECORDS}:
        return _lists(parts, way)
    if Kind.TEXT in kinds:
        return _texts(parts, way)
    parts = [each if each.spreads else as_numbers(each) for each in parts]
    types = [type if v.spreads else v.type for v, type in zip(parts, types, strict=True)]
    if any(each.is_open for each in types):
        raise ByHand("joining the items of a cell array whose contents are not known")
    return _numbers(parts, types, way)


def _numbers(parts: list[Value], types: list[Type], way: Shape) -> Value:
    shapes, element = {each.shape for each in types}, max(each.element for each in types)
    if VECTOR in shapes:
        raise WhichWayError
    if all(each.is_one for each in types):
        value = Value(f"np.array([{listed(parts)}])", array(way, element))
        return value if any(each.spreads for each in parts) else value.made(Listed(parts))
    if shapes <= {SCALAR, way}:
        if len(parts) == 2 and not any(each.spreads for each in parts):
            return Value(f"np.append({listed(parts)})", array(way, element))
        start = "[], " * all(each.spreads for each in parts)
        return Value(f"np.hstack([{start}{listed(parts)}])", array(way, element))
    if CUBE in shapes:
        cubes = listed(as_shape(each, CUBE) for each in parts)
        return Value(f"np.concatenate([{cubes}], axis={int(way is ROW)})", array(CUBE, element))
    # NumPy takes a flat array for a row when stacking rows, and for a column when stacking columns.
    parts = [as_matrix(v) if v.type.shape is way and not v.spreads else v for v in parts]
    stack = "np.vstack" if way is COLUMN else "np.column_stack"
    if any(EMPTY in each.maybe for each in types):
        return Value(f"_stack({stack}, {listed(parts)})", array(MATRIX, element, EMPTY))
    is_open = all(t.shape in (SCALAR, way) or t.maybe & {SCALAR, way} for t in types)
    return Value(f"{stack}([{listed(parts)}])", array(MATRIX, element, *[way] * is_open))


def _texts(parts: list[Value], way: Shape) -> Value:
    if way is COLUMN:
        raise ByHand("a matrix of characters")
    parts = [Value(f'"".join({v})', TEXT) if v.spreads else as_text(v) for v in parts]
    if all(each.constant is not None for each in parts):
        return text("".join(each.constant for each in parts))
    return Value(" + ".join(f"{each:+}" for each in parts), TEXT, "+" if parts[1:] else ".")


def _lists(parts: list[Value], way: Shape) -> Value:
    is_cell = any(each.type.kind is Kind.CELL and not each.spreads for each in parts)
    kind = Kind.CELL if is_cell else Kind.RECORDS
    lists = [each.type.kind is kind and not each.spreads for each in parts]
    across = {ROW: COLUMN, COLUMN: ROW}[way], MATRIX
    if any(
        v.spreads or (is_list and v.type.shape in across)
        for v, is_list in zip(parts, lists, strict=True)
    ):
        raise ByHand(f"a {kind} with both rows and columns")
    pairs = list(zip(parts, lists, strict=True))
    item = join_all(item_of(v.type) if is_list else v.type for v, is_list in pairs)
    type = Type(kind, way, item=item)
    items = (
        f"*{converted(v, type):.}" if is_list else str(converted(v, item or UNKNOWN))
        for v, is_list in pairs
    )
    return Value(f"[{', '.join(items)}]", type, shares=shared_by(parts))
