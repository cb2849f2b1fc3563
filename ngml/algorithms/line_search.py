"""The line search of `fmincg`: cubic and quadratic fits, ending on the Wolfe-Powell conditions."""

from collections.abc import Callable
from math import copysign, inf, isfinite, nan, sqrt

DECREASE = 0.01  # a step must gain this share of what the starting slope promises
FLATTEN = 0.5  # and bring the slope's size down to this share
MARGIN = 0.1  # a new trial keeps this share of the bracket away from its ends
STRETCH = 3.0  # without a ceiling, the step grows by this factor at most
EVALUATIONS = 20  # after the first trial


def divide(a: float, b: float) -> float:
    """Return a / b as IEEE and Octave define it: Inf or NaN where Python would raise."""
    return a / b if b else a * copysign(inf, b)


def line_search(
    trial: Callable[[float], tuple[float, float]], f0: float, d0: float, t: float
) -> tuple[float, float] | None:
    """Return an acceptable step and its cost, or None. The last trial made is the one accepted.

    `trial(t)` gives the cost f and slope d at step t; f0 and d0 are those at step 0. Fits go
    through the trial and an anchor, which has cost fa and slope da and lies at offset w < 0.
    """
    f, d = trial(t)
    fa, da, w = f0, d0, -t
    ceiling = None
    for remaining in range(EVALUATIONS, -1, -1):
        overshoots = f > f0 + DECREASE * t * d0 or d > -FLATTEN * d0 or f == inf
        if not overshoots and d > FLATTEN * d0:
            return t, f
        if not remaining:
            break
        A = divide(6 * (f - fa), w) + 3 * (d + da)
        B = 3 * (fa - f) - w * (da + 2 * d)
        radicand = B * B - A * d * w * w
        r = sqrt(radicand) if radicand >= 0 else nan
        if overshoots:
            ceiling = t
            move = w - divide(0.5 * da * w * w, da * w + f - fa) if f > f0 else divide(r - B, A)
            move = max(min(move if isfinite(move) else w / 2, MARGIN * w), (1 - MARGIN) * w)
            w -= move
        else:
            move = _limit_advance(divide(-d * w * w, B + r), t, w, ceiling)
            fa, da, w = f, d, -move
        t += move
        f, d = trial(t)
    return None


def _limit_advance(move: float, t: float, w: float, ceiling: float | None) -> float:
    """Correct the cubic's proposal to go further from step t, by the first rule that applies."""
    usable = isfinite(move) and move >= 0
    if ceiling is None:
        if not usable or t + move > STRETCH * t:
            return (STRETCH - 1) * t
    elif not usable or t + move > ceiling:
        return (ceiling - t) / 2
    if move < -MARGIN * w:
        return -MARGIN * w
    return move if ceiling is None else max(move, (1 - MARGIN) * (ceiling - t))
