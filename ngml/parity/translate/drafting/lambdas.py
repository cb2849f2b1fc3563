"""Anonymous functions. Octave's keep the values that variables have when they are made."""

from collections.abc import Callable, Collection
from dataclasses import replace

from ngml.parity.source import tree
from ngml.parity.source.printing import printed
from ngml.parity.translate.drafting.evidence import Target
from ngml.parity.translate.drafting.scope import Scope
from ngml.parity.translate.library.table import BUILT_IN
from ngml.parity.translate.values.code import ByHand, Value, Variable, single
from ngml.parity.translate.values.types import FUNCTION, UNKNOWN

Translate = Callable[[tree.Expression, int], Value]


def anonymous(
    scope: Scope, node: tree.Lambda, translate: Translate, bound: Collection[Variable]
) -> Value:
    """Return a `lambda`. Its code is left open until its parameters' types are known.

    bound: the parameters of the functions around it that are written out in place.
    """
    if "varargin" in node.inputs:
        raise ByHand("an anonymous function with varargin")
    parameters = [scope.variables.parameter(name, node) for name in node.inputs]
    names = (each for each in tree.walk(node.value) if isinstance(each, tree.Name))
    named = dict.fromkeys(filter(None, map(scope.variables.of, names)))
    captured = [each for each in named if each.type and each not in (*parameters, *bound)]
    target = Target(printed(node), tuple((each.name, scope.read(each).type) for each in captured))
    type = FUNCTION._replace(target=frozenset([target]))
    scope.lambdas[target.source] = parameters, None
    if any(each.uses and not each.type for each in parameters):
        scope.awaited |= set(parameters)
        return Value("...", type)
    body = _body(scope, node.value, translate)
    scope.lambdas[target.source] = parameters, body.type
    for each in parameters:
        if each.type and each in scope.guessed:
            scope.guess(f"{each.name} is a {each.type.shape}")
    own = [f"_{k}" if each.name == "~" else scope.name(each) for k, each in enumerate(parameters)]
    kept = [default for each in captured if (default := _kept(scope, each))]
    code = f"lambda {', '.join([*own, *['*'] * bool(kept), *kept])}: {body}"
    if scope.around.names_handles:
        return Value(f"_named({target.source!r}, {code})", type)
    return Value(code, type, "if")


def _body(scope: Scope, node: tree.Expression, translate: Translate) -> Value:
    """A call of the user's function, or of a handle, hands on all its outputs."""
    body, (name, _) = translate(node, 1), tree.as_call(node)
    scope.pinned |= body.follows
    if body.sign == "." and body.code.startswith(("_first(", "_gives(")):
        return replace(translate(node, 0), type=UNKNOWN)
    return single(body) if name in BUILT_IN and not scope.callee(name) else body


def _kept(scope: Scope, variable: Variable) -> str:
    """Return a parameter whose default keeps a variable's value, if that may change."""
    name = scope.name(variable)
    if scope.changes_later(variable):
        return f"{name}=copy.deepcopy({name})"
    is_set_again = scope.loops or any(at >= scope.at for at in scope.assignments_to(variable.name))
    return f"{name}={name}" if is_set_again else ""
