"""What counts as the same answer, and the verdict."""

from dataclasses import dataclass
from typing import Any, Literal

from ngml.errors import InputError

ROUNDING = 1e-10  # a relative tolerance up to this is there to excuse rounding alone
NOISE = 1e-13  # below this share of an array's largest magnitude, a value may be mere rounding


@dataclass(frozen=True)
class Rule:
    """An array matches if no error exceeds atol + rtol × the largest finite expected magnitude.

    Unless rtol is loosened, integers must be equal, and a small element beside a huge one must
    still have three digits right, if it and its error exceed 1e-13 of the largest.

    elementwise: measure each error against its own expected element instead.
    up_to_sign: each column, or a whole vector (1×n too), may be negated.
    up_to_order: the rows, or a vector's elements, may come in any order.
    history: the rows, or a vector's elements, are steps; name the first that diverges.
    reason: why this rule is not the default one.
    """

    rtol: float = ROUNDING
    atol: float = 0.0
    up_to_sign: bool = False
    up_to_order: bool = False
    history: bool = False
    reason: str = ""
    elementwise: bool = False

    def __post_init__(self) -> None:
        if not (self.rtol >= 0 and self.atol >= 0):
            raise InputError(f"rtol, atol: expected 0 or more; got {self.rtol}, {self.atol}")


@dataclass(init=False)
class Cause:
    """A usual mistake that accounts for a whole difference. `sentences.py` lists the kinds."""

    kind: str
    facts: dict[str, Any]

    def __init__(self, kind: str, **facts: Any) -> None:
        self.kind, self.facts = kind, facts


@dataclass(frozen=True)
class Comparison:
    """A verdict, true if the values match. `message` says how they differ, to a porter.

    error: the worst relative error. It is absolute where zero was expected, and inf if a shape, a
        type, a text or the place of a NaN or Inf differs.
    what: what differs, if it is the shape or the values of numbers.
    where: the keys and places that lead to the part that differs most.
    index: that part's worst element, in Python's value.
    """

    ok: bool
    error: float = 0.0
    message: str = ""
    what: Literal["", "shape", "values"] = ""
    where: tuple[Any, ...] = ()
    index: tuple[int, ...] = ()
    cause: Cause | None = None

    def __bool__(self) -> bool:
        return self.ok


def mismatch(message: str, what: Literal["", "shape"] = "") -> Comparison:
    """Return the verdict on a difference that has no size."""
    return Comparison(False, float("inf"), message, what)
