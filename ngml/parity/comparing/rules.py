"""What counts as the same answer, and the verdict."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Comparison:
    """A verdict, true if the values match. `message` says how they differ.

    `error` is the worst relative error: absolute where zero was expected, and inf if a shape, a
    type, a text or the place of a NaN or Inf differs. `cause` is a sentence, also in the message,
    if the difference is that of a usual mistake.
    """

    ok: bool
    error: float = 0.0
    message: str = ""
    cause: str = ""

    def __bool__(self) -> bool:
        return self.ok


def mismatch(message: str) -> Comparison:
    """Return the verdict on a difference that has no size."""
    return Comparison(False, float("inf"), message)
