"""The state of one function's translation."""

import keyword
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from ngml.parity.script.original.functions import Function
from ngml.parity.source import tree
from ngml.parity.translate.drafting.evidence import Seen, Signature, Target, Trace
from ngml.parity.translate.drafting.rewriting import rewritten, with_defaults
from ngml.parity.translate.drafting.variables import Variables
from ngml.parity.translate.values.code import ByHand, Value, Variable
from ngml.parity.translate.values.types import (
    COLUMN,
    INT,
    MATRIX,
    ROW,
    SCALAR,
    VECTOR,
    WHOLE,
    Kind,
    Origin,
    Type,
    join,
)

MODULES = "contextlib copy functools inspect itertools math os pathlib re sys warnings"
# What a translation or its helpers may name, so that a variable or a function may not.
_BUILT_IN = """abs all any bool callable chr complex dict enumerate float format getattr hasattr int
    isinstance len list map max min next open ord print range set slice sorted str sum tuple type
    zip Exception NotImplementedError TypeError ValueError"""
_RESERVED = {*MODULES.split(), "np", "scipy", "suppress", *_BUILT_IN.split(), *keyword.kwlist}


class Surroundings(Protocol):
    """What a function needs to know of the others."""

    names_handles: bool
    shared: dict[str, Type]

    def find(self, name: str, caller: Function) -> Function | None: ...
    def name_of(self, function: Function) -> str: ...
    def signature(self, function: Function, args: Sequence[Type]) -> Signature: ...
    def results(
        self, target: Target, caller: Function, args: Sequence[Type], count: int
    ) -> Sequence[Type | None]: ...


@dataclass(frozen=True)
class Note:
    """Something about a line of the original that the report is to say."""

    line: int
    text: str


class Scope:
    """A function is translated again and again, until no variable's type widens.

    is_oriented: a vector that may lie either way is to be a matrix.
    pinned: the parameters on whose shapes the code relies.
    first_optional: the place of the first parameter that the code does without.
    """

    def __init__(
        self, function: Function, seen: Seen, around: Surroundings, is_oriented: bool
    ) -> None:
        self.function, self.definition, self.seen = function, function.definition, seen
        self.around, self.is_oriented = around, is_oriented
        self.body = rewritten(with_defaults(self.definition), lambda: self.trace.texts)
        self.variables = Variables(self.definition, self.body)
        self.uses = list(tree.expressions(self.body))
        self.names = {each.name for each in self.uses if isinstance(each, tree.Name)}
        self.takes_nargout = not self.names.isdisjoint(["nargout", "isargout"])
        asked = (args for name, args in map(tree.as_call, self.uses) if name == "isempty")
        self.tested = {each.name for args in asked for each in args if isinstance(each, tree.Name)}
        self.may_be_empty = False  # the variable that is being assigned is among those
        named = (name for name in self.definition.inputs if name != "varargin")
        self.parameters = list(map(self.variables.parameter, named))
        self.is_settled = self.is_last_try = False
        self.guessed: set[Variable] = set()
        self.created: set[str] = set()  # the parts of containers that are made as they are set
        self.lambdas: dict[str, tuple[list[Variable], Type | None]] = {}
        self._called = {
            n.name for n in self.uses if isinstance(n, tree.Name) and not self.variables.of(n)
        }
        self.begin()

    def begin(self) -> None:
        """Start a pass."""
        self.is_settled, self.counts_arguments = True, False
        self.first_optional = len(self.parameters)
        self.counting = sum(each.counts for each in self.variables)
        self.line, self.at, self.loops = self.definition.lines[0], 0, list[int]()
        self.by_hand: list[Note] = []
        self.guesses: list[Note] = []
        self.left_out: list[Note] = []
        self.callees: set[Function] = set()
        self.calls: dict[Variable, tuple[Type, ...]] = {}
        self.pinned: set[str] = set()
        self.aliased: set[Variable] = set()
        self.awaited: set[Variable] = set()
        for variable in self.variables:
            if not variable.is_parameter:
                variable.follows = None

    @cached_property
    def trace(self) -> Trace:
        return self.seen.trace()

    def callee(self, name: str) -> Function | None:
        """Return the user's function of this name, if there is one."""
        return self.around.find(name, self.function)

    def is_function(self, node: tree.Expression) -> bool:
        return isinstance(node, tree.Name) and not self.variables.of(node)

    def assigned(self, node: tree.Expression) -> Variable:
        """Return the variable that a name on the left of `=` stands for."""
        if isinstance(node, tree.Name) and (variable := self.variables.of(node)):
            return variable
        raise ByHand("code that is never reached")

    def assignments_to(self, name: str) -> list[int]:
        """Return the offsets at which a name, or a part of it, is assigned."""
        assignments = (each for each in self.uses if isinstance(each, tree.Assign))
        return [each.at for each in assignments if name in map(tree.variable_of, each.targets)]

    def name(self, variable: Variable) -> str:
        """Return a variable's name in Python."""
        if variable.name in self.definition.persistents:
            return f"_{self.around.name_of(self.function)}_{variable.name}"
        name = safe_name(variable.name)
        return f"{name}_" if name in self._called and self.callee(name) else name

    def type_of(self, variable: Variable) -> Type | None:
        type = variable.type
        if (
            type
            and variable.counts
            and type[:3:2] == (Kind.NUMBER, WHOLE)
            and not variable.is_shared
        ):
            return type._replace(
                element=INT, origin=Origin.PYTHON if type.shape is SCALAR else Origin.NUMPY
            )
        return type

    def read(self, variable: Variable) -> Value:
        type = self.type_of(variable)
        if type is None:
            self.awaited.add(variable)
            raise ByHand(f"{variable.name}, of which nothing is known")
        own = frozenset([variable])
        is_light = type.kind in (Kind.TEXT, Kind.FUNCTION, Kind.MAP) or type.is_one
        return Value(
            self.name(variable),
            type,
            shift=variable.shift,
            shares=frozenset() if is_light else own,
            follows=variable.follows or frozenset(),
            reads=own,
        )

    def widen(self, variable: Variable, type: Type) -> Type:
        """Let a variable hold values of this type too, and return the type that it then has."""
        if variable.is_parameter:
            type = as_parameter(type)
        new = join(variable.type, type)
        if self.is_oriented and new[:2] == (Kind.NUMBER, VECTOR):
            new = new._replace(shape=MATRIX, maybe=new.maybe | {ROW, COLUMN})
        if new != variable.type:
            self.is_settled &= (
                variable.type is None and variable not in self.awaited and not variable.may_be_unset
            )
            variable.type = new
        return self.type_of(variable) or new

    def guess(self, text: str) -> None:
        self.guesses.append(Note(self.line, text))

    def changes_later(self, variable: Variable) -> bool:
        """Whether a part of a variable may be assigned in place after the current statement."""
        since = min([self.at, *self.loops])
        return bool(variable.depth) and (
            variable.is_shared or any(at >= since for at in variable.changes)
        )


def as_parameter(type: Type) -> Type:
    """Return the type for a parameter that got this one, without what was true only by chance."""
    if type.kind is Kind.TEXT:
        return type._replace(shape=ROW)
    if type.kind is Kind.NUMBER:
        return type._replace(
            element=WHOLE if type.element is INT else type.element, origin=Origin.NUMPY
        )
    return type


def safe_name(name: str) -> str:
    return f"{name}_" if name in _RESERVED else name
