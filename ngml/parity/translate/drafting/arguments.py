"""`nargin`, `nargout` and `exist`. An argument that is not given is None."""

import operator
from collections.abc import Sequence

from ngml.parity.source import tree
from ngml.parity.translate.drafting.scope import Scope
from ngml.parity.translate.values import operators
from ngml.parity.translate.values.code import ByHand, Value, number, truth
from ngml.parity.translate.values.types import COUNT, TRUTH

NAMES = "nargin", "nargout", "isargout", "exist"
_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def about_the_call(scope: Scope, name: str, args: Sequence[Value]) -> Value:
    """Return a call of one of `NAMES`."""
    match name, [each.constant for each in args]:
        case "nargin", []:
            scope.counts_arguments, scope.first_optional = True, 0
            return Value("nargin", COUNT)
        case "nargout", []:
            return Value("nargout", COUNT)
        case "isargout", [_]:
            return operators.binary(">=", Value("nargout", COUNT), args[0])
        case "exist", ["OCTAVE_VERSION", *_]:
            return number(5)
        case "exist", [given] | [given, "var"] if given in scope.definition.inputs:
            return _given(scope, scope.definition.inputs.index(given))
    raise ByHand(f"{name} with these arguments")


def compared_count(scope: Scope, node: tree.Binary) -> Value | None:
    """Return `nargin < 3` and the like as a test of the parameters, if it is such a test."""
    is_count = tree.as_call(node.left) == ("nargin", []) and isinstance(node.right, tree.Number)
    if not is_count or node.operator not in _TESTS or "varargin" in scope.definition.inputs:
        return None
    assert isinstance(node.right, tree.Number)
    count, test = int(node.right.value), _TESTS[node.operator]
    if node.operator in ("==", "!="):
        enough, more = _has(scope, count), _has(scope, count + 1)
        found = enough and more and operators.binary("&&", enough, operators.unary("!", more))
        holds = node.operator == "=="
    else:
        found, holds = _has(scope, count + (node.operator in ("<=", ">"))), test(count + 9, count)
    return found if holds or not found else operators.unary("!", found)


def _has(scope: Scope, count: int) -> Value | None:
    """Return whether so many arguments were given, unless the last may have been set since."""
    if not 0 < count <= len(scope.parameters):
        return truth(count <= 0)
    name = scope.parameters[count - 1].name
    is_set = any(at < scope.at or scope.loops for at in scope.assignments_to(name))
    return None if is_set or name == "~" else _given(scope, count - 1)


def _given(scope: Scope, place: int) -> Value:
    scope.first_optional = min(scope.first_optional, place)
    return Value(f"{scope.name(scope.parameters[place])} is not None", TRUTH, "==")
