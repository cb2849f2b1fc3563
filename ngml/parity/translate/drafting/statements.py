"""Translating statements. One that cannot be translated costs only itself."""

from collections.abc import Callable, Sequence

from ngml.parity.octave.no_graphics import DRAWING
from ngml.parity.source import tree
from ngml.parity.source.printing import printed
from ngml.parity.source.tree import Expression, Statement
from ngml.parity.translate.drafting.assignments import Assignments, copied, may_count_from_zero
from ngml.parity.translate.drafting.comments import Comments, decoded
from ngml.parity.translate.drafting.expressions import Expressions
from ngml.parity.translate.drafting.scope import Note, Scope
from ngml.parity.translate.drafting.variables import is_raise
from ngml.parity.translate.library.sizes import WHICH_WAY
from ngml.parity.translate.library.table import Call, translated
from ngml.parity.translate.values import operators
from ngml.parity.translate.values.code import ByHand, Value, WhichWayError, listed, truth
from ngml.parity.translate.values.conversions import (
    as_condition,
    as_count,
    as_matrix,
    as_numbers,
    converted,
)
from ngml.parity.translate.values.types import (
    CHARACTER,
    COLUMN,
    COUNT,
    CUBE,
    MATRIX,
    ROW,
    SCALAR,
    TRUTH,
    UNKNOWN,
    WHOLE,
    Kind,
    Type,
    fixed_cell,
    item_of,
)

_DISPLAY = DRAWING | set("axis caxis clc colormap contour contourf pause xlim ylim zlim".split())
DRAWS = "drawing"
_ROOM = 88  # for a statement and its comment, before they are indented
_REASONS = {
    RecursionError: "an expression that is too long",
    WhichWayError: "a vector that may be a row or a column",
}


class Statements:
    """Translates the statements of one function into lines. `ending` gives its `return`."""

    def __init__(self, scope: Scope, comments: Comments, ending: Callable[[], str]) -> None:
        self._scope, self._comments, self._ending = scope, comments, ending
        self.expressions = Expressions(scope)
        self.assignments = Assignments(self.expressions)
        self._untils: list[Expression | None] = []

    def block(self, body: Sequence[Statement]) -> list[str]:
        lines: list[str] = []
        for statement in body:
            lines += self._comments.before(statement.at)
            self._scope.line, self._scope.at = statement.lines[0], statement.at
            lines += self._statement(statement)
            if isinstance(statement, tree.Jump) or is_raise(statement):
                break
        return lines

    def _indented(self, body: Sequence[Statement], *more: str) -> list[str]:
        lines = [*self.block(body), *more]
        lines += ["pass"] * all(not line or line.startswith("#") for line in lines)
        return [f"    {line}" * bool(line) for line in lines]

    def _statement(self, statement: Statement) -> list[str]:
        match statement:
            case tree.Choice():
                return self._choice(statement)
            case tree.For() | tree.While():
                self._scope.loops.append(statement.at)
                self._untils.append(statement.test if getattr(statement, "until", False) else None)  # type: ignore[union-attr]
                lines = (
                    self._for(statement)
                    if isinstance(statement, tree.For)
                    else self._while(statement)
                )
                self._scope.loops.pop()
                self._untils.pop()
                return lines
            case tree.Try():
                return self._try(statement)
            case tree.Jump(keyword="continue") if self._untils and (test := self._untils[-1]):
                return [*self._until(test), "continue"]
            case tree.Jump():
                return [
                    statement.keyword
                    if statement.keyword != "return" and self._untils
                    else self._ending()
                ]
            case tree.Declare():
                return []
        source = decoded(self._scope.function.source[statement.at : statement.end])
        lines = self._attempt(
            lambda: self._simple(statement), lambda: self._stand_in(statement, source)
        )
        inside = self._comments.before(statement.end - 1) if len(statement.lines) > 1 else []
        if trailing := self._comments.trailing(statement.end):
            fits = len(lines) == 1 and len(lines[0] + trailing) < _ROOM
            lines = [lines[0] + trailing] if fits else [trailing.strip(), *lines]
        return [*filter(None, inside), *lines]

    def _attempt(
        self, translate: Callable[[], list[str]], instead: Callable[[], list[str]]
    ) -> list[str]:
        """Return a translation with its guesses marked, or else what stands in for it."""
        scope, before = self._scope, len(self._scope.guesses)
        try:
            lines = translate()
            if any(WHICH_WAY in line for line in lines):
                raise WhichWayError
        except (ByHand, RecursionError, WhichWayError) as error:
            if isinstance(error, WhichWayError) and not scope.is_oriented:
                raise
            why = _REASONS.get(type(error), str(error))
            del scope.guesses[before:]
            scope.by_hand.append(Note(scope.line, why))
            return [f"# BY HAND: {why}", *instead()]
        if lines and (guesses := dict.fromkeys(each.text for each in scope.guesses[before:])):
            lines = [f"# GUESS: {'; '.join(guesses)}", *lines]
        return lines

    def _stand_in(self, statement: Statement, source: str) -> list[str]:
        names = []
        for target in tree.targets_of(statement):
            if isinstance(target, tree.Name) and (variable := self._scope.variables.of(target)):
                names.append(self._scope.name(variable))
                if self._scope.is_last_try and not variable.type:
                    self._scope.widen(
                        variable,
                        self._scope.trace.types.get((self._scope.line, variable.name), UNKNOWN),
                    )
        return [f"{', '.join(names)} = " * bool(names) + f"_by_hand({source.rstrip(';,')!r})"]

    def _simple(self, statement: Statement) -> list[str]:
        if not isinstance(statement, tree.Evaluate):
            raise ByHand("code that cannot be read")
        node, scope = statement.value, self._scope
        if self._draws(node):
            scope.left_out.append(Note(scope.line, DRAWS))
            return [
                f"# Not drawn: {' '.join(decoded(printed(node)).split())}",
                *self._no_handles(node),
            ]
        name, _ = tree.as_call(node)
        if isinstance(node, tree.Assign):
            lines = self.assignments.lines(node)
            shown = [
                v
                for t in node.targets
                if isinstance(t, tree.Name) and (v := scope.variables.of(t)) and v.uses
            ]
            return lines + [
                f'print("{v.name} =", {scope.read(v)})' for v in shown if statement.prints
            ]
        if name in ("clear", "clearvars") or printed(node).startswith("error(nargchk("):
            return []
        value = self.expressions.values(node, 0)
        scope.pinned |= value.follows
        is_shown = statement.prints and value.type.kind not in (Kind.SEVERAL, Kind.UNKNOWN)
        return [f"print({value})" if is_shown else str(value)] * bool(value.code)

    def _draws(self, node: Expression) -> bool:
        call = node.value if isinstance(node, tree.Assign) else node
        name, _ = tree.as_call(call)
        is_function = self.expressions.is_function(
            call.base if isinstance(call, tree.Index) else call
        )
        is_octaves = is_function and not self._scope.around.find(name, self._scope.function)
        return is_octaves and name in (DRAWING if call is not node else _DISPLAY)

    def _no_handles(self, node: Expression) -> list[str]:
        """Return the lines that give None for the handles of what is not drawn."""
        targets = node.targets if isinstance(node, tree.Assign) else []
        none = Value("None", Type(Kind.MIXED))
        return [
            line
            for each in targets
            if isinstance(each, tree.Name)
            for line in self.assignments.assigned(each, none)
        ]

    def _header(
        self, keyword: str, node: Expression, test: Callable[[], Value]
    ) -> tuple[list[str], bool | None]:
        """Return the first line of a block, and whether its test is known to hold or to fail."""
        known: list[bool | None] = [None]

        def translate() -> list[str]:
            known[0] = (value := test()).constant
            return [f"{keyword} {value}:"]

        return self._attempt(
            translate, lambda: [f"{keyword} _by_hand({decoded(printed(node))!r}):"]
        ), known[0]

    def _test(self, node: Expression) -> Value:
        """In a condition, `|` and `&` stop early as `||` and `&&` do, if a scalar settles them."""
        return as_condition(self.expressions.fixed(node))

    def _choice(self, choice: tree.Choice) -> list[str]:
        scope, lines, keyword = self._scope, list[str](), "if"
        for branch in choice.branches:
            holds: bool | None = True
            if test := branch.test:
                scope.line, scope.at = scope.function.source.count("\n", 0, test.at) + 1, test.at
                header, holds = self._header(
                    keyword, test, lambda test=test: self._case(choice.subject, test)
                )  # type: ignore[misc]
                holds = holds if scope.seen.is_run or not test else None
            if holds is False:
                lines += self._left_out(branch.body, indent=keyword != "if")
                continue
            if holds:
                lines += (
                    self.block(branch.body)
                    if keyword == "if"
                    else ["else:", *self._indented(branch.body)]
                )
                rest = choice.branches[choice.branches.index(branch) + 1 :] if branch.test else []
                return lines + [
                    line for each in rest for line in self._left_out(each.body, keyword != "if")
                ]
            lines += [*header, *self._indented(branch.body)]
            keyword = "elif"
        return lines

    def _left_out(self, body: Sequence[Statement], indent: bool) -> list[str]:
        """Return a branch for kinds of argument that the translation refuses, as a comment."""
        if not body or is_raise(body[-1]):
            return []
        scope = self._scope
        scope.left_out.append(Note(body[0].lines[0], "for other kinds of argument"))
        lines = self.quoted(body, "Left out, as it is for other kinds of argument:")
        return [f"{'    ' * indent}{line}" for line in lines]

    def quoted(self, body: Sequence[Statement], heading: str) -> list[str]:
        """Return Octave's own code as a comment."""
        self._comments.before(body[-1].end)
        code = decoded(self._scope.function.source[body[0].at : body[-1].end]).splitlines()
        return [f"# {heading}", *(f"#   {line.strip()}" for line in code if line.strip())]

    def _case(self, subject: Expression | None, label: Expression) -> Value:
        if subject is None:
            return self._test(label)
        value = self.expressions.fixed(subject)
        is_list = isinstance(label, tree.Matrix) and label.braces
        labels = [self.expressions.fixed(each) for each in (label.parts() if is_list else [label])]
        if value.type.kind is Kind.TEXT or value.type.is_one:
            if all(each.type.kind is Kind.TEXT or each.type.is_one for each in labels):
                code = (
                    f"{value:|} in ({listed(labels)},)"
                    if is_list
                    else f"{value:|} == {labels[0]:|}"
                )
                return Value(code.replace(",)", ")") if labels[1:] else code, TRUTH, "==")
        found = truth(False)
        for each in labels:
            if each.type.kind is Kind.CELL:
                same = Value(f"{value:|} in {each:|}", TRUTH, "==")
            else:
                same = translated(Call("isequal", 1, lambda f, *_: f), [value, each])
            found = operators.binary("||", found, same)
        return found

    def _while(self, loop: tree.While) -> list[str]:
        if loop.until:
            body = self._indented(loop.body)
            return ["while True:", *body, *(f"    {line}" for line in self._until(loop.test))]
        header, _ = self._header("while", loop.test, lambda: self._test(loop.test))
        return [*header, *self._indented(loop.body)]

    def _until(self, test: Expression) -> list[str]:
        return [*self._header("if", test, lambda: self._test(test))[0], "    break"]

    def _for(self, loop: tree.For) -> list[str]:
        def instead() -> list[str]:
            head = tree.Evaluate(tree.Assign(loop.at, loop.targets, "=", loop.values))
            names, _, code = self._stand_in(head, decoded(printed(loop.values)))[0].partition(
                "_by_hand"
            )
            return [f"for {names.removesuffix(' = ') or '_'} in _by_hand{code}:"]

        return [*self._attempt(lambda: self._for_header(loop), instead), *self._indented(loop.body)]

    def _for_header(self, loop: tree.For) -> list[str]:
        scope = self._scope
        variables = [
            scope.variables.of(each) if isinstance(each, tree.Name) else None
            for each in loop.targets
        ]
        if len(variables) != 1 or not (variable := variables[0]):
            raise ByHand("a loop over a struct, or into a part of a variable")
        from_zero = may_count_from_zero(variable) or not variable.uses
        code, item = self._passes(loop.values, variable.is_subscript, from_zero)
        variable.shift, variable.follows = item.shift, frozenset()
        name, type = (
            scope.name(variable) if variable.uses else "_",
            scope.widen(variable, item.type),
        )
        own = Value(name, item.type)
        fitted = copied(converted(own, type), 1) if variable.depth else str(converted(own, type))
        return [f"for {name} in {code}:", *[f"    {name} = {fitted}"] * (fitted != name)]

    def _passes(self, node: Expression, is_subscript: bool, from_zero: bool) -> tuple[str, Value]:
        """Return what to loop over, and a value that has the type and the shift of each pass."""
        value_of = self.expressions.fixed
        if isinstance(node, tree.Range):
            first, step, limit = self.expressions.bounds(node)
            first = as_count(first) if is_subscript and first.type.element is WHOLE else first
            ends = (
                (first.plus(-1), step, as_count(limit).plus(-1))
                if from_zero and limit.type.element <= WHOLE and first.type.element is COUNT.element
                else None
            )
            if arguments := operators.range_arguments(*(ends or (first, step, limit))):
                return f"range({arguments})", Value("", COUNT, shift=int(bool(ends)))
        values = value_of(node)
        if values.type.kind in (Kind.CELL, Kind.RECORDS) and values.type.shape not in (
            COLUMN,
            MATRIX,
        ):
            item = item_of(values.type) or UNKNOWN
            if values.type.kind is Kind.RECORDS:
                return str(values), Value("", item)
            return f"([_x] for _x in {values})", Value("", fixed_cell([item], SCALAR))
        if values.type.kind is Kind.TEXT:
            return str(values), Value("", CHARACTER)
        values = as_numbers(values)
        if any(map(self._scope.changes_later, values.shares)):
            values = Value(copied(values, 1), values.type)
        shift = int(from_zero and values.shift == 1)
        if values.type.shape in (ROW, SCALAR) or values.type.is_nothing:
            code = (
                str(values.plus(-shift))
                if values.type.shape is ROW
                else f"np.ravel({values.plus(-shift)})"
            )
            return code, Value("", values.type.shaped(SCALAR), shift=shift)
        if values.type.shape is CUBE:
            raise ByHand("a loop over a 3-D array")
        lone = [SCALAR] * (ROW in values.type.maybe or values.type.shape is not MATRIX)
        return f"{as_matrix(values):.}.T", Value("", values.type.shaped(COLUMN, *lone))

    def _try(self, statement: tree.Try) -> list[str]:
        lines, scope = ["try:", *self._indented(statement.body)], self._scope
        if statement.always:
            return [*lines, "finally:", *self._indented(statement.handler)]
        caught = ""
        if (
            statement.error
            and (variable := scope.variables.parameter(f"error {statement.error}")).uses
        ):
            scope.widen(variable, Type(Kind.ERROR))
            caught = f" as {scope.name(variable)}"
        unfinished = ["except NotImplementedError:", "    raise"] * any(
            "_by_hand(" in line for line in lines
        )
        return [
            *lines,
            *unfinished,
            f"except Exception{caught}:",
            *self._indented(statement.handler),
        ]
