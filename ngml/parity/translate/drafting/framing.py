"""What stands round a function's statements: its check, its `def`, its opening and its `return`."""

from collections.abc import Iterator, Sequence

from ngml.parity.source import tree
from ngml.parity.translate.drafting.comments import Comments, as_python
from ngml.parity.translate.drafting.copying import copied
from ngml.parity.translate.drafting.parts import first_value
from ngml.parity.translate.drafting.scope import Note, Scope
from ngml.parity.translate.drafting.variables import is_raise
from ngml.parity.translate.values.conversions import described


def framed(scope: Scope, comments: Comments, body: Sequence[str]) -> Iterator[str]:
    """Yield a function's lines, given those of its statements."""
    inside = [*_opening(scope), *body, *comments.before(scope.definition.end)]
    while inside and not inside[-1]:
        inside.pop()
    has_left = any(is_raise(each) or each == tree.Jump("return") for each in scope.body[-1:])
    if scope.definition.outputs and not has_left:
        inside.append(ending(scope))
    yield from map(as_python, comments.above)
    yield from _check(scope)
    yield f"def {scope.around.name_of(scope.function)}({', '.join(_parameters(scope))}):"
    yield from indented([*comments.docstring().splitlines(), *inside])


def indented(lines: Sequence[str]) -> list[str]:
    """Return lines as the body of a block."""
    is_idle = all(not line or line.startswith("#") for line in lines)
    return [line and f"    {line}" for line in (*lines, *["pass"] * is_idle)]


def ending(scope: Scope) -> str:
    """Return the function's `return`."""
    variables = [scope.variables.output(name) for name in scope.definition.outputs]
    values = [scope.name(each) if each else "None" for each in variables]
    if "varargout" in scope.definition.outputs:
        values[-1] = f"*{values[-1]}" if variables[-1] else "*()"
        return f"return ({', '.join(values)},)"
    return f"return {', '.join(values)}".strip()


def _names(scope: Scope) -> list[str]:
    return [f"_{k}" if v.name == "~" else scope.name(v) for k, v in enumerate(scope.parameters, 1)]


def _parameters(scope: Scope) -> Iterator[str]:
    needed = min(
        scope.first_optional, scope.seen.fewest if scope.seen.is_run else scope.first_optional
    )
    yield from (name + "=None" * (place >= needed) for place, name in enumerate(_names(scope)))
    has_more = "varargin" in scope.definition.inputs
    if has_more or scope.takes_nargout:
        yield "*varargin" if has_more else "*"
    if scope.takes_nargout:
        yield f"nargout={max(len(scope.definition.outputs), 1)}"


def _check(scope: Scope) -> Iterator[str]:
    """Yield the decorator that holds the arguments to the shapes that the code relies on."""
    fields = {str(each.name) for each in scope.uses if isinstance(each, tree.Field)}
    kinds, unseen = [], []
    for variable in map(scope.variables.parameter, scope.definition.inputs):
        type = scope.type_of(variable)
        kind = described(type, fields) if type and variable.uses and not variable.follows else None
        if kind not in (None, {}, [None]):
            kinds.append(f"{scope.name(variable)}={kind!r}")
            unseen += [variable.name] * (not scope.seen.is_run or variable in scope.guessed)
    if unseen:
        scope.guesses.append(Note(scope.definition.lines[0], f"the shapes of {', '.join(unseen)}"))
        yield f"# GUESS: no run showed the shapes of {', '.join(unseen)}."
    if kinds:
        yield f"@_takes({', '.join(kinds)})"


def _opening(scope: Scope) -> Iterator[str]:
    variables, has_more = scope.variables, "varargin" in scope.definition.inputs
    if shared := [scope.name(v) for v in variables if v.is_shared and v.definitions > 1]:
        yield f"global {', '.join(shared)}"
    if scope.counts_arguments:
        named = f"sum(_x is not None for _x in [{', '.join(_names(scope))}])"
        yield f"nargin = {named if scope.parameters else 0}" + " + len(varargin)" * has_more
    if has_more and variables.parameter("varargin").depth:
        yield "varargin = copy.deepcopy(list(varargin))"
    elif has_more and variables.parameter("varargin").uses:
        yield "varargin = list(varargin)"
    for place, variable in enumerate(scope.parameters):
        if variable.depth and variable.type:
            own, may_be_none = scope.read(variable), place >= scope.first_optional
            copy = f"copy.deepcopy({own})" if may_be_none else copied(own, variable.depth)
            yield f"{own} = {copy}"
    yield from (first_value(scope, each) for each in variables if each.may_be_unset)
    for place, name in enumerate(scope.definition.outputs):
        output = variables.output(name)
        is_optional = place or name == "varargout"
        if output and is_optional and variables.may_be_unset(name) and not output.may_be_unset:
            yield f"{scope.name(output)} = {'[]' if name == 'varargout' else None}"
