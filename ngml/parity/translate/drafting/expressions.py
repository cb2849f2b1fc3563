"""Translating an expression."""

from collections.abc import Sequence
from dataclasses import replace

from ngml.parity.source import tree
from ngml.parity.source.printing import printed
from ngml.parity.source.tree import Expression
from ngml.parity.translate.drafting import arguments
from ngml.parity.translate.drafting.calls import call_function, call_handle
from ngml.parity.translate.drafting.comments import decoded
from ngml.parity.translate.drafting.evidence import Target
from ngml.parity.translate.drafting.lambdas import anonymous
from ngml.parity.translate.drafting.rewriting import EXPECT
from ngml.parity.translate.drafting.scope import Scope
from ngml.parity.translate.library.making import FILLED
from ngml.parity.translate.library.sizes import Size
from ngml.parity.translate.library.table import BUILT_IN, Call, translated
from ngml.parity.translate.values import joining, operators, subscripts
from ngml.parity.translate.values.code import ByHand, Value, Variable, listed, number, single, text
from ngml.parity.translate.values.conversions import as_kind, as_numbers, as_text, checked
from ngml.parity.translate.values.subscripts import Subscript
from ngml.parity.translate.values.types import (
    COLUMN,
    COUNT,
    CUBE,
    FUNCTION,
    MATRIX,
    SCALAR,
    TEXT,
    UNKNOWN,
    Kind,
    Type,
    array,
    cell,
    item_of,
    join_all,
    several,
)

_APPLYING = {"arrayfun", "cellfun", "bsxfun", "feval"}
_ABOUT_COMPLEX = {"isreal", "iscomplex", "real", "imag", "complex", "conj", "angle"}


class Expressions:
    """Translates the expressions of one function."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._ends: list[tuple[Value, int, int]] = []
        self._bound: dict[Variable, Value] = {}
        self._flowing: set[str] = set()

    def value(self, node: Expression) -> Value:
        """Return the one value of an expression."""
        value = single(self.values(node, 1))
        if isinstance(value.made_of, Size):
            self.scope.pinned |= value.follows
        return value

    def fixed(self, node: Expression) -> Value:
        """Return the value of an expression on whose shape the code relies."""
        value = self.value(node)
        self.scope.pinned |= value.follows
        return replace(value, follows=frozenset()).made(value.made_of) if value.follows else value

    def values(self, node: Expression, outputs: int) -> Value:
        """Return an expression that is asked for so many outputs. It may give more."""
        outer, self._flowing = self._flowing, set()
        follows = frozenset[str]()
        try:
            value = self._translated(node, outputs)
            follows = value.follows
            return value
        finally:  # a shape that is not handed on has been relied on
            self.scope.pinned |= self._flowing - follows
            self._flowing = outer | follows

    def subscripts(self, base: Value, nodes: Sequence[Expression]) -> list[Subscript]:
        found = []
        for place, node in enumerate(nodes):
            self._ends.append((base, place, len(nodes)))
            try:
                found.append(self._subscript(node))
            finally:
                self._ends.pop()
        return found

    def key(self, node: tree.Field) -> Value:
        return text(node.name) if isinstance(node.name, str) else as_text(self.fixed(node.name))

    def _translated(self, node: Expression, outputs: int) -> Value:
        match node:
            case tree.Number():
                return number(node.value * 1j if node.imaginary else node.value)
            case tree.String():
                return text(decoded(node.value))
            case tree.Name():
                variable = self.scope.variables.of(node)
                if variable is None:
                    return self._call(node.name, [], outputs)
                return self._bound.get(variable) or self.scope.read(variable)
            case tree.Marker(sign="end") if self._ends:
                return subscripts.end_of(*self._ends[-1])
            case tree.Unary(operator="'" | ".'"):
                return operators.transposed(self.value(node.operand), node.operator == "'")
            case tree.Unary(operator="+" | "-" | "!"):
                return operators.unary(node.operator, self._number(node.operand))
            case tree.Binary():
                return arguments.compared_count(self.scope, node) or self._binary(node)
            case tree.Range():
                return operators.colon(*self.bounds(node))
            case tree.Matrix():
                rows = [[self.value(each) for each in row] for row in node.rows]
                return joining.cell_array(rows) if node.braces else joining.matrix(rows)
            case tree.Table():
                return joining.matrix([list(map(number, row)) for row in node.rows])
            case tree.Index() if name := self._function_name(node.base):
                return self._call(name, node.arguments, outputs)
            case tree.Index():
                return self._index(node, outputs)
            case tree.Field():
                name = self._function_name(node)
                return self._call(name, [], outputs) if name else self._field(node)
            case tree.FunctionHandle():
                return self._handle(node)
            case tree.Lambda():
                return anonymous(self.scope, node, self.values, self._bound)
            case tree.Assign() | tree.Unary():
                raise ByHand("an assignment within an expression")
        raise ByHand("code that cannot be read")

    def _number(self, node: Expression) -> Value:
        value = self.value(node)
        if value.spreads:
            raise ByHand("a list as an operand")
        if value.type.kind is Kind.UNKNOWN:
            self.scope.guess(f"{printed(node)} is a scalar")
        return value

    def _binary(self, node: tree.Binary) -> Value:
        left = self._number(node.left)
        if node.operator in ("&&", "||") and left.constant == (node.operator == "||"):
            return left  # the rest is for other kinds of value
        return operators.binary(node.operator, left, self._number(node.right))

    def bounds(self, node: tree.Range) -> tuple[Value, Value | None, Value]:
        """Return a range's first value, step and limit. An array gives its first element."""

        def bound(part: Expression) -> Value:
            value = as_numbers(self.fixed(part))
            if isinstance(value.made_of, Size):
                return value.made_of.dimensions()[0]
            return (
                value
                if value.type.shape is SCALAR
                else subscripts.picked(value, [subscripts.FIRST])
            )

        return bound(node.first), bound(node.step) if node.step else None, bound(node.limit)

    def _subscript(self, node: Expression) -> Subscript:
        if node in (tree.Marker(0, ":"), tree.String(0, ":")):
            return subscripts.ALL
        has_end = any(each == tree.Marker(0, "end") for each in tree.walk(node))
        end = subscripts.end_of(*self._ends[-1]) if has_end else None
        if isinstance(node, tree.Range):
            return subscripts.span(*self.bounds(node), end)
        if (value := self.fixed(node)).spreads:
            raise ByHand("a list of subscripts")
        return subscripts.subscript(value, end)

    def _index(self, node: tree.Index, outputs: int) -> Value:
        base = self.fixed(node.base)
        if node.braces:
            base = as_kind(base, Kind.CELL)
            found = subscripts.content(base, self.subscripts(base, node.arguments))
            if found.spreads and outputs > 1:
                items = found.type.items or (item_of(found.type) or UNKNOWN,) * outputs
                return found.view(f"{found:.}[:{outputs}]", several(*items[:outputs]))
            return found
        if base.type.kind is Kind.FUNCTION:
            return call_handle(
                self.scope, base, [self.fixed(each) for each in node.arguments], outputs
            )
        if base.type.kind is Kind.MAP and len(node.arguments) == 1:
            return base.view(
                f"{base:.}[{self.fixed(node.arguments[0])}]", base.type.item or UNKNOWN
            )
        if base.type.kind is Kind.UNKNOWN:
            base = checked(base, array({1: COLUMN, 2: MATRIX}.get(len(node.arguments), CUBE)))
            self.scope.guess(f"{printed(node.base)} is a {base.type.shape}")
        part = subscripts.picked(base, self.subscripts(base, node.arguments))
        return replace(part, reads=base.reads)

    def _field(self, node: tree.Field) -> Value:
        base, key = self.fixed(node.base), self.key(node)
        if base.type.kind is Kind.ERROR and key.constant == "message":
            return Value(f"str({base})", TEXT)
        if base.type.kind is Kind.MAP and key.constant == "Count":
            return Value(f"len({base})", COUNT)
        is_many = base.type.kind is Kind.RECORDS
        holder = base.type.item or UNKNOWN if is_many else (base := as_kind(base, Kind.STRUCT)).type
        type = holder.field(key.constant) if key.constant else join_all(t for _, t in holder.fields)
        if is_many:
            return replace(base.view(f"[_x[{key}] for _x in {base}]", cell(type)), spreads=True)
        if not key.constant and len({(t.kind, t.shape) for _, t in holder.fields}) > 1:
            type = UNKNOWN
        return base.view(f"{base:.}[{key}]", type or UNKNOWN)

    def _function_name(self, node: Expression) -> str:
        """Return the name of a function, which may be in a package. For a value, return ""."""
        if isinstance(node, tree.Field) and isinstance(node.name, str):
            name = (
                printed(node)
                if self._function_name(node.base) or self.scope.is_function(node.base)
                else ""
            )
            return name * bool(name in BUILT_IN or self.scope.callee(name))
        return node.name if isinstance(node, tree.Name) and self.scope.is_function(node) else ""

    def _call(self, name: str, nodes: Sequence[Expression], outputs: int) -> Value:
        is_own = self.scope.callee(name)
        if not is_own and name not in (*arguments.NAMES, EXPECT) and name not in BUILT_IN:
            raise ByHand(f"{name}, for which there is no translation")
        if (
            name in _APPLYING
            and not is_own
            and nodes
            and isinstance(nodes[0], tree.Lambda | tree.FunctionHandle | tree.String)
        ):
            inline = Value("", FUNCTION).made(nodes[0])  # it is written out where it is applied
            return self._apply_named(name, [inline, *map(self.value, nodes[1:])], outputs)
        if name in FILLED and not is_own and len(nodes) == 1:  # zeros(size(x)) suits any shape of x
            return self._apply_named(name, [single(self.values(nodes[0], 1))], outputs)
        return self._apply_named(name, [self.value(each) for each in nodes], outputs)

    def _apply_named(self, name: str, args: Sequence[Value], outputs: int) -> Value:
        scope = self.scope
        if function := scope.callee(name):
            return call_function(scope, function, args, outputs)
        if name == EXPECT:
            return Value(f"_expect({listed(args)})", several())
        if name in arguments.NAMES:
            return arguments.about_the_call(scope, name, args)
        if name not in BUILT_IN:
            raise ByHand(f"{name}, for which there is no translation")
        is_complex = not _ABOUT_COMPLEX.isdisjoint(scope.names)
        value = translated(Call(name, outputs, self._apply, is_complex, scope.may_be_empty), args)
        if "_as(" in value.code and any(each.type.kind is Kind.UNKNOWN for each in args):
            scope.guess(f"the kind of what {name} is given")
        return value

    def _apply(self, function: Value, args: Sequence[Value], outputs: int) -> Value:
        node = function.made_of
        if not isinstance(node, Expression):
            return call_handle(self.scope, as_kind(function, Kind.FUNCTION), args, outputs)
        if isinstance(node, tree.FunctionHandle | tree.String):
            name = node.name if isinstance(node, tree.FunctionHandle) else node.value
            return self._apply_named(name, args, outputs)
        assert isinstance(node, tree.Lambda)
        if len(node.inputs) != len(args) or "varargin" in node.inputs:
            raise ByHand("a function that takes other arguments than it is given")
        depth = sum(each.code.startswith("_x") for each in self._bound.values())
        if depth and any(each.code.startswith("_x") for each in args):
            raise ByHand("one arrayfun or cellfun within another")
        parameters = [self.scope.variables.parameter(name, node) for name in node.inputs]
        outer, self._bound = self._bound, self._bound | dict(zip(parameters, args, strict=True))
        try:
            return self.values(node.value, outputs)
        finally:
            self._bound = outer

    def _handle(self, node: tree.FunctionHandle) -> Value:
        type = FUNCTION._replace(target=frozenset([Target(printed(node))]))
        if function := self.scope.callee(node.name):
            self.scope.callees.add(function)
            return Value(self.scope.around.name_of(function), type)
        any_shape = Value("x", Type(), follows=frozenset("x"))
        if not (value := self._apply_named(node.name, [any_shape], 1)).follows:
            raise ByHand(f"a handle to {node.name}")
        return Value(f"lambda x: {value}", type, "if")
