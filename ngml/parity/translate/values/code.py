"""A piece of Python, with what is known of its value."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from ngml.parity.translate.values.types import (
    CHARACTER,
    COMPLEX,
    INT,
    REAL,
    TEXT,
    TRUTH,
    Kind,
    Origin,
    Type,
)

# How tightly Python's operators bind. "neg" is the minus sign, and "." stands for any atom.
_LEVELS = ["if", "or", "and", "not", "== != < <= > >=", "|", "^", "&", "+ -", "* / @ % //", "neg"]
BINDING = {sign: n for n, signs in enumerate([*_LEVELS, "**", "."]) for sign in signs.split()}


class ByHand(Exception):
    """A statement cannot be translated. The message says what in it cannot."""


class WhichWayError(Exception):
    """It matters which way a vector lies, and that is not known."""


@dataclass(eq=False)
class Variable:
    """The assignments to a name that reach a common use. One name may be several variables.

    shift: the Octave value is the Python value plus this.
    changes: the offsets at which a part of it is assigned; `depth` is how far in.
    counts: it serves as a size or a subscript, so is best kept as an integer.
    follows: the parameters whose shapes alone decide its shape, as for `Value`.
    """

    name: str
    type: Type | None = None
    shift: int = 0
    definitions: int = 0
    uses: int = 0
    changes: list[int] = field(default_factory=list)
    depth: int = 0
    is_parameter: bool = False
    is_output: bool = False
    is_shared: bool = False
    is_subscript: bool = False
    may_be_unset: bool = False
    starts_as_scalar: bool = False
    counts: bool = False
    follows: frozenset[str] | None = None

    @property
    def may_count_from_zero(self) -> bool:
        """Whether it is a subscript that nothing else relies on."""
        is_seen_outside = self.is_output or self.is_parameter or self.is_shared
        return self.is_subscript and self.definitions == 1 and not is_seen_outside


@dataclass(slots=True)
class Value:
    """In a format string, `{value:*}` has brackets if it needs them as an operand of `*`.

    sign: the operator that binds most loosely in `code`.
    constant: its value, if that is known.
    shift: the Octave value is that of `code` plus this, so that i + 1 − 1 can be written as i.
    shifts: the same for each of several outputs.
    shares: the variables whose memory it may share.
    follows: it was made element by element from these parameters, and from scalars.
    reads: the variables that must be whole for it to be.
    spreads: it is a list that stands for its items, as `c{:}` does.
    made_of: how it came about, where that lets what uses it be simpler. A changed value forgets.
    """

    code: str
    type: Type
    sign: str = "."
    constant: Any = None
    shift: int = 0
    shifts: tuple[int, ...] = ()
    shares: frozenset[Variable] = frozenset()
    follows: frozenset[str] = frozenset()
    reads: frozenset[Variable] = frozenset()
    spreads: bool = False
    made_of: object = field(default=None, init=False)

    def __format__(self, operator: str) -> str:
        code, sign = self.code, self.sign
        if self.shift:
            code = f"({code})" if BINDING[sign] < BINDING["+"] else code
            code, sign = f"{code} {'+' if self.shift > 0 else '-'} {abs(self.shift)}", "+"
        is_bare_number = operator == "." and code.replace(".", "").isdigit()
        return f"({code})" if is_bare_number or BINDING[sign] < BINDING.get(operator, 0) else code

    def __str__(self) -> str:
        return format(self, "")

    def plus(self, n: int) -> Value:
        """Return an integer value with a constant added."""
        if self.constant is not None:
            return number(self.constant + n)
        return replace(self, shift=self.shift + n)

    def made(self, of: object) -> Value:
        self.made_of = of
        return self

    def retyped(self, type: Type) -> Value:
        """Return the same Python value, which now stands for another Octave value."""
        return replace(self, type=type, follows=frozenset(), spreads=False)

    def view(self, code: str, type: Type) -> Value:
        """Return a value that may share this one's memory."""
        return Value(code, type, shares=self.shares)


def number(x: float | complex) -> Value:
    """Return a literal. A whole number is an integer."""
    if isinstance(x, complex):
        return Value(f"{x.imag:.17g}j", Type(element=COMPLEX, origin=Origin.PYTHON))
    is_whole = abs(x) < 1e9 and x == int(x)
    x = int(x) if is_whole else x
    code = (
        repr(x) if math.isfinite(x) else repr(x).replace("inf", "np.inf").replace("nan", "np.nan")
    )
    origin = Origin.PYTHON if x else Origin.PYTHON_ZERO
    type = Type(element=INT if is_whole else REAL, origin=origin)
    return Value(code, type, "neg" if x < 0 else ".", x)


def text(words: str) -> Value:
    return Value(repr(words), CHARACTER if len(words) == 1 else TEXT, constant=words)


def truth(holds: bool) -> Value:
    return Value(str(holds), TRUTH, constant=holds)


def infix(left: Value, operator: str, right: Value, type: Type) -> Value:
    """Return `left operator right`, with just the brackets that keep their order."""
    tighter = next(sign for sign, n in BINDING.items() if n == BINDING[operator] + 1)
    if operator == "**":
        sides = tighter if left.constant is None or left.constant < 0 else "", "neg"
    elif BINDING[operator] == BINDING["=="]:
        sides = tighter, tighter
    elif operator in ("and", "or"):
        sides = "not" if left.sign != operator else "", "not" if right.sign != operator else ""
    else:
        sides = operator, tighter
    return Value(f"{left:{sides[0]}} {operator} {right:{sides[1]}}", type, operator)


def listed(values: Iterable[Value]) -> str:
    """Return the values as the arguments of a call, or the items of a list."""
    return ", ".join(f"*{each:.}" if each.spreads else str(each) for each in values)


def shared_by(values: Iterable[Value]) -> frozenset[Variable]:
    return frozenset().union(*(each.shares for each in values))


def output(call: Value, place: int) -> Value:
    """Return one of a call's several outputs."""
    one = call.view(f"{call:.}[{place}]", call.type.items[place])
    return one.plus(call.shifts[place]) if call.shifts else one


def single(value: Value) -> Value:
    """Return a value, or the first of a call's outputs."""
    if value.type.kind is not Kind.SEVERAL:
        return value
    if not value.type.items:
        raise ByHand("the result of a function that has none")
    return output(value, 0)
