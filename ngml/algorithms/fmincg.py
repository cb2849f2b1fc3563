"""`fmincg`: Polak-Ribière conjugate gradients, with a Wolfe-Powell line search."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, as_count, as_vector
from ngml.algorithms.cost import Point, as_cost
from ngml.algorithms.fminunc import as_options
from ngml.algorithms.scipy_method import SEARCHES, as_scipy_method


@np.errstate(all="ignore")  # a trial that overflows is too far, and division by 0 follows IEEE
def fmincg(
    f: Callable[..., Any],
    X: ArrayLike,
    options: Mapping[str, Any] | None = None,
    *extra: Any,
    stop: Callable[[Array, float, Array], bool] | None = None,
    **from_scipy: Any,
) -> Any:
    """Minimise f by Carl Edward Rasmussen's conjugate gradients; return X, fX, i (ex3-5, ex8).

    `f(x, *extra)` returns the cost and its gradient. X is the start, (n,). `options` is a dict
    whose MaxIter (100) is the number of line searches. The outputs are the last accepted point
    (n,), the cost after each successful search, and the number of searches begun.

    A NaN cost counts as +Inf. It ends early when two searches in a row fail, or when
    `stop(x, cost, gradient)`, which is asked after each successful search, returns True.

    It is quickest when f is one of the course's costs, with its data as `extra` or in a `partial`.

    `scipy.optimize.minimize(f, x0, jac=True, method=fmincg, options={"maxiter": 50})` takes the
    same path and returns an `OptimizeResult`. It honours `args`, `callback` and `tol`, which
    stops it once no entry of the gradient is larger.
    """
    X = as_vector("X", X).copy()
    if from_scipy:
        return as_scipy_method(fmincg, f, X, **from_scipy)
    max_iter = as_count("MaxIter", as_options(options).get("MaxIter", SEARCHES), least=0)

    point = Point(as_cost(f, X, extra), X)
    p: Any = point.gradient()  # p is the gradient before a search, and q the one after it
    fX, i, failed_before = [], 0, False
    while i < max_iter:
        if i == 0 or failed_before:  # start, or start afresh, straight downhill
            s = -p
            slope = -(s @ s)
            t = 1 / (1 - slope)
        i += 1
        found, trial, t = line_search(point, s, slope, t)
        q: Any = trial.gradient()

        if found:
            point = trial
            fX.append(point.f)
            if stop and stop(point.x, point.f, q):
                break
            s = (q @ q - p @ q) / (p @ p) * s - q  # the Polak-Ribière direction
            if q @ s > 0:  # uphill
                s = -q
            next_slope = q @ s
            t *= min(100, slope / (next_slope - sys.float_info.min))
            slope = next_slope
        elif failed_before:
            break
        p = q  # even after a failure, when q belongs to the last trial and not to the point
        failed_before = not found
    return point.x, np.array(fX), i


def line_search(start: Point, s: Array, d0: float, t: float) -> tuple[bool, Point, float]:
    """Search along s, whose slope is d0, from the step t; return found, the last trial and its t.

    It seeks the Wolfe-Powell conditions f ≤ f0 + 0.01·t·d0 and d0/2 < d ≤ −d0/2, with a cubic
    through the trial (cost f, slope d) and an anchor (fa, da) that lies w < 0 from it.
    """
    step, f0 = start.line(s), start.f
    fa, da, w = f0, d0, -t
    ceiling = np.inf  # the step of the latest trial that overshot
    for remaining in range(20, -1, -1):
        trial, d = step(t)
        f = trial.f
        overshoots = f > f0 + 0.01 * t * d0 or d > -0.5 * d0 or f == np.inf
        found = not overshoots and d > 0.5 * d0
        if found or remaining == 0:
            break

        A = 6 * (f - fa) / w + 3 * (d + da)
        B = 3 * (fa - f) - w * (da + 2 * d)
        r = np.sqrt(B * B - A * d * w * w)  # NaN if the cubic has no minimum

        if overshoots:  # pull back towards the anchor; if the cost rose, by a parabola without d
            ceiling = t
            delta = w - 0.5 * da * w * w / (da * w + f - fa) if f > f0 else (r - B) / A
            delta = max(min(delta if np.isfinite(delta) else w / 2, 0.1 * w), 0.9 * w)
            w -= delta
        else:  # go further, with this trial as the anchor
            delta = limit_advance(-d * w * w / (B + r), t, w, ceiling)
            fa, da, w = f, d, -delta
        t += delta
    return found, trial, t


def limit_advance(delta: float, t: float, w: float, ceiling: float) -> float:
    """Correct the cubic's proposal to go delta beyond step t, by the first rule that applies."""
    bounded, usable = ceiling < np.inf, 0 <= delta < np.inf
    if bounded and (not usable or t + delta > ceiling):
        return (ceiling - t) / 2
    if not bounded and (not usable or t + delta > 3 * t):
        return 2 * t
    if delta < -0.1 * w:
        return -0.1 * w
    return max(delta, 0.9 * (ceiling - t)) if bounded else delta
