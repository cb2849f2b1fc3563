"""The types of a function's parameters: as they were seen, or else as they are guessed."""

from ngml.parity.source import tree
from ngml.parity.translate.drafting.guessing import guessed, least_shape
from ngml.parity.translate.drafting.scope import Scope, as_parameter
from ngml.parity.translate.values.code import Variable
from ngml.parity.translate.values.types import NOTHING, UNKNOWN, Kind, Type, cell, fixed_cell


def seed(scope: Scope) -> None:
    """Give the parameters and the global variables the types that were seen."""
    for variable, type in zip(scope.parameters, scope.seen.inputs, strict=False):
        if type.kind is not Kind.UNKNOWN:
            _give(scope, variable, type)
        if type.kind is Kind.NUMBER and (
            shape := least_shape(variable.name, scope.uses, type.shape)
        ):
            scope.widen(variable, type.shaped(shape))
    if "varargin" in scope.definition.inputs:
        extra = [as_parameter(each) for each in scope.seen.inputs[len(scope.parameters) :]]
        type = fixed_cell([*extra, UNKNOWN]) if extra else cell(UNKNOWN)
        scope.widen(scope.variables.parameter("varargin"), type)
    for name in set(scope.definition.globals) & scope.around.shared.keys():
        scope.widen(scope.variables.parameter(name), scope.around.shared[name])
    allow_empty(scope)


def allow_empty(scope: Scope) -> None:
    """A parameter that the code tests with `isempty` may well be."""
    for each in scope.parameters:
        if each.name in scope.tested and each.type and each.type.kind is not Kind.TEXT:
            scope.widen(each, NOTHING)


def pin(scope: Scope) -> None:
    """Stop following the parameters on whose shapes the last pass relied."""
    for each in scope.parameters:
        is_pinned = each.name in scope.pinned or each.counts or each.follows != {each.name}
        if each.follows and is_pinned:
            each.follows, scope.is_settled = frozenset(), False


def guess_the_rest(scope: Scope) -> bool:
    """Guess the types of the parameters that still have none. Return whether there were any."""
    untyped = [each for each in scope.variables if each.uses and not each.type]
    waiting = [v for v in untyped if v in scope.awaited and (v.is_parameter or v.is_shared)]
    never_set = [each for each in untyped if each in scope.parameters and each.definitions == 1]
    for variable in dict.fromkeys([*never_set, *waiting] if waiting else []):
        _give(scope, variable, _handed_on(scope, variable) or guessed(variable.name, scope.uses))
        scope.guessed.add(variable)
    return bool(waiting)


def _give(scope: Scope, variable: Variable, type: Type) -> None:
    scope.widen(variable, type)
    if type.kind is Kind.NUMBER and variable in scope.parameters and not variable.changes:
        variable.follows = frozenset([variable.name])


def _handed_on(scope: Scope, variable: Variable) -> Type | None:
    """Return the type that another function takes, if a variable is passed to it as it is."""
    for name, args in map(tree.as_call, scope.uses):
        given = [isinstance(each, tree.Name) and scope.variables.of(each) for each in args]
        if variable in given and (callee := scope.callee(name)):
            inputs, place = scope.around.signature(callee, []).inputs, given.index(variable)
            if place < len(inputs) and inputs[place]:
                return inputs[place]
    return None
