"""Assigning to a part of a variable, at any depth: `a(i) = …`, `c{k}.name(end + 1) = …`."""

from collections.abc import Callable, Sequence

from ngml.parity.source import tree
from ngml.parity.source.printing import printed
from ngml.parity.source.tree import Expression
from ngml.parity.translate.drafting.copying import unshared
from ngml.parity.translate.drafting.expressions import Expressions
from ngml.parity.translate.drafting.scope import Scope
from ngml.parity.translate.values import storing, subscripts
from ngml.parity.translate.values.code import ByHand, Value, Variable
from ngml.parity.translate.values.conversions import as_kind, converted
from ngml.parity.translate.values.joining import nothing
from ngml.parity.translate.values.subscripts import Subscript
from ngml.parity.translate.values.types import (
    BOOL,
    COLUMN,
    EMPTY,
    FLAT,
    MATRIX,
    NOTHING,
    ROW,
    SCALAR,
    Kind,
    Type,
    item_of,
    struct,
)

Place = tuple[Value, list[str]]
"""What is to be changed, and the lines that make it if it is not yet there."""

_ROUNDS = 3  # the subscripts depend on an array's shape, and its shape on them


class Part:
    """The left side of one such assignment."""

    def __init__(self, expressions: Expressions, target: tree.Index | tree.Field) -> None:
        self._expressions, self._scope, self._target = expressions, expressions.scope, target
        root: Expression = target
        self._depth = 0
        while isinstance(root, tree.Index | tree.Field):
            root, self._depth = root.base, self._depth + 1
        self._variable = self._scope.assigned(root)

    def assigned(self, value: Value) -> list[str]:
        """Return the lines that give it a value."""
        target, held = self._target, self._variable.type
        if isinstance(target, tree.Field):
            key = self._expressions.key(target)
            base, lines = self._place(target.base, struct({key.constant or "": value.type}))
            type = base.type.field(key.constant or "")
            return [*lines, f"{base:.}[{key}] = {self._stored(value, type)}"]
        if self._depth == 1 and held and held.kind is Kind.MAP:
            base, _ = self._place(target.base, Type(Kind.MAP, item=value.type))
            key = self._expressions.fixed(target.arguments[0])
            return [f"{base:.}[{key}] = {self._stored(value, base.type.item)}"]
        if target.braces:
            return self._item(target, Kind.CELL, value)
        if value.type.kind is Kind.STRUCT:
            return self._item(target, Kind.RECORDS, value)
        if value.type[:2] == (Kind.CELL, SCALAR):
            return self._item(target, Kind.CELL, subscripts.content(value, [subscripts.FIRST]))
        is_led = self._is_led_by_data(target)

        def store(base: Value, where: Sequence[Subscript]) -> storing.Change:
            return storing.stored(base, where, value, is_led or self._grows(base))

        return self._changed(target, self._place(target.base, None), store)

    def deleted(self) -> list[str]:
        """Return the lines that delete it."""
        assert isinstance(self._target, tree.Index)
        place = self._expressions.fixed(self._target.base), list[str]()
        return self._changed(self._target, place, storing.deleted)

    def _changed(
        self,
        target: tree.Index,
        place: Place,
        edit: Callable[[Value, Sequence[Subscript]], storing.Change],
    ) -> list[str]:
        for _ in range(_ROUNDS):
            base = place[0]
            change = edit(base, self._expressions.subscripts(base, target.arguments))
            place = self._place(target.base, change.type)
            if place[0].type == base.type:
                break
        is_new_value = change.code.startswith(f"{base} = ") and " = _put(" not in change.code
        if self._depth > 1 or not is_new_value:
            self._note_change()
        return [*place[1], change.code]

    def _item(self, target: tree.Index, kind: Kind, value: Value) -> list[str]:
        base, lines, where = self._list(target, kind, value.type)
        item = self._stored(value, item_of(base.type))
        if where.appends:
            return [*lines, f"{base:.}.append({item})"]
        if base.type.shape is not MATRIX and self._grows(base):
            return [*lines, f"_put_item({base}, {where.code}, {item})"]
        return [*lines, f"{base:.}[{where.code}] = {item}"]

    def _stored(self, value: Value, type: Type | None) -> str:
        self._note_change()
        if value.shares:
            self._scope.aliased.add(self._variable)
        further = max(self._variable.depth - self._depth, 0)
        return unshared(self._scope, converted(value, type or value.type), further)

    def _note_change(self) -> None:
        self._scope.is_settled &= self._depth <= self._variable.depth
        self._variable.depth = max(self._variable.depth, self._depth)

    def _grows(self, base: Value) -> bool:
        """Whether a subscript may lie past the end: it starts small, or a run showed that."""
        starts_small = base.type.shape in (EMPTY, SCALAR) or EMPTY in base.type.maybe
        starts_small |= self._variable.starts_as_scalar
        return (
            bool(starts_small or base.type.items) or self._variable.name in self._scope.trace.grown
        )

    def _is_led_by_data(self, target: tree.Index) -> bool:
        """Whether an argument's values say where to assign in a vector that is made here."""
        names = (each for each in tree.walk(*target.arguments) if isinstance(each, tree.Name))
        variables = filter(None, map(self._scope.variables.of, names))
        given = [each.type for each in variables if each.is_parameter and each.type]
        is_data = any(each.shape in FLAT and each.element is not BOOL for each in given)
        return is_data and len(target.arguments) == 1 and not self._variable.is_parameter

    def _place(self, node: Expression, type: Type | None) -> Place:
        """Return a place, now that it is to hold this type as well."""
        if isinstance(node, tree.Name):
            return self._whole(node, type)
        if isinstance(node, tree.Field):
            return self._field(node, type)
        is_record = type is not None and type.kind is Kind.STRUCT
        if not isinstance(node, tree.Index) or not (node.braces or is_record):
            raise ByHand("assigning to a part of a part")
        holder, lines, where = self._list(node, Kind.CELL if node.braces else Kind.RECORDS, type)
        item = item_of(holder.type) or NOTHING
        if where.appends:
            lines.append(f"{holder:.}.append({converted(nothing(), item)})")
            return Value(f"{holder:.}[-1]", item), lines
        if not node.braces and self._grows(holder) and not where.code.startswith("-"):
            lines.append(f"{holder:.}.extend({{}} for _ in range(len({holder}), {where.code} + 1))")
        return Value(f"{holder:.}[{where.code}]", item), lines

    def _whole(self, node: tree.Name, type: Type | None) -> Place:
        scope, variable = self._scope, self._variable
        is_new = scope.variables.is_first_set_by(node)
        starts_empty = is_new or variable.may_be_unset
        if starts_empty and not (type or variable.type):
            return Value(scope.name(variable), NOTHING), []
        if not starts_empty:
            scope.read(variable)  # its type must be known first
        elif type and type.kind is not Kind.STRUCT:
            type = type._replace(maybe=type.maybe | {EMPTY})
        if type:
            scope.widen(variable, type)
        return scope.read(variable), [first_value(scope, variable)] * is_new

    def _field(self, node: tree.Field, type: Type | None) -> Place:
        key = self._expressions.key(node)
        name = key.constant or ""
        holder, lines = self._place(node.base, struct({}))
        if not holder.type.field(name):
            self._scope.created.add(printed(node))
        if type:
            holder, lines = self._place(node.base, struct({name: type}))
        part = Value(f"{holder:.}[{key}]", as_kind(holder, Kind.STRUCT).type.field(name) or NOTHING)
        if printed(node) in self._scope.created:
            lines.append(f"{holder:.}.setdefault({key}, {converted(nothing(), part.type)})")
        return part, lines

    def _list(
        self, node: tree.Index, kind: Kind, item: Type | None
    ) -> tuple[Value, list[str], Subscript]:
        """Return a cell array or struct array that is to hold an item, and the item's place."""
        type, held = Type(kind, EMPTY, item=item), self._variable.type
        if not (isinstance(node.base, tree.Name) and held and held.shape not in (EMPTY, SCALAR)):
            way = COLUMN if node.arguments[1:] == [tree.Number(0, 1)] else ROW
            type = type._replace(shape=way, maybe=frozenset([EMPTY]))
        base, lines = self._place(node.base, type)
        where = subscripts.only(base.type, self._expressions.subscripts(base, node.arguments))
        if not where.is_one:
            raise ByHand(f"assigning to several items of a {kind}")
        return base, lines, where


def first_value(scope: Scope, variable: Variable) -> str:
    """Return the line that makes a variable whose parts are then assigned."""
    return f"{scope.name(variable)} = {converted(nothing(), scope.type_of(variable) or NOTHING)}"
