"""What counts as the same answer, and the verdict."""

from dataclasses import dataclass

from ngml.errors import InputError


@dataclass(frozen=True)
class Rule:
    """An array matches if no error exceeds atol + rtol × the largest finite expected magnitude.

    elementwise: measure each error against its own expected element instead.
    up_to_sign: each column, or a whole vector, may be negated.
    up_to_order: the rows, or a vector's elements, may come in any order.
    history: the rows, or a vector's elements, are steps; name the first that diverges.
    reason: why this rule is not the default one.
    """

    rtol: float = 1e-10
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
    type, a text or the place of a NaN or Inf differs.
    """

    ok: bool
    error: float = 0.0
    message: str = ""

    def __bool__(self) -> bool:
        return self.ok


def mismatch(message: str) -> Comparison:
    """Return the verdict on a difference that has no size."""
    return Comparison(False, float("inf"), message)
