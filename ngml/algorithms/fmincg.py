"""`fmincg`, called as in the course or as a method of `scipy.optimize.minimize`."""

from collections.abc import Callable, Mapping
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, as_count, as_vector, mismatch
from ngml.algorithms.conjugate_gradients import Descent, descend
from ngml.algorithms.cost import FunctionCost
from ngml.algorithms.course_costs import as_cost
from ngml.algorithms.numerical_gradient import computeNumericalGradient
from ngml.algorithms.options import as_options

SEARCHES = 100


def fmincg(
    f: Callable[..., Any],
    X: ArrayLike,
    options: Mapping[str, Any] | None = None,
    *extra: Any,
    **from_scipy: Any,
) -> Any:
    """Minimise f by Carl Edward Rasmussen's conjugate gradients; return X, fX, i (ex3-5, ex8).

    `f(x, *extra)` returns the cost and its gradient. X is the start, (n,). `options` is a dict
    whose MaxIter (100) is the number of line searches. The outputs are the last accepted point
    (n,), the cost after each successful search, and the number of searches begun.

    Directions are Polak-Ribière's, s ← s (q·q − p·q)/(p·p) − q for the old and new gradients p
    and q, and steps meet the Wolfe-Powell conditions. A NaN cost counts as +Inf. The search ends
    early when two line searches in a row fail.

    It is fastest when f is one of the course's costs, or a lambda that only calls one.

    `scipy.optimize.minimize(f, x0, jac=True, method=fmincg, options={"maxiter": 50})` takes the
    same path and returns an `OptimizeResult`. It honours `args`, `callback` and `tol`, which
    stops it once no entry of the gradient is larger.
    """
    start = as_vector("X", X)
    if "jac" in from_scipy:
        return _for_scipy(f, start, **from_scipy)
    if from_scipy:
        raise mismatch("options", "a dict such as {'MaxIter': 50}", f"keywords {list(from_scipy)}")
    searches = as_count("MaxIter", as_options(options).get("MaxIter", SEARCHES), least=0)
    descent = descend(as_cost(f, start, extra), start, searches)
    return descent.x, np.array(descent.history), descent.searches


def _for_scipy(
    fun: Callable[..., Any],
    start: Array,
    *,
    jac: Callable[..., Any] | None,
    args: tuple[Any, ...] = (),
    callback: Callable[..., Any] | None = None,
    bounds: Any = None,
    constraints: Any = (),
    tol: float | None = None,
    **options: Any,
) -> Any:
    from scipy.optimize import OptimizeResult

    if bounds is not None or constraints:
        raise mismatch("bounds and constraints", "none, as fmincg is unconstrained", "some")
    tol = options.pop("gtol", tol)
    # SciPy tells custom methods to ignore the keywords that they have no use for.
    limit = options.get("maxiter", options.get("MaxIter"))
    searches = SEARCHES if limit is None else as_count("maxiter", limit, least=0)
    evaluations, interrupted = 0, False

    def f(x: Array) -> tuple[Any, Any]:
        nonlocal evaluations
        evaluations += 1
        if jac is None:
            return fun(x, *args), computeNumericalGradient(lambda point: fun(point, *args), x)
        return fun(x, *args), jac(x, *args)

    def stop(descent: Descent) -> bool:
        nonlocal interrupted
        if descent.failures:
            return False
        try:
            if callback and set(signature(callback).parameters) == {"intermediate_result"}:
                callback(intermediate_result=OptimizeResult(x=descent.x.copy(), fun=descent.f))
            elif callback:
                callback(descent.x.copy())
        except StopIteration:
            interrupted = True
        return interrupted or (tol is not None and np.abs(descent.gradient).max() <= tol)

    cost = FunctionCost(f)
    descent = descend(cost, start, searches, stop)
    gradient = cost(descent.x)[1] if descent.failures else descent.gradient
    if interrupted:
        status, message = 99, "The callback raised StopIteration."
    elif np.isfinite(descent.f) and np.abs(gradient).max() <= (1e-5 if tol is None else tol):
        status, message = 0, "The gradient is within the tolerance."
    elif descent.stuck:
        status, message = 2, "Two line searches in a row failed."
    else:
        status, message = 1, "The number of line searches reached maxiter."
    return OptimizeResult(
        x=descent.x,
        fun=descent.f,
        jac=gradient,
        history=np.array(descent.history),
        nit=descent.searches,
        nfev=evaluations,
        njev=evaluations,
        success=status == 0,
        status=status,
        message=message,
    )
