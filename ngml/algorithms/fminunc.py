"""Octave's `fminunc`, over SciPy's quasi-Newton methods, and its `optimset`."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, as_count, as_positive, as_vector, mismatch
from ngml.algorithms.cost import FunctionCost, cost_of

_NAMES = ("Display", "GradObj", "MaxIter", "TolFun", "TolX")
_SPELLING = {name.lower(): name for name in _NAMES}
_DENSE_LIMIT = 200  # above this many parameters, BFGS's n×n matrix costs more than it gains


@np.errstate(all="ignore")  # a trial that overflows is simply too far
def fminunc(
    f: Callable[[Array], Any], x0: ArrayLike, options: Mapping[str, Any] | None = None
) -> tuple[Array, float, int]:
    """Minimise f from x0 (n,); return the point (n,), its cost, and info (ex2).

    With `optimset("GradObj", "on")`, f returns the cost and its gradient; otherwise the gradient
    is estimated. MaxIter (400) limits the iterations, and TolFun (1e-8) is the size of gradient
    at which they stop. As in Octave, info is 1 for a gradient that small, 3 if the cost can fall
    no further, 0 if MaxIter ran out, and −3 if no step could be taken.

    The optimum is Octave's, but the path to it is not.
    """
    from scipy.optimize import minimize

    start, options = as_vector("x0", x0), as_options(options)
    iterations = as_count("MaxIter", options.get("MaxIter", 400), least=0)
    tolerance = as_positive("TolFun", options.get("TolFun", 1e-8))
    has_gradient = options.get("GradObj") in ("on", True)
    cost = FunctionCost(f)

    first = cost_of(f(start.copy()), "f")
    if not math.isfinite(first):
        raise mismatch("f", "a finite cost at x0", first)
    # SciPy gives up at a NaN or Inf, as from log(0); from a high cost it steps back.
    too_high = first + abs(first) + 1

    def objective(x: Array) -> Any:
        result = cost(x) if has_gradient else f(x)
        J = cost_of(result, "f")
        J = J if math.isfinite(J) else too_high
        return (J, np.nan_to_num(result[1])) if has_gradient else J

    settings: dict[str, Any] = {"maxiter": iterations, "gtol": tolerance}
    dense = start.size <= _DENSE_LIMIT
    settings |= {"xrtol": options.get("TolX", 0)} if dense else {"ftol": 0, "maxfun": math.inf}
    result = minimize(
        objective,
        start,
        jac=True if has_gradient else "3-point",
        method="BFGS" if dense else "L-BFGS-B",
        options=settings,
    )
    if np.abs(result.jac).max() <= tolerance:
        info = 1
    elif result.nit >= iterations:
        info = 0
    else:
        info = 3 if result.nit else -3
    return result.x, float(result.fun), info


def optimset(*pairs: Any, **named: Any) -> dict[str, Any]:
    """Return a dict of options: `optimset("GradObj", "on", "MaxIter", 400)`.

    Keywords work too, and a first argument that is a dict is updated, as in Octave. The names
    are MaxIter, GradObj, TolFun, TolX and Display, in any letter case. Display has no effect.
    """
    options: dict[Any, Any] = {}
    if pairs and isinstance(pairs[0], Mapping):
        options, pairs = dict(pairs[0]), pairs[1:]
    if len(pairs) % 2:
        raise mismatch("options", "names and values in pairs", f"{len(pairs)} arguments")
    items = [*options.items(), *zip(pairs[::2], pairs[1::2], strict=True), *named.items()]
    for name, _ in items:
        if str(name).lower() not in _SPELLING:
            raise mismatch("options", f"names among {', '.join(_NAMES)}", repr(name))
    return {_SPELLING[name.lower()]: value for name, value in items}


def as_options(options: Mapping[str, Any] | None) -> dict[str, Any]:
    """Return an optimiser's `options` argument with each name in its usual spelling."""
    if options is not None and not isinstance(options, Mapping):
        raise mismatch("options", "a dict such as {'MaxIter': 50}", f"{options!r:.60}")
    return optimset(options or {})
