"""`nargin`, `nargout` and `exist`. An argument that is not given is None."""

import operator

from ngml.parity.source import tree
from ngml.parity.translate.drafting.scope import Scope
from ngml.parity.translate.values import operators
from ngml.parity.translate.values.code import ByHand, Value, number, truth
from ngml.parity.translate.values.types import COUNT, TRUTH

_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def count_of_arguments(scope: Scope) -> Value:
    scope.counts_arguments, scope.first_optional = True, 0
    return Value("nargin", COUNT)


def test_of_count(scope: Scope, node: tree.Binary) -> Value | None:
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


def exists(scope: Scope, name: object, kind: object) -> Value:
    """Return `exist(name, kind)`."""
    if name == "OCTAVE_VERSION":
        return number(5)
    if name in scope.inputs and kind in (None, "var"):
        place = scope.inputs.index(str(name))
        scope.first_optional = min(scope.first_optional, place)
        return _given(scope, place)
    raise ByHand("exist, of anything but an argument")


def _has(scope: Scope, count: int) -> Value | None:
    """Return whether so many arguments were given, unless the last may have been set since."""
    if not 0 < count <= len(scope.inputs):
        return truth(count <= 0)
    name, since = scope.inputs[count - 1], min([scope.at, *scope.loops])
    is_set = any(
        tree.variable_of(target) == name
        for each in scope.uses
        if isinstance(each, tree.Assign) and (each.at < since or scope.loops)
        for target in each.targets
    )
    if is_set or name == "~":
        return None
    scope.first_optional = min(scope.first_optional, count - 1)
    return _given(scope, count - 1)


def _given(scope: Scope, place: int) -> Value:
    name = scope.name(scope.variables.parameter(scope.inputs[place]))
    return Value(f"{name} is not None", TRUTH, "==")
