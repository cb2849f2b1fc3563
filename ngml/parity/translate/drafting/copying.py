"""Octave copies a value when it is assigned, and Python shares it.

A copy is made only where a change in place would show the difference.
"""

from ngml.parity.translate.drafting.scope import Scope
from ngml.parity.translate.values.code import Value, Variable
from ngml.parity.translate.values.types import MATRIX, SCALAR, Kind


def unshared(scope: Scope, value: Value, depth: int, holder: Variable | None = None) -> str:
    """Return a value, or a copy if its source will change, or if it will, so many levels down."""
    sources = value.shares - {holder}
    depths = [each.depth for each in sources if scope.changes_later(each)]
    if not (deepest := max([depth * bool(sources), *depths])):
        return str(value)
    is_wrapped = not value.code.isidentifier()  # as in [x], where x lies a level further down
    return copied(value, deepest + is_wrapped)


def copied(value: Value, depth: int) -> str:
    """Return a copy whose parts can be changed so many levels down."""
    if value.type.is_one or value.type.kind in (Kind.TEXT, Kind.FUNCTION, Kind.MAP):
        return str(value)
    if value.type.kind is Kind.NUMBER and value.type.shape is not SCALAR:
        return f"{value:.}.copy()"
    is_deep = depth > 1 or value.type.shape is MATRIX
    return f"copy.{'deepcopy' if is_deep else 'copy'}({value})"
