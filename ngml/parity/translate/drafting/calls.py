"""Calls of the user's functions, by name and through handles."""

from collections.abc import Sequence
from dataclasses import replace

from ngml.parity.script.original.functions import Function
from ngml.parity.translate.drafting.evidence import Signature
from ngml.parity.translate.drafting.scope import Scope
from ngml.parity.translate.values.code import ByHand, Value, listed, shared_by
from ngml.parity.translate.values.conversions import (
    as_float,
    as_shape,
    converted,
    described,
)
from ngml.parity.translate.values.operators import aligned
from ngml.parity.translate.values.types import (
    CUBE,
    FLAT,
    INT,
    MATRIX,
    REAL,
    SCALAR,
    UNKNOWN,
    WHOLE,
    Kind,
    Type,
    join_all,
    several,
)


def call_function(scope: Scope, function: Function, args: Sequence[Value], outputs: int) -> Value:
    """Return a call of one of the user's functions, for so many outputs."""
    scope.callees.add(function)
    plain = list(args[: next((k for k, each in enumerate(args) if each.spreads), len(args))])
    signature = scope.around.signature(function, [each.type for each in plain])
    given = [_passed(scope, each, signature, place) for place, each in enumerate(plain)]
    results = [each or UNKNOWN for each in signature.outputs]
    follows = frozenset[str]()
    if free := sorted(frozenset().union(*signature.follows) & set(range(len(plain)))):
        spread, _ = aligned(
            [plain[k] if plain[k].type.is_one else as_float(plain[k]) for k in free]
        )
        for place, value in zip(free, spread, strict=True):
            given[place] = value
        for k, places in enumerate(signature.follows):
            if places := places & set(free):
                _, like = aligned([plain[place] for place in places])
                results[k] = results[k].shaped(like.type.shape, *like.type.maybe)
                follows = like.follows if len(results) == 1 else follows
    more = [Value(f"nargout={max(outputs, 1)}", UNKNOWN)] * signature.takes_nargout
    code = f"{signature.name}({listed([*given, *args[len(plain) :], *more])})"
    shares = frozenset() if signature.is_fresh else shared_by(args)
    if not signature.is_settled:
        return _checked_results(Value(code, UNKNOWN, shares=shares), signature.outputs, outputs)
    if "varargout" in function.definition.outputs:
        results = [*results[:-1], *[results[-1]] * max(outputs, 1)][: max(outputs, 1)]
        code += f"[:{outputs}]" * (outputs > 1)
    type = several(*results) if signature.gives_tuple or not results else results[0]
    return Value(code, type, shares=shares, follows=follows)


def call_handle(scope: Scope, handle: Value, args: Sequence[Value], outputs: int) -> Value:
    """Return a call of a function that a variable holds."""
    types, targets = tuple(each.type for each in args), sorted(handle.type.target or (), key=repr)
    for variable in handle.reads:
        scope.calls.setdefault(variable, types)
    local = [scope.lambdas[each.source] for each in targets if each.source in scope.lambdas]
    for parameters, _ in local:
        fitted = [
            converted(v, scope.widen(p, v.type))
            for p, v in zip(parameters, args, strict=False)
            if not v.spreads
        ]
        args = [*fitted, *args[len(fitted) :]]
    value = Value(f"{handle:.}({listed(args)})", UNKNOWN, shares=shared_by(args))
    if len(local) == len(targets) == 1 and not any(each.is_parameter for each in handle.reads):
        if (result := local[0][1]) is None:
            raise ByHand("a function that cannot be translated")
        if result.kind is not Kind.UNKNOWN:
            return replace(value, type=result)
    known = tuple(each.type for each in args if not each.spreads)
    answers = (
        scope.around.results(each, scope.function, known, max(outputs, 1)) for each in targets
    )
    columns = zip(*(each for each in answers if len(each) >= outputs and each), strict=False)
    return _checked_results(value, list(map(join_all, columns)), outputs)


def _checked_results(call: Value, types: Sequence[Type | None], outputs: int) -> Value:
    """Another function may stand in for the one that was seen, so its results are checked."""
    if not outputs:
        return call
    results = [_loosened(each or UNKNOWN) for each in (*types, *[None] * outputs)[:outputs]]
    kinds = [described(each) for each in results]
    if not any(kinds):
        code = f"_first({call})" if outputs == 1 else f"{call}[:{outputs}]"
    else:
        code = f"_gives({call}, {', '.join(map(repr, kinds))})"
    return call.view(code, results[0] if outputs == 1 else several(*results))


def _loosened(type: Type) -> Type:
    is_whole = type.kind is Kind.NUMBER and type.element in (INT, WHOLE)
    return type.of(REAL) if is_whole else type


def _passed(scope: Scope, value: Value, signature: Signature, place: int) -> Value:
    """Return an argument in a form that the callee's own check will take rightly."""
    for target in value.type.target or () if place in signature.calls else ():
        for parameter, type in zip(
            scope.lambdas.get(target.source, ([], None))[0], signature.calls[place], strict=False
        ):
            scope.widen(parameter, type)
    for variable in value.reads if place in signature.calls else ():
        scope.calls.setdefault(variable, signature.calls[place])
    due = signature.inputs[place] if place < len(signature.inputs) else None
    if not due or due.kind is not Kind.NUMBER or value.type.kind is not Kind.NUMBER:
        return value
    if value.type.shape in FLAT and due.shape is not SCALAR:
        is_taken = due.shape is MATRIX and str(described(due)).endswith(f"or {value.type.shape}")
        if not is_taken and (due.shape in (MATRIX, CUBE, *FLAT)):
            return as_shape(value, due.shape)
    return value
