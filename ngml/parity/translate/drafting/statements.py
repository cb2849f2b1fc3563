"""Translating statements. One that cannot be translated costs only itself."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

from ngml.parity.octave.no_graphics import DRAWING
from ngml.parity.source import tree
from ngml.parity.source.printing import printed
from ngml.parity.source.tree import Expression, Statement
from ngml.parity.translate.drafting.assignments import Assignments
from ngml.parity.translate.drafting.comments import Comments, decoded, printable
from ngml.parity.translate.drafting.expressions import Expressions
from ngml.parity.translate.drafting.framing import ending, indented
from ngml.parity.translate.drafting.loops import loop_header
from ngml.parity.translate.drafting.scope import Note, Scope
from ngml.parity.translate.drafting.variables import is_raise
from ngml.parity.translate.library.sizes import WHICH_WAY, is_equal
from ngml.parity.translate.values import operators
from ngml.parity.translate.values.code import ByHand, Value, WhichWayError, listed, truth
from ngml.parity.translate.values.conversions import as_condition
from ngml.parity.translate.values.types import TRUTH, UNKNOWN, Kind, Type

DRAWS = "drawing"
_DISPLAY = DRAWING | {"axis", "caxis", "clc", "colormap", "contour", "contourf", "pause"}
_DISPLAY |= {"xlim", "ylim", "zlim"}
_ROOM = 88  # for a statement and its comment, before they are indented
_REASONS = {
    ByHand: "{0}",
    RecursionError: "an expression that is too long",
    WhichWayError: "a vector that may be a row or a column",
}


class Statements:
    """Translates the statements of one function into lines."""

    def __init__(self, scope: Scope, comments: Comments) -> None:
        self._scope, self._comments = scope, comments
        self.expressions = Expressions(scope)
        self._assignments = Assignments(self.expressions)
        self._loops: list[tree.For | tree.While] = []

    def block(self, body: Sequence[Statement]) -> list[str]:
        lines: list[str] = []
        for statement in body:
            lines += self._comments.before(statement.at)
            self._scope.line, self._scope.at = statement.lines[0], statement.at
            lines += self._statement(statement)
            if isinstance(statement, tree.Jump) or is_raise(statement):
                break
        return lines

    def quoted(self, body: Sequence[Statement], heading: str) -> list[str]:
        """Return Octave's own code as a comment."""
        self._comments.before(body[-1].end)
        code = decoded(self._scope.function.source[body[0].at : body[-1].end]).splitlines()
        return [
            f"# {heading}",
            *(f"#   {printable(line).strip()}" for line in code if line.strip()),
        ]

    def _inner(self, body: Sequence[Statement]) -> list[str]:
        return indented(self.block(body))

    def _statement(self, statement: Statement) -> list[str]:
        match statement:
            case tree.Choice():
                return self._choice(statement)
            case tree.For() | tree.While():
                return self._loop(statement)
            case tree.Try():
                return self._try(statement)
            case tree.Jump():
                return self._jump(statement.keyword)
            case tree.Declare():
                return []
        source = decoded(self._scope.function.source[statement.at : statement.end]).rstrip(";,")
        targets = tree.targets_of(statement)
        lines = self._attempt(lambda: self._simple(statement), targets, "{} = {}", source)
        inside = self._comments.before(statement.end - 1) if len(statement.lines) > 1 else []
        if trailing := self._comments.trailing(statement.end):
            fits = len(lines) == 1 and len(lines[0] + trailing) < _ROOM
            lines = [lines[0] + trailing] if fits else [trailing.strip(), *lines]
        return [*filter(None, inside), *lines]

    def _attempt(
        self,
        translate: Callable[[], list[str]],
        targets: Sequence[Expression],
        form: str,
        source: str,
    ) -> list[str]:
        """Return a translation with its guesses marked, or else a line that stands in for it.

        That line has this `form`, with the names of the `targets` and a call that raises.
        """
        scope, before = self._scope, len(self._scope.guesses)
        try:
            lines = translate()
            if any(WHICH_WAY in line for line in lines):
                raise WhichWayError
        except Exception as error:  # even a fault of ours is to cost only this statement
            if isinstance(error, WhichWayError) and not scope.is_oriented:
                raise
            why = _REASONS.get(type(error), "{0!r}, a fault in ngml").format(error)
            del scope.guesses[before:]
            scope.by_hand.append(Note(scope.line, why))
            line = form.format(self._unknown(targets) or "_", f"_by_hand({source!r})")
            return [f"# BY HAND: {why}", line.removeprefix("_ = ")]
        if lines and (guesses := dict.fromkeys(each.text for each in scope.guesses[before:])):
            return [f"# GUESS: {'; '.join(guesses)}", *lines]
        return lines

    def _unknown(self, targets: Sequence[Expression]) -> str:
        """Return the names that an untranslated statement sets, and give them the types seen."""
        scope = self._scope
        named = (scope.variables.of(each) for each in targets if isinstance(each, tree.Name))
        variables = list(filter(None, named))
        for each in variables:
            if scope.is_last_try and not each.type:
                scope.widen(each, scope.trace.types.get((scope.line, each.name), UNKNOWN))
        return ", ".join(map(scope.name, variables))

    def _simple(self, statement: Statement) -> list[str]:
        if not isinstance(statement, tree.Evaluate):
            raise ByHand("code that cannot be read")
        node, scope = statement.value, self._scope
        targets = node.targets if isinstance(node, tree.Assign) else []
        names = [each for each in targets if isinstance(each, tree.Name)]
        if self._draws(node):
            scope.left_out.append(Note(scope.line, DRAWS))
            handles = (
                self._assignments.assigned(n, Value("None", Type(Kind.MIXED))) for n in names
            )
            return [f"# Not drawn: {printable(decoded(printed(node)))}", *chain(*handles)]
        if isinstance(node, tree.Assign):
            lines = self._assignments.lines(node)
            shown = [each for each in map(scope.assigned, names) if each.uses and statement.prints]
            return lines + [f'print("{each.name} =", {scope.read(each)})' for each in shown]
        name, args = tree.as_call(node)
        if name in ("clear", "clearvars") or (
            name == "error" and args and tree.as_call(args[0])[0] == "nargchk"
        ):
            return []
        value = self.expressions.values(node, 0)
        scope.pinned |= value.follows
        is_shown = statement.prints and value.type.kind not in (Kind.SEVERAL, Kind.UNKNOWN)
        return [f"print({value})" if is_shown else str(value)] if value.code else []

    def _draws(self, node: Expression) -> bool:
        call = node.value if isinstance(node, tree.Assign) else node
        name, _ = tree.as_call(call)
        is_function = self._scope.is_function(call.base if isinstance(call, tree.Index) else call)
        return (
            is_function
            and name in (_DISPLAY if call is node else DRAWING)
            and not self._scope.callee(name)
        )

    def _header(
        self, keyword: str, test: Expression, subject: Expression | None = None
    ) -> tuple[list[str], bool | None]:
        """Return the first line of a block, and whether its test is known to hold or to fail."""
        value = Value("", TRUTH)

        def translate() -> list[str]:
            nonlocal value
            value = (
                self._case(subject, test) if subject else as_condition(self.expressions.fixed(test))
            )
            return [f"{keyword} {value}:"]

        lines = self._attempt(translate, [], keyword + " {1}:", decoded(printed(test)))
        return lines, value.constant

    def _choice(self, choice: tree.Choice) -> list[str]:
        """A branch that the arguments' types rule out is left out, if a run showed those types."""
        scope, lines, keyword, is_over = self._scope, list[str](), "if", False
        for branch in choice.branches:
            header, holds = list[str](), None if branch.test else True
            if branch.test and not is_over:
                scope.at = branch.test.at
                scope.line = scope.function.source.count("\n", 0, scope.at) + 1
                header, holds = self._header(keyword, branch.test, choice.subject)
                holds = holds if scope.seen.is_run else None
            if is_over or holds is False:
                left_out = self._left_out(branch.body)
                lines += left_out if keyword == "if" else [f"    {line}" for line in left_out]
            elif holds:
                is_over = True
                lines += (
                    self.block(branch.body)
                    if keyword == "if"
                    else ["else:", *self._inner(branch.body)]
                )
            else:
                lines += [*header, *self._inner(branch.body)]
                keyword = "elif"
        return lines

    def _left_out(self, body: Sequence[Statement]) -> list[str]:
        if not body or is_raise(body[-1]):
            return []
        why = "it cannot run for such arguments"
        self._scope.left_out.append(Note(body[0].lines[0], why))
        return self.quoted(body, f"Left out, as {why}:")

    def _case(self, subject: Expression, label: Expression) -> Value:
        is_list = isinstance(label, tree.Matrix) and label.braces
        value, *labels = map(
            self.expressions.fixed, [subject, *(label.parts() if is_list else [label])]
        )
        if labels[1:] and all(v.type.kind is Kind.TEXT or v.type.is_one for v in (value, *labels)):
            return Value(f"{value:|} in ({listed(labels)})", TRUTH, "==")
        found = truth(False)
        for each in labels:
            among = Value(f"{value:|} in {each:|}", TRUTH, "==")
            same = among if each.type.kind is Kind.CELL else is_equal(value, each)
            found = operators.binary("||", found, same)
        return found

    def _loop(self, loop: tree.For | tree.While) -> list[str]:
        self._scope.loops.append(loop.at)
        self._loops.append(loop)
        if isinstance(loop, tree.For):
            translate, source = partial(loop_header, self.expressions, loop), printed(loop.values)
            header = self._attempt(translate, loop.targets, "for {} in {}:", decoded(source))
        else:
            header = ["while True:"] if loop.until else self._header("while", loop.test)[0]
        lines = [*header, *indented([*self.block(loop.body), *self._until()])]
        self._scope.loops.pop()
        self._loops.pop()
        return lines

    def _until(self) -> list[str]:
        """Return the test that ends a pass of the innermost loop, if that is a `do`."""
        loop = self._loops[-1]
        is_do = isinstance(loop, tree.While) and loop.until
        return [*self._header("if", *loop.expressions())[0], "    break"] if is_do else []

    def _jump(self, keyword: str) -> list[str]:
        if keyword == "return" or not self._loops:
            return [ending(self._scope)]
        return [*self._until(), keyword] if keyword == "continue" else [keyword]

    def _try(self, statement: tree.Try) -> list[str]:
        lines, scope = ["try:", *self._inner(statement.body)], self._scope
        if statement.always:
            return [*lines, "finally:", *self._inner(statement.handler)]
        caught = ""
        if (
            statement.error
            and (error := scope.variables.parameter(f"error {statement.error}")).uses
        ):
            scope.widen(error, Type(Kind.ERROR))
            caught = f" as {scope.name(error)}"
        if any("_by_hand(" in line for line in lines):
            lines += ["except NotImplementedError:", "    raise"]
        return [*lines, f"except Exception{caught}:", *self._inner(statement.handler)]
