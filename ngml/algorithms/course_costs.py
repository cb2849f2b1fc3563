"""The `Cost` behind a function that is handed to an optimiser."""

from collections.abc import Callable
from functools import partial
from inspect import signature
from typing import Any

from ngml.algorithms.checks import Array
from ngml.algorithms.cost import Cost, FunctionCost
from ngml.algorithms.forwarding import forwarded_call
from ngml.algorithms.linear import linear_cost, linearRegCostFunction
from ngml.algorithms.logistic import costFunction, costFunctionReg, logistic_cost
from ngml.algorithms.network import network_cost, nnCostFunction
from ngml.algorithms.recommender import cofiCostFunc, rating_cost

# Each of the course's costs, the argument that it is a function of, and what binds the others.
_SPLIT_FORMS: list[tuple[Callable[..., Any], str, Callable[..., Any]]] = [
    (costFunction, "theta", partial(logistic_cost, lambda_=0)),
    (costFunctionReg, "theta", logistic_cost),
    (linearRegCostFunction, "theta", linear_cost),
    (nnCostFunction, "nn_params", network_cost),
    (cofiCostFunc, "params", rating_cost),
]


def as_cost(f: Callable[..., Any], start: Array, extra: tuple[Any, ...] = ()) -> Cost:
    """Return `f(x, *extra)` as a Cost: in its split form, if f is one of the course's costs."""
    plain, x = FunctionCost(f, extra), object()
    direct = any(f is function for function, _, _ in _SPLIT_FORMS)
    call = partial(f, x, *extra) if direct else forwarded_call(f, (x, *extra))
    for function, variable, bind in _SPLIT_FORMS:
        if call is not None and call.func is function:
            others = signature(function).bind(*call.args, **call.keywords).arguments
            if others.pop(variable) is x and not any(each is x for each in others.values()):
                cost = bind(**others)
                return cost if cost.size == start.size else plain  # which names the mismatch
    return plain
