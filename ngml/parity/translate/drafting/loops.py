"""The first line of a `for` loop. It counts from 0 if its variable is a subscript."""

from ngml.parity.source import tree
from ngml.parity.translate.drafting.copying import copied
from ngml.parity.translate.drafting.expressions import Expressions
from ngml.parity.translate.values.code import ByHand, Value
from ngml.parity.translate.values.conversions import as_count, as_matrix, as_numbers, converted
from ngml.parity.translate.values.operators import range_arguments
from ngml.parity.translate.values.types import (
    CHARACTER,
    COLUMN,
    COUNT,
    CUBE,
    INT,
    MATRIX,
    ROW,
    SCALAR,
    UNKNOWN,
    WHOLE,
    Kind,
    Type,
    fixed_cell,
    item_of,
)

Passes = tuple[str, Type, int]
"""What to loop over, the type of each item, and what Octave's value is more than the item."""


def loop_header(expressions: Expressions, loop: tree.For) -> list[str]:
    scope = expressions.scope
    if len(loop.targets) != 1 or not isinstance(loop.targets[0], tree.Name):
        raise ByHand("a loop over a struct, or into a part of a variable")
    variable = scope.assigned(loop.targets[0])
    from_zero, passes = variable.may_count_from_zero or not variable.uses, None
    if isinstance(loop.values, tree.Range):
        passes = _counted(*expressions.bounds(loop.values), variable.is_subscript, from_zero)
    if not passes:
        values = expressions.fixed(loop.values)
        if any(map(scope.changes_later, values.shares)):
            values = Value(copied(values, 1), values.type)
        passes = _items(values, from_zero)
    code, type, variable.shift = passes
    variable.follows, name = frozenset(), scope.name(variable) if variable.uses else "_"
    item = converted(Value(name, type), scope.widen(variable, type))
    fitted = copied(item, variable.depth) if variable.depth else str(item)
    return [f"for {name} in {code}:", *[f"    {name} = {fitted}"] * (fitted != name)]


def _counted(
    first: Value, step: Value | None, limit: Value, is_subscript: bool, from_zero: bool
) -> Passes | None:
    if is_subscript and first.type.element is WHOLE:
        first = as_count(first)
    shift = int(from_zero and first.type.element is INT and limit.type.element <= WHOLE)
    if shift:
        first, limit = first.plus(-1), as_count(limit).plus(-1)
    arguments = range_arguments(first, step, limit)
    return (f"range({arguments})", COUNT, shift) if arguments else None


def _items(values: Value, from_zero: bool) -> Passes:
    """Octave takes an array's columns, and so the elements of a row."""
    type = values.type
    if type.kind in (Kind.CELL, Kind.RECORDS) and type.shape not in (COLUMN, MATRIX):
        item = item_of(type) or UNKNOWN
        if type.kind is Kind.RECORDS:
            return str(values), item, 0
        return f"([_x] for _x in {values})", fixed_cell([item], SCALAR), 0
    if type.kind is Kind.TEXT:
        return str(values), CHARACTER, 0
    values = as_numbers(values)
    type, shift = values.type, int(from_zero and values.shift == 1)
    if type.shape in (ROW, SCALAR) or type.is_nothing:
        code = str(values.plus(-shift)) if type.shape is ROW else f"np.ravel({values.plus(-shift)})"
        return code, type.shaped(SCALAR), shift
    if type.shape is CUBE:
        raise ByHand("a loop over a 3-D array")
    may_be_one = ROW in type.maybe or type.shape is not MATRIX
    return f"{as_matrix(values):.}.T", type.shaped(COLUMN, *[SCALAR] * may_be_one), 0
