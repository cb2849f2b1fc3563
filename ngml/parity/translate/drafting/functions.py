"""Translating a function: its types are widened until they settle, and then it is written out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ngml.parity.script.original.functions import Function
from ngml.parity.source import tree
from ngml.parity.translate.drafting.assignments import copied
from ngml.parity.translate.drafting.comments import Comments, as_python
from ngml.parity.translate.drafting.evidence import Seen, Signature
from ngml.parity.translate.drafting.guessing import guessed, least_shape
from ngml.parity.translate.drafting.scope import Note, Scope, Surroundings, as_parameter
from ngml.parity.translate.drafting.statements import DRAWS, Statements
from ngml.parity.translate.drafting.variables import is_raise
from ngml.parity.translate.values.code import ByHand, Value, Variable, WhichWayError
from ngml.parity.translate.values.conversions import converted, described
from ngml.parity.translate.values.joining import nothing
from ngml.parity.translate.values.types import (
    EMPTY,
    NOTHING,
    UNKNOWN,
    Kind,
    Type,
    cell,
    fixed_cell,
    item_of,
    join,
)

_MOST_PASSES, _MOST_EXTRA = 20, 16


@dataclass
class Draft:
    """A function in Python, with what must be said of it.

    shared: the lines that give its global and persistent variables their first values.
    """

    function: Function
    signature: Signature
    code: str
    shared: dict[str, str] = field(default_factory=dict)
    by_hand: list[Note] = field(default_factory=list)
    guesses: list[Note] = field(default_factory=list)
    left_out: list[Note] = field(default_factory=list)
    callees: set[Function] = field(default_factory=set)


class Drafter:
    """The work on one function."""

    def __init__(self, function: Function, seen: Seen, around: Surroundings) -> None:
        self._function, self._definition = function, function.definition
        self._seen, self._around = seen, around
        self._comments = Comments(function.source, function.definition)
        self._outputs = [name for name in self._definition.outputs if name != "varargout"]

    def draft(self) -> Draft:
        try:
            return self._settled(is_oriented=False)
        except WhichWayError:
            return self._settled(is_oriented=True)

    def signature(self, is_settled: bool = False) -> Signature:
        """Return what callers need. Until it is settled, its outputs are as they were seen."""
        scope, names = self._scope, self._definition.outputs
        parameters = [scope.variables.parameter(name) for name in scope.inputs]
        outputs = [scope.variables.output(name) for name in names]
        types = [each and scope.type_of(each) for each in outputs]
        if "varargout" in names:
            types[-1] = types[-1] and item_of(types[-1])
        if not is_settled:
            types = [
                join(*pair)
                for pair in zip(types, [*self._seen.outputs, *[None] * len(types)], strict=False)
            ]
        free = self._free() if is_settled else set()
        follows = [
            frozenset(
                scope.inputs.index(name) for name in (each and each.follows) or () if name in free
            )
            for each in outputs
        ]
        return Signature(
            self._around.name_of(self._function),
            [*(None if p.name in free else scope.type_of(p) for p in parameters), *self._extra()],
            types,
            follows,
            {k: scope.calls[each] for k, each in enumerate(parameters) if each in scope.calls},
            gives_tuple=len(names) > 1 or "varargout" in names,
            takes_nargout=scope.takes_nargout,
            is_fresh=not any(
                each and (each.is_parameter or each.is_shared or each in scope.aliased)
                for each in outputs
            ),
            is_settled=is_settled,
        )

    def _extra(self) -> Sequence[Type | None]:
        """Return the types of the arguments that go into `varargin`."""
        if "varargin" not in self._definition.inputs:
            return ()
        type = self._scope.variables.parameter("varargin").type or cell(None)
        return type.items or [type.item] * _MOST_EXTRA

    def _settled(self, is_oriented: bool) -> Draft:
        scope = self._scope = Scope(self._function, self._seen, self._around, is_oriented)
        self._statements = Statements(scope, self._comments, self._ending)
        self._seed()
        for _ in range(_MOST_PASSES):
            counting = sum(each.counts for each in scope.variables)
            scope.begin()
            self._comments.restart()
            shared = dict(self._shared())
            body = self._statements.block(scope.body)
            self._pin()
            is_settled = scope.is_settled and counting == sum(v.counts for v in scope.variables)
            if is_settled and not self._fill_gaps():
                break
        else:
            scope.by_hand.append(
                Note(self._definition.lines[0], "values that keep changing their kind")
            )
        if self._definition.nested or any(
            f.nested and self._definition.header < f.header < self._definition.end
            for f in self._definition.in_file
        ):
            scope.by_hand.append(
                Note(self._definition.lines[0], "a nested function, which may share variables")
            )
        if (
            scope.by_hand
            and not self._definition.outputs
            and any(n.text == DRAWS for n in scope.left_out)
        ):
            body, scope.by_hand = (
                self._statements.quoted(scope.body, "Not drawn:"),
                [],
            )  # callers go on
        code = "\n".join(self._lines(body))
        notes = scope.by_hand, scope.guesses, scope.left_out
        return Draft(self._function, self.signature(True), code, shared, *notes, scope.callees)

    def _seed(self) -> None:
        """Give the parameters and the global variables the types that were seen."""
        scope, seen = self._scope, self._seen
        for name, type in zip(scope.inputs, seen.inputs, strict=False):
            variable = scope.variables.parameter(name)
            if type.kind is Kind.UNKNOWN:
                continue
            scope.widen(variable, type)
            if type.kind is Kind.NUMBER and (shape := least_shape(name, scope.uses, type.shape)):
                scope.widen(variable, type.shaped(shape))
            if variable.type and variable.type.kind is Kind.NUMBER and not variable.changes:
                variable.follows = frozenset([name])
        self._tested = [
            scope.variables.parameter(name) for name in scope.tested & set(scope.inputs)
        ]
        if "varargin" in self._definition.inputs:
            extra = [as_parameter(each) for each in seen.inputs[len(scope.inputs) :]]
            type = fixed_cell([*extra, UNKNOWN]) if extra else cell(UNKNOWN)
            scope.widen(scope.variables.parameter("varargin"), type)
        for name in self._definition.globals:
            if type := self._around.shared.get(name):
                scope.widen(scope.variables.parameter(name), type)
        self._allow_empty()

    def _allow_empty(self) -> None:
        """A parameter that the code tests with `isempty` may well be."""
        for variable in self._tested:
            if (
                variable.type
                and EMPTY not in variable.type.maybe
                and variable.type.kind is not Kind.TEXT
            ):
                self._scope.widen(variable, NOTHING)

    def _fill_gaps(self) -> bool:
        """Give types to what still has none, in the order of trust. Return whether any was."""
        scope = self._scope
        self._allow_empty()
        if not scope.is_settled:
            return True
        waiting = [each for each in scope.variables if each in scope.awaited and not each.type]
        is_new, scope.is_last_try = not scope.is_last_try, True
        if own := [each for each in waiting if each.is_parameter or each.is_shared]:
            own = [
                each
                for each in scope.variables
                if each.uses
                and not each.type
                and each.is_parameter
                and each.name in scope.inputs
                and each.definitions == 1
            ] + own
            for variable in own:
                scope.widen(
                    variable, self._handed_on(variable) or guessed(variable.name, scope.uses)
                )
                scope.guessed.add(variable)
                if (
                    variable.type
                    and variable.type.kind is Kind.NUMBER
                    and variable.name in scope.inputs
                ):
                    variable.follows = frozenset([variable.name])
            scope.is_last_try = False
            return True
        return is_new and bool(scope.by_hand)

    def _handed_on(self, variable: Variable) -> Type | None:
        """Return the type that another function takes, if a variable is passed to it as it is."""
        scope = self._scope
        for name, args in map(tree.as_call, scope.uses):
            places = [
                k
                for k, e in enumerate(args)
                if isinstance(e, tree.Name) and scope.variables.of(e) is variable
            ]
            if places and (callee := self._around.find(name, self._function)):
                inputs = self._around.signature(callee, []).inputs
                if places[0] < len(inputs) and inputs[places[0]]:
                    return inputs[places[0]]
        return None

    def _pin(self) -> None:
        """Stop following the parameters on whose shapes the last pass relied."""
        scope = self._scope
        for each in map(scope.variables.parameter, scope.inputs):
            is_pinned = each.name in scope.pinned or each.counts or each.follows != {each.name}
            if each.follows and is_pinned:
                each.follows, scope.is_settled = frozenset(), False

    def _free(self) -> set[str]:
        """Return the parameters that may have any shape, as the code works element by element."""
        return {
            name for name in self._scope.inputs if self._scope.variables.parameter(name).follows
        }

    def _shared(self) -> Iterator[tuple[str, str]]:
        scope = self._scope
        for statement in tree.statements(scope.body):
            for name, first in (
                statement.variables.items() if isinstance(statement, tree.Declare) else ()
            ):
                variable = scope.variables.parameter(name)
                try:
                    value = self._statements.expressions.fixed(first) if first else nothing()
                    if first or name in self._definition.persistents:
                        scope.widen(variable, value.type)
                    if variable.type and name in self._definition.globals:
                        self._around.shared.setdefault(name, variable.type)
                    is_scalar = not first and variable.type and variable.type.is_one
                    yield (
                        scope.name(variable),
                        "None" if is_scalar else str(converted(value, variable.type or NOTHING)),
                    )
                except ByHand as error:
                    scope.by_hand.append(Note(statement.lines[0], str(error)))
                    yield scope.name(variable), "None  # BY HAND"

    def _ending(self) -> str:
        scope, names = self._scope, self._definition.outputs
        variables = [scope.variables.output(name) for name in names]
        values = [scope.name(each) if each else "None" for each in variables]
        if "varargout" in names:
            values[-1] = f"*{values[-1]}" if variables[-1] else "*()"
            return f"return ({', '.join(values)},)"
        return f"return {', '.join(values)}".strip()

    def _lines(self, body: list[str]) -> Iterator[str]:
        scope = self._scope
        inside = [*self._opening(), *body, *self._comments.before(self._definition.end)]
        while inside and not inside[-1]:
            inside.pop()
        if self._definition.outputs and not (
            scope.body and (is_raise(scope.body[-1]) or scope.body[-1] == tree.Jump("return"))
        ):
            inside.append(self._ending())
        docstring = self._comments.docstring()
        yield from map(as_python, self._comments.above)
        yield from self._check()
        yield f"def {self._around.name_of(self._function)}({', '.join(self._parameters())}):"
        inside = [*docstring.splitlines(), *inside]
        inside += ["pass"] * (
            not docstring and all(not line or line.startswith("#") for line in inside)
        )
        yield from (f"    {line}" * bool(line) for line in inside)

    def _parameters(self) -> Iterator[str]:
        scope, defaults = self._scope, self._definition.defaults
        optional = min(
            scope.first_optional, self._seen.fewest if self._seen.is_run else len(scope.inputs)
        )
        for place, name in enumerate(scope.inputs):
            own = f"_{place + 1}" if name == "~" else scope.name(scope.variables.parameter(name))
            optional = min(optional, place) if name in defaults else optional
            yield own + "=None" * (place >= optional)
        if "varargin" in self._definition.inputs:
            yield "*varargin"
        if scope.takes_nargout:
            yield from ["*"] * ("varargin" not in self._definition.inputs)
            yield f"nargout={max(len(self._definition.outputs), 1)}"

    def _check(self) -> Iterator[str]:
        """Yield the decorator that holds the arguments to the shapes that the code relies on."""
        scope, free = self._scope, self._free()
        fields = {
            each.name
            for each in scope.uses
            if isinstance(each, tree.Field) and isinstance(each.name, str)
        }
        kinds = {}
        for name in self._definition.inputs:
            variable = scope.variables.parameter(name)
            type = scope.type_of(variable)
            if (
                type
                and variable.uses
                and name not in free
                and (kind := described(type, fields)) not in (None, {}, [None])
            ):
                kinds[scope.name(variable)] = kind
        if not kinds:
            return
        unseen = [
            name
            for name in scope.inputs
            if not self._seen.is_run or scope.variables.parameter(name) in scope.guessed
        ]
        if unseen := [
            name for name in unseen if scope.name(scope.variables.parameter(name)) in kinds
        ]:
            scope.guesses.append(
                Note(self._definition.lines[0], f"the shapes of {', '.join(unseen)}")
            )
            yield f"# GUESS: no run showed the shapes of {', '.join(unseen)}."
        yield f"@_takes({', '.join(f'{name}={kind!r}' for name, kind in kinds.items())})"

    def _opening(self) -> Iterator[str]:
        scope, variables = self._scope, self._scope.variables
        if shared := [
            scope.name(each) for each in variables if each.is_shared and each.definitions > 1
        ]:
            yield f"global {', '.join(shared)}"
        if scope.counts_arguments:
            given = ", ".join(
                f"_{k}" if n == "~" else scope.name(variables.parameter(n))
                for k, n in enumerate(scope.inputs, 1)
            )
            counts = [f"sum(_x is not None for _x in [{given}])"] * bool(given) + [
                "len(varargin)"
            ] * ("varargin" in self._definition.inputs)
            yield f"nargin = {' + '.join(counts) or 0}"
        for place, name in enumerate(self._definition.inputs):
            variable = variables.parameter(name)
            own = Value(scope.name(variable), scope.type_of(variable) or UNKNOWN)
            if name in self._definition.defaults:
                yield from self._default(variable, self._definition.defaults[name])
            if name == "varargin" and variable.uses > 1:
                yield "varargin = list(varargin)"
            elif variable.depth and place >= scope.first_optional:
                yield f"{own} = copy.deepcopy({own})"
            elif variable.depth:
                yield f"{own} = {copied(own, variable.depth)}"
        yield from (
            self._statements.assignments.first_value(each)
            for each in variables
            if each.may_be_unset
        )
        if (
            (rest := variables.output("varargout"))
            and variables.may_be_unset("varargout")
            and not rest.may_be_unset
        ):
            yield "varargout = []"
        for name in self._outputs[1:]:
            output = variables.output(name)
            if output and variables.may_be_unset(name) and not output.may_be_unset:
                yield f"{scope.name(output)} = None"

    def _default(self, variable: Variable, node: tree.Expression) -> Iterator[str]:
        scope = self._scope
        try:
            value = self._statements.expressions.fixed(node)
            code = str(converted(value, scope.type_of(variable) or value.type))
        except ByHand as error:
            scope.by_hand.append(Note(self._definition.lines[0], str(error)))
            code = '_by_hand("its default")'
        yield from (f"if {scope.name(variable)} is None:", f"    {scope.name(variable)} = {code}")
