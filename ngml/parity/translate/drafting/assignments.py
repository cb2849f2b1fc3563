"""Translating an assignment. Octave's copies its value, where Python's shares it."""

from collections.abc import Sequence
from dataclasses import replace

from ngml.parity.source import tree
from ngml.parity.source.printing import printed
from ngml.parity.source.tree import Expression
from ngml.parity.translate.drafting.expressions import Expressions
from ngml.parity.translate.values import storing, subscripts
from ngml.parity.translate.values.code import ByHand, Value, Variable
from ngml.parity.translate.values.conversions import as_integers, as_kind, checked, converted
from ngml.parity.translate.values.joining import nothing
from ngml.parity.translate.values.types import (
    COLUMN,
    EMPTY,
    FLAT,
    INT,
    MATRIX,
    NOTHING,
    ROW,
    SCALAR,
    Kind,
    Type,
    item_of,
    struct,
)

_RANDOM = {"rand", "randn", "randi", "randperm", "feval", "fgetl", "fopen"}
_EMPTIES = tree.Matrix(0, []), tree.String(0, "")


class Assignments:
    """Translates the assignments of one function, each to a few lines."""

    def __init__(self, expressions: Expressions) -> None:
        self._expressions, self._scope = expressions, expressions.scope

    def lines(self, node: tree.Assign) -> list[str]:
        if len(node.targets) > 1:
            return self._unpacked(
                node.targets, self._expressions.values(node.value, len(node.targets))
            )
        (target,) = node.targets
        if isinstance(target, tree.Index) and not target.braces and node.value in _EMPTIES:
            return self._deletion(target)
        if self._is_unused(target):
            return (
                [] if self._is_pure(node.value) else [str(self._expressions.values(node.value, 0))]
            )
        self._scope.may_be_empty = tree.variable_of(target) in self._scope.tested
        value = self._expressions.value(node.value)
        if value.spreads:
            raise ByHand("assigning a list")
        name, _ = tree.as_call(node.value)
        is_call = isinstance(node.value, tree.Index) and self._expressions.is_function(
            node.value.base
        )
        return self.assigned(
            target, value, keeps_shift=is_call and name not in ("size", "numel", "length")
        )

    def assigned(self, target: Expression, value: Value, keeps_shift: bool = False) -> list[str]:
        """Return the lines that give a value to a variable, or to a part of one."""
        if not isinstance(target, tree.Name):
            self._scope.pinned |= value.follows
            return self._part(target, value)
        scope, variable = self._scope, self._variable(target)
        value = self._as_seen(value, variable)
        self._follow(variable, value)
        variable.shift = int(keeps_shift and value.shift == 1 and may_count_from_zero(variable))
        value = self._fitted(
            value.plus(-1) if variable.shift else value, scope.widen(variable, value.type)
        )
        name = scope.name(variable)
        if value.shares - {variable} or variable.is_parameter:
            scope.aliased |= {variable} if value.shares else set()
        if value.type.kind is Kind.FUNCTION and value.code.startswith("lambda"):
            parameters, _, body = value.code.removeprefix("lambda").partition(": ")
            return [f"def {name}({parameters.strip()}):", f"    return {body}"]
        if value.code == name and value.shift and value.type.is_one:
            return [f"{name} {'+' if value.shift > 0 else '-'}= {abs(value.shift)}"]
        code = self._own(value, variable.depth, variable)
        return [f"{name} = {code}" + "  # from 0" * variable.shift] * (code != name)

    def first_value(self, variable: Variable) -> str:
        """Return the line that makes a variable whose parts are then assigned."""
        return f"{self._scope.name(variable)} = {converted(nothing(), self._scope.type_of(variable) or NOTHING)}"

    def _variable(self, name: tree.Name) -> Variable:
        if variable := self._scope.variables.of(name):
            return variable
        raise ByHand("code that is never reached")

    def _as_seen(self, value: Value, variable: Variable) -> Value:
        """Add what a run showed: an unknown value's type, or that a matrix was at times narrower."""
        scope, type = self._scope, value.type
        is_array = (
            type.kind is Kind.NUMBER and type.shape in (*FLAT, MATRIX) and scope.seen.is_quick
        )
        if not (is_array or type.kind is Kind.UNKNOWN):
            return value
        seen = scope.trace.types.get((scope.line, variable.name))
        if seen and not is_array:
            return checked(value, seen)
        shapes = {seen.shape, *seen.maybe} if seen and seen.kind is Kind.NUMBER else set()
        shapes &= {SCALAR, ROW, COLUMN} if type.shape is MATRIX else {SCALAR}
        return replace(value, type=type._replace(maybe=type.maybe | shapes)) if shapes else value

    def _is_unused(self, target: Expression) -> bool:
        variable = self._scope.variables.of(target) if isinstance(target, tree.Name) else None
        return isinstance(target, tree.Marker) or bool(
            variable and not (variable.uses or variable.is_shared)
        )

    def _is_pure(self, node: Expression) -> bool:
        scope = self._scope
        for name in (each for each in tree.walk(node) if isinstance(each, tree.Name)):
            variable = scope.variables.of(name)
            if variable and variable.type and variable.type.kind is Kind.FUNCTION:
                return False
            if not variable and (
                name.name in _RANDOM or scope.around.find(name.name, scope.function)
            ):
                return False
        return True

    def _follow(self, variable: Variable, value: Value) -> None:
        """A variable follows parameters only if all its values follow the same ones."""
        before = value.follows if variable.follows is None else variable.follows
        variable.follows = before | value.follows
        if (
            before != value.follows
            or variable.changes
            or variable.is_shared
            or variable.counts
            or (variable.definitions > 1 and self._scope.loops)
        ):
            self._scope.pinned |= variable.follows

    def _fitted(self, value: Value, type: Type) -> Value:
        if type[:3:2] == (Kind.NUMBER, INT) and value.type.kind is Kind.NUMBER:
            value = as_integers(value) if value.type.element > INT else value
        if value.type.shape is not type.shape:
            self._scope.pinned |= value.follows
        return converted(value, type)

    def _own(self, value: Value, depth: int, holder: Variable) -> str:
        """Return a value, or a copy of it if it or its source will be changed so deep in place."""
        sources = [each for each in value.shares if each is not holder]
        depths = [each.depth for each in sources if self._scope.changes_later(each)]
        depth = max([depth * bool(sources), *depths])
        is_wrapped = not value.code.isidentifier()  # as in [x], where x lies a level down
        return copied(value, depth + is_wrapped) if depth else str(value)

    def _unpacked(self, targets: Sequence[Expression], value: Value) -> list[str]:
        if len(value.type.items) < len(targets) or value.type.kind is not Kind.SEVERAL:
            raise ByHand("more outputs than there are")
        names, after = [], []
        shifts = value.shifts or (0,) * len(targets)
        if len(used := [k for k, each in enumerate(targets) if not self._is_unused(each)]) == 1:
            part = value.view(f"{value:.}[{used[0]}]", value.type.items[used[0]])
            return self.assigned(targets[used[0]], part.plus(shifts[used[0]]), keeps_shift=True)
        for k, (target, type, shift) in enumerate(
            zip(targets, value.type.items, shifts, strict=False), 1
        ):
            if self._is_unused(target):
                names.append("_")
                continue
            names.append(
                self._scope.name(self._variable(target))
                if isinstance(target, tree.Name)
                else f"_{k}"
            )
            part = Value(names[-1], type, shift=shift, shares=value.shares)
            after += self.assigned(target, part, keeps_shift=True)
        names += ["_"] * (len(value.type.items) - len(targets))
        is_bare = (
            value.code[0] + value.code[-1] == "()"
            and value.code.startswith("(")
            and value.code.count("(") == 1
        )
        return [
            f"{', '.join(names)} = {value.code[1:-1].rstrip(',') if is_bare else value}",
            *after,
        ]

    def _part(self, target: Expression, value: Value) -> list[str]:
        assert isinstance(target, tree.Index | tree.Field)
        root, depth = _root(target)
        variable = self._variable(root)
        is_record = (
            isinstance(target, tree.Index) and value.type.kind is Kind.STRUCT and not target.braces
        )
        if isinstance(target, tree.Field):
            key = self._expressions.key(target)
            base, lines = self._place(target.base, struct({key.constant or "": value.type}))
            type = base.type.field(key.constant or "") or value.type
            lines.append(f"{base:.}[{key}] = {self._stored(value, type, variable, depth)}")
        elif self._is_map(target.base):
            base, lines = self._place(target.base, Type(Kind.MAP, item=value.type))
            key = self._expressions.fixed(target.arguments[0])
            return [
                f"{base:.}[{key}] = {self._stored(value, base.type.item or value.type, variable, depth)}"
            ]
        elif target.braces or is_record or value.type.kind is Kind.CELL:
            if value.type.kind is Kind.CELL and not target.braces:
                value = (
                    subscripts.content(value, [subscripts.Subscript("0", SCALAR, constant=0)])
                    if value.type.shape is SCALAR
                    else as_kind(value, Kind.STRUCT)
                )
            kind = Kind.RECORDS if is_record else Kind.CELL
            base, lines = self._place(target.base, Type(kind, EMPTY, item=value.type), target)
            where = self._one(base, target)
            item = self._stored(value, item_of(base.type) or value.type, variable, depth)
            if where.appends:
                lines.append(f"{base:.}.append({item})")
            elif base.type.shape is not MATRIX and self._grows(base, variable):
                lines.append(f"_put_item({base}, {where.code}, {item})")
            else:
                lines.append(f"{base:.}[{where.code}] = {item}")
        else:
            return self._elements(target, value, variable, depth)
        self._changes(variable, depth)
        return lines

    def _elements(
        self, target: tree.Index, value: Value, variable: Variable, depth: int
    ) -> list[str]:
        base, lines = self._place(target.base, NOTHING, is_probe=True)
        for _ in range(3):  # the subscripts depend on the shape, and the shape on them
            where = self._expressions.subscripts(base, target.arguments)
            change = storing.stored(base, where, value, self._grows(base, variable))
            before, (base, lines) = base.type, self._place(target.base, change.type)
            if base.type == before:
                break
        if not change.code.startswith(f"{base} = ") or " = _put(" in change.code or depth > 1:
            self._changes(variable, depth)
        return [*lines, change.code]

    def _deletion(self, target: tree.Index) -> list[str]:
        root, depth = _root(target)
        base = self._expressions.fixed(target.base)
        for _ in range(3):
            change = storing.deleted(base, self._expressions.subscripts(base, target.arguments))
            before, (base, _lines) = base.type, self._place(target.base, change.type)
            if base.type == before:
                break
        if change.code.startswith("del ") or depth > 1:
            self._changes(self._variable(root), depth)
        return [change.code]

    def _is_map(self, node: Expression) -> bool:
        variable = self._scope.variables.of(node) if isinstance(node, tree.Name) else None
        return bool(variable and variable.type and variable.type.kind is Kind.MAP)

    def _one(self, base: Value, node: tree.Index) -> subscripts.Subscript:
        where = subscripts.only(base.type, self._expressions.subscripts(base, node.arguments))
        if not where.is_one:
            raise ByHand(f"assigning to several items of a {base.type.kind}")
        return where

    def _stored(self, value: Value, type: Type, holder: Variable, depth: int) -> str:
        self._scope.aliased |= {holder} if value.shares else set()
        return self._own(converted(value, type), max(holder.depth - depth, 0), Variable(""))

    def _changes(self, variable: Variable, depth: int) -> None:
        self._scope.is_settled &= depth <= variable.depth
        variable.depth = max(variable.depth, depth)

    def _grows(self, base: Value, variable: Variable) -> bool:
        starts_small = {base.type.shape, *base.type.maybe} & {EMPTY, SCALAR}
        return bool(starts_small or base.type.items) or variable.name in self._scope.trace.grown

    def _place(
        self, node: Expression, type: Type, index: tree.Index | None = None, is_probe: bool = False
    ) -> tuple[Value, list[str]]:
        """Return what is to be changed, now that it must hold this type, and lines that make it.

        A probe widens nothing. With `index`, it is a list that may be given its direction.
        """
        scope = self._scope
        if index and (
            not isinstance(node, tree.Name)
            or not self._variable(node).type
            or self._variable(node).type.shape in (EMPTY, SCALAR)
        ):  # type: ignore[union-attr]
            is_column = index.arguments[1:] == [tree.Number(0, 1)]
            type = type._replace(shape=COLUMN if is_column else ROW, maybe=frozenset([EMPTY]))
        if isinstance(node, tree.Name):
            variable = self._variable(node)
            is_new = scope.variables.is_first_set_by(node)
            if is_new or variable.may_be_unset:
                type = (
                    type._replace(maybe=type.maybe | {EMPTY})
                    if type.kind is not Kind.STRUCT
                    else type
                )
            elif not variable.type:
                scope.read(variable)
            if is_probe and not variable.type:
                return Value(scope.name(variable), NOTHING), []
            if not is_probe:
                scope.widen(variable, type)
            return scope.read(variable), [self.first_value(variable)] * is_new
        if isinstance(node, tree.Field):
            key = self._expressions.key(node)
            name = key.constant or ""
            holder, lines = self._place(node.base, struct({}))
            if not holder.type.field(name):
                scope.created.add(printed(node))
            if not is_probe:
                holder, lines = self._place(node.base, struct({name: type}))
            part = Value(
                f"{holder:.}[{key}]", as_kind(holder, Kind.STRUCT).type.field(name) or NOTHING
            )
            if printed(node) in scope.created:
                lines.append(f"{holder:.}.setdefault({key}, {converted(nothing(), part.type)})")
            return part, lines
        if not isinstance(node, tree.Index) or not (node.braces or type.kind is Kind.STRUCT):
            raise ByHand("assigning to a part of a part")
        kind = Kind.CELL if node.braces else Kind.RECORDS
        holder, lines = self._place(
            node.base, Type(kind, EMPTY, item=None if is_probe else type), node
        )
        where, item = self._one(holder, node), item_of(holder.type) or NOTHING
        if where.appends:
            return Value(f"{holder:.}[-1]", item), [
                *lines,
                f"{holder:.}.append({converted(nothing(), item)})",
            ]
        if (
            kind is Kind.RECORDS
            and self._grows(holder, self._variable(_root(node)[0]))
            and where.code[0] != "-"
        ):
            lines.append(f"{holder:.}.extend({{}} for _ in range(len({holder}), {where.code} + 1))")
        return Value(f"{holder:.}[{where.code}]", item), lines


def may_count_from_zero(variable: Variable) -> bool:
    """Whether a variable is a subscript that nothing else relies on."""
    is_alone = not (
        variable.is_output or variable.is_parameter or variable.is_shared or variable.changes
    )
    return is_alone and variable.is_subscript and variable.definitions == 1


def copied(value: Value, depth: int) -> str:
    """Return a copy whose parts can be changed so many levels down."""
    if value.type.is_one or value.type.kind in (Kind.TEXT, Kind.FUNCTION, Kind.MAP):
        return str(value)
    if value.type.kind is Kind.NUMBER and value.type.shape is not SCALAR:
        return f"{value:.}.copy()"
    return f"copy.{'deepcopy' if depth > 1 or value.type.shape is MATRIX else 'copy'}({value})"


def _root(target: Expression) -> tuple[tree.Name, int]:
    depth = 0
    while isinstance(target, tree.Index | tree.Field):
        target, depth = target.base, depth + 1
    assert isinstance(target, tree.Name)
    return target, depth
