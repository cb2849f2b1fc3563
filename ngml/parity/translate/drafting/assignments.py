"""Translating an assignment."""

from collections.abc import Sequence
from dataclasses import replace

from ngml.parity.source import tree
from ngml.parity.source.tree import Expression
from ngml.parity.translate.drafting.copying import unshared
from ngml.parity.translate.drafting.expressions import Expressions
from ngml.parity.translate.drafting.parts import Part
from ngml.parity.translate.values.code import ByHand, Value, Variable, output
from ngml.parity.translate.values.conversions import as_integers, checked, converted
from ngml.parity.translate.values.types import COLUMN, FLAT, INT, MATRIX, ROW, SCALAR, Kind, Type

_WITH_EFFECTS = {"rand", "randn", "randi", "randperm", "feval", "fgetl", "fopen"}
_READING_BY_NAME = {"eval", "evalc", "save", "who"}
_EMPTIES = tree.Matrix(0, []), tree.String(0, "")


class Assignments:
    """Translates the assignments of one function, each to a few lines."""

    def __init__(self, expressions: Expressions) -> None:
        self._expressions, self._scope = expressions, expressions.scope

    def lines(self, node: tree.Assign) -> list[str]:
        """Return an assignment's lines. One whose value is never used has none."""
        (target, *more), scope = node.targets, self._scope
        if more:
            return self._unpacked(node.targets, self._expressions.values(node.value, 1 + len(more)))
        if isinstance(target, tree.Index) and not target.braces and node.value in _EMPTIES:
            return Part(self._expressions, target).deleted()
        if self._is_unused(target):
            return (
                [str(self._expressions.values(node.value, 0))]
                if self._has_effects(node.value)
                else []
            )
        scope.may_be_empty = tree.variable_of(target) in scope.tested
        value = self._expressions.value(node.value)
        scope.may_be_empty = False
        if value.spreads:
            raise ByHand("assigning a list")
        is_call = isinstance(node.value, tree.Index) and scope.is_function(node.value.base)
        return self.assigned(target, value, keeps_shift=is_call)

    def assigned(self, target: Expression, value: Value, keeps_shift: bool = False) -> list[str]:
        """Return the lines that give a value to a variable, or to a part of one.

        keeps_shift: if the value is an index that NumPy counts from 0, the variable may too.
        """
        scope = self._scope
        if isinstance(target, tree.Index | tree.Field):
            scope.pinned |= value.follows
            return Part(self._expressions, target).assigned(value)
        variable = scope.assigned(target)
        value, name = self._as_seen(value, variable), scope.name(variable)
        self._follow(variable, value)
        variable.starts_as_scalar |= value.type.shape is SCALAR
        variable.shift = int(keeps_shift and value.shift == 1 and variable.may_count_from_zero)
        type = scope.widen(variable, value.type)
        value = self._fitted(value.plus(-1) if variable.shift else value, type)
        if value.shares - {variable}:
            scope.aliased.add(variable)
        if value.type.kind is Kind.FUNCTION and value.code.startswith("lambda"):
            parameters, _, body = value.code.removeprefix("lambda").partition(": ")
            return [f"def {name}({parameters.strip()}):", f"    return {body}"]
        if value.code == name and value.shift and value.type.is_one:
            return [f"{name} {'+' if value.shift > 0 else '-'}= {abs(value.shift)}"]
        code = unshared(scope, value, variable.depth, variable)
        return [] if code == name else [f"{name} = {code}" + "  # from 0" * variable.shift]

    def _unpacked(self, targets: Sequence[Expression], value: Value) -> list[str]:
        types = value.type.items
        if len(types) < len(targets) or value.type.kind is not Kind.SEVERAL:
            raise ByHand("more outputs than there are")
        shifts = value.shifts or (0,) * len(targets)
        used = {k: target for k, target in enumerate(targets) if not self._is_unused(target)}
        if len(used) == 1:
            ((k, target),) = used.items()
            return self.assigned(target, output(value, k), keeps_shift=True)
        names, after = ["_"] * len(types), []
        for k, target in used.items():
            is_whole = isinstance(target, tree.Name)
            names[k] = self._scope.name(self._scope.assigned(target)) if is_whole else f"_{k + 1}"
            part = value.view(names[k], types[k]).plus(shifts[k])
            after += self.assigned(target, part, keeps_shift=True)
        return [f"{', '.join(names)} = {value}", *after]

    def _as_seen(self, value: Value, variable: Variable) -> Value:
        """Add what a run showed: an unknown value's type, or an array's narrower shapes."""
        type = value.type
        is_array = type.kind is Kind.NUMBER and type.shape in (*FLAT, MATRIX)
        if not (is_array or type.kind is Kind.UNKNOWN):
            return value
        seen = self._scope.trace.types.get((self._scope.line, variable.name))
        if seen and not is_array:
            return checked(value, seen)
        shapes = {seen.shape, *seen.maybe} if seen and seen.kind is Kind.NUMBER else set()
        shapes &= {SCALAR, ROW, COLUMN} if type.shape is MATRIX else {SCALAR}
        return replace(value, type=type._replace(maybe=type.maybe | shapes)) if shapes else value

    def _is_unused(self, target: Expression) -> bool:
        if not isinstance(target, tree.Name) or self._scope.names & _READING_BY_NAME:
            return isinstance(target, tree.Marker)
        variable = self._scope.assigned(target)
        return not (variable.uses or variable.is_shared)

    def _has_effects(self, node: Expression) -> bool:
        def is_call(name: tree.Name) -> bool:
            if variable := self._scope.variables.of(name):
                return variable.type is not None and variable.type.kind is Kind.FUNCTION
            return name.name in _WITH_EFFECTS or bool(self._scope.callee(name.name))

        return any(is_call(each) for each in tree.walk(node) if isinstance(each, tree.Name))

    def _follow(self, variable: Variable, value: Value) -> None:
        """A variable follows parameters only if all its values follow the same ones."""
        before = value.follows if variable.follows is None else variable.follows
        variable.follows = before | value.follows
        is_carried = variable.is_shared or (variable.definitions > 1 and self._scope.loops)
        if before != value.follows or variable.changes or variable.counts or is_carried:
            self._scope.pinned |= variable.follows

    def _fitted(self, value: Value, type: Type) -> Value:
        if value.type.shape is not type.shape:
            self._scope.pinned |= value.follows
        if type.kind is value.type.kind is Kind.NUMBER and type.element is INT < value.type.element:
            value = as_integers(value)
        return converted(value, type)
