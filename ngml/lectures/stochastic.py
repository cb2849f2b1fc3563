"""Stochastic and mini-batch gradient descent (week 10)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms import checks
from ngml.algorithms.checks import Array, Indices
from ngml.algorithms.randomness import Seed, as_stream
from ngml.lectures.stepping import Rate, Stepper, as_layers

WINDOW = 1000
"""The course judges convergence by the mean cost of this many examples."""

_WORSE = 10  # a descent that ends this many times above its start has diverged
_LONGEST_PATH = 10**8  # numbers


class StochasticDescent(NamedTuple):
    """The parameters, each visited example's cost before its update, and θ's path or None."""

    theta: Array
    costs: Array
    path: Array | None


def stochastic_descent(
    model: str,
    X: ArrayLike,
    y: ArrayLike,
    *,
    alpha: Rate,
    epochs: int = 1,
    batch_size: int = 1,
    lambda_: float = 0,
    shuffle: bool = True,
    order: ArrayLike | None = None,
    theta: ArrayLike | None = None,
    layers: Sequence[int] | None = None,
    rng: Seed = None,
    keep_path: bool = False,
) -> StochasticDescent:
    """Minimise the course's cost by a step for each batch; return theta, costs and path.

    `model` is "linear" or "logistic" (X has its ones; theta starts at 0), or "network" (X has no
    ones; `layers` is like (400, 25, 10); y has labels from 1, or 0 and 1 for one output unit;
    theta is unrolled, and starts as `randInitializeWeights`).

    `alpha` is a number or `Schedule(c1, c2)`. Each epoch visits the rows `order` (from 0) if given,
    else all rows, shuffled anew by `rng`. `costs` leaves out the penalty. With `keep_path`, `path`
    has the first theta and then a row for each update. Divergence raises `DivergenceError`.
    """
    # A regression meets NaN and Inf in its loop, so is spared a pass over X.
    X = checks.as_array("X", X)
    if model == "network" or X.ndim != 2 or not X.size:
        X = checks.as_matrix("X", X)
    X, m, stream = np.ascontiguousarray(X), len(X), as_stream(rng)
    shrink = checks.as_number("lambda_", lambda_, least=0) / m
    stepper = Stepper(model, as_layers(model, layers, X.shape[1]), alpha, shrink, theta, stream)
    y, start = stepper.targets(y, m), stepper.theta.copy()
    rows = np.arange(m) if order is None else _as_order(order, m)
    epochs = checks.as_count("epochs", epochs)
    batch_size = min(checks.as_count("batch_size", batch_size), rows.size)
    updates = -(-rows.size // batch_size)
    if keep_path and epochs * updates * start.size > _LONGEST_PATH:
        size = f"{epochs * updates:,} updates of {start.size:,}"
        raise checks.mismatch("keep_path", f"a path of at most {_LONGEST_PATH:,} numbers", size)
    path = np.empty((1 + epochs * updates if keep_path else 0, start.size))
    path[:1], costs = start, []
    for epoch in range(epochs):
        if shuffle and order is None:
            stream.shuffle(rows)
        steps = path[1 + epoch * updates : 1 + (epoch + 1) * updates]
        costs.append(stepper.run(X, y, rows, batch_size, steps))
    _check_progress(stepper, X[rows[-WINDOW:]], y[rows[-WINDOW:]], start)
    return StochasticDescent(stepper.theta, np.concatenate(costs), path if keep_path else None)


def _as_order(order: ArrayLike, m: int) -> Indices:
    rows = checks.as_vector("order", order)
    if not rows.size:
        raise checks.mismatch("order", "at least one row", "none")
    wrong = (rows != np.floor(rows)) | (rows < 0) | (rows >= m)
    if wrong.any():
        raise checks.refuse("order", f"rows of X, from 0 to {m - 1}", rows, wrong)
    return rows.astype(np.int64)


def _check_progress(stepper: Stepper, X: Array, y: Array, start: Array) -> None:
    """Refuse a result far worse than both the start and θ = 0. A logistic cost never overflows."""
    with np.errstate(over="ignore", invalid="ignore"):
        last, first, blank = (
            stepper.costs(X, y, theta).mean() for theta in (stepper.theta, start, 0 * start)
        )
    if not last <= _WORSE * max(first, blank):
        raise stepper.diverged(f"the cost went from {first:.6g} to {last:.6g}")


def window_means(costs: ArrayLike, window: int = WINDOW) -> tuple[Indices, Array]:
    """Return the examples seen, and the mean of the last `window` costs, after each `window`.

    A last point covers the final `window` costs, or all of them if they are fewer.
    """
    costs = checks.as_vector("costs", costs)
    if not costs.size:
        raise checks.mismatch("costs", "at least one cost", "none")
    window = min(checks.as_count("window", window), costs.size)
    seen = np.append(np.arange(window, costs.size, window), costs.size)
    whole = costs[: (seen.size - 1) * window].reshape(-1, window)
    return seen, np.append(whole.mean(axis=1), costs[-window:].mean())
