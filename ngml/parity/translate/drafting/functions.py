"""Translating a function: its types are widened until they settle, and then it is written out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ngml.parity.script.original.functions import Function
from ngml.parity.source import tree
from ngml.parity.translate.drafting import parameters
from ngml.parity.translate.drafting.comments import Comments
from ngml.parity.translate.drafting.evidence import Seen, Signature
from ngml.parity.translate.drafting.framing import framed
from ngml.parity.translate.drafting.scope import Note, Scope, Surroundings
from ngml.parity.translate.drafting.statements import DRAWS, Statements
from ngml.parity.translate.values.code import ByHand, WhichWayError
from ngml.parity.translate.values.conversions import converted
from ngml.parity.translate.values.joining import nothing
from ngml.parity.translate.values.types import NOTHING, Type, cell, item_of, join

_MOST_PASSES, _MOST_EXTRA = 20, 16


@dataclass
class Draft:
    """A function in Python, with what must be said of it.

    shared: the first value of each of its global and persistent variables.
    """

    function: Function
    signature: Signature
    code: str
    shared: dict[str, str]
    by_hand: list[Note]
    guesses: list[Note]
    left_out: list[Note]
    callees: set[Function]


class Drafter:
    """The work on one function."""

    def __init__(self, function: Function, seen: Seen, around: Surroundings) -> None:
        self._function, self._definition = function, function.definition
        self._seen, self._around = seen, around
        self._comments = Comments(function.source, function.definition)

    def draft(self) -> Draft:
        try:
            return self._drafted(is_oriented=False)
        except WhichWayError:
            return self._drafted(is_oriented=True)

    def signature(self, is_settled: bool = False) -> Signature:
        """Return what callers need. Until it is settled, its outputs are as they were seen."""
        scope, names = self._scope, self._definition.outputs
        outputs = [scope.variables.output(name) for name in names]
        types = [scope.type_of(each) if each else None for each in outputs]
        if "varargout" in names and types[-1]:
            types[-1] = item_of(types[-1])
        for place, seen in enumerate(() if is_settled else self._seen.outputs[: len(types)]):
            types[place] = join(types[place], seen)
        free = {v.name: k for k, v in enumerate(scope.parameters) if v.follows and is_settled}
        inputs = [None if each.name in free else scope.type_of(each) for each in scope.parameters]
        shares = (v.is_parameter or v.is_shared or v in scope.aliased for v in outputs if v)
        return Signature(
            self._around.name_of(self._function),
            [*inputs, *self._extra()],
            types,
            [
                frozenset(k for name, k in free.items() if v and name in (v.follows or ()))
                for v in outputs
            ],
            {k: scope.calls[v] for k, v in enumerate(scope.parameters) if v in scope.calls},
            gives_tuple=len(names) > 1 or "varargout" in names,
            takes_nargout=scope.takes_nargout,
            is_fresh=not any(shares),
            is_settled=is_settled,
        )

    def _extra(self) -> Sequence[Type | None]:
        """Return the types of the arguments that go into `varargin`."""
        if "varargin" not in self._definition.inputs:
            return ()
        type = self._scope.variables.parameter("varargin").type or cell(None)
        return type.items or [type.item] * _MOST_EXTRA

    def _drafted(self, is_oriented: bool) -> Draft:
        scope = self._scope = Scope(self._function, self._seen, self._around, is_oriented)
        statements, definition = Statements(scope, self._comments), self._definition
        own_line = definition.lines[0]
        parameters.seed(scope)
        for _ in range(_MOST_PASSES):
            scope.begin()
            self._comments.restart()
            shared, body = dict(self._shared(statements)), statements.block(scope.body)
            if self._is_done():
                break
        else:
            scope.by_hand.append(Note(own_line, "values that keep changing their kind"))
        nested = (each.header for each in definition.in_file if each.nested)
        if any(definition.header <= at < definition.end for at in nested):
            scope.by_hand.append(Note(own_line, "a nested function, which may share variables"))
        draws = any(each.text == DRAWS for each in scope.left_out)
        if draws and scope.by_hand and not definition.outputs:  # so that its callers go on
            body, scope.by_hand = statements.quoted(scope.body, "Not drawn:"), []
        code = "\n".join(framed(scope, self._comments, body))
        notes = scope.by_hand, scope.guesses, scope.left_out
        return Draft(self._function, self.signature(True), code, shared, *notes, scope.callees)

    def _is_done(self) -> bool:
        """After a pass, say whether another would change nothing.

        Only once the types have settled are the parameters that have none guessed. After that, a
        last try gives types to what the untranslated statements assign.
        """
        scope = self._scope
        parameters.pin(scope)
        parameters.allow_empty(scope)
        if not scope.is_settled or scope.counting != sum(v.counts for v in scope.variables):
            return False
        if parameters.guess_the_rest(scope):
            scope.is_last_try = False
            return False
        was_last, scope.is_last_try = scope.is_last_try, True
        return was_last or not scope.by_hand

    def _shared(self, statements: Statements) -> Iterator[tuple[str, str]]:
        """Yield each global or persistent variable's name, and its first value."""
        scope = self._scope
        declarations = (s for s in tree.statements(scope.body) if isinstance(s, tree.Declare))
        for line, name, first in (
            (s.lines[0], *v) for s in declarations for v in s.variables.items()
        ):
            variable, code = scope.variables.parameter(name), "None"
            try:
                value = statements.expressions.fixed(first) if first else nothing()
                if first or name in self._definition.persistents:
                    scope.widen(variable, value.type)
                if variable.type and name in self._definition.globals:
                    self._around.shared.setdefault(name, variable.type)
                if first or not (variable.type and variable.type.is_one):
                    code = str(converted(value, variable.type or NOTHING))
            except ByHand as error:
                scope.by_hand.append(Note(line, str(error)))
                code += f"  # BY HAND: {error}"
            yield scope.name(variable), code
