"""Polak-Ribière conjugate gradients: the one optimiser behind `fmincg` and all that it trains."""

import sys
from collections.abc import Callable, Sequence
from math import inf, isnan

import numpy as np

from ngml.algorithms.checks import Array
from ngml.algorithms.cost import Cost, RegressionCost
from ngml.algorithms.line_search import divide, line_search
from ngml.algorithms.thin_products import dot, each_times, times_each
from ngml.compiled.jit import compiled

GROWTH = 100.0  # a search's first step is at most this many times the last accepted step


class Descent:
    """One minimisation under way: the point x, its cost f, the direction s and the history."""

    gradient: Array
    s: Array
    _slope: float  # along s, at x
    _step: float  # the next search's first

    def __init__(self, cost: Cost, start: Array, z: Array) -> None:
        """Begin at `start`, where `cost.forward` gives z. Call `turn` before the first search."""
        self.cost, self.x, self.z = cost, start.copy(), z
        f, self.by_z, self._by_x = cost.finish(z, self.x)
        self.f = inf if isnan(f) else f
        self.history: list[float] = []  # the cost after each successful search
        self.searches = 0
        self.failures = 0  # in a row

    @property
    def stuck(self) -> bool:
        """Two searches in a row have failed: x is as good as rounding or the gradient allows."""
        return self.failures > 1

    def search(self, u: Array) -> None:
        """Search along s, given u = `cost.forward(s)`, and move if an acceptable step is found."""
        x, z, s = self.x, self.z, self.s

        def trial(t: float) -> tuple[float, float]:
            nonlocal x, z
            x, z = _move(self.x, self.z, t, s, u)
            f, self.by_z, self._by_x = self.cost.finish(z, x)
            return inf if isnan(f) else f, _slope(self._by_x, self.by_z, s, u)

        self.searches += 1
        found = line_search(trial, self.f, self._slope, self._step)
        self.failures = 0 if found else self.failures + 1
        if found:
            (self._step, self.f), self.x, self.z = found, x, z
            self.history.append(self.f)

    def turn(self, through_z: Array | float) -> None:
        """Choose the next direction, given `cost.backward(by_z)` for the last trial."""
        q = through_z + self._by_x
        if self.failures or not self.searches:  # after a failure, x has not moved to where q is
            self.s, slope = -q, -dot(q, q)
            self._step = 1 / (1 - slope)
        else:
            self.s, slope = _polak_ribiere(self.gradient, q, self.s)
            self._step *= min(GROWTH, divide(self._slope, slope - sys.float_info.min))
        self.gradient, self._slope = q, slope


@compiled()
def _move(x: Array, z: Array, t: float, s: Array, u: Array) -> tuple[Array, Array]:
    return x + t * s, z + t * u


@compiled()
def _slope(by_x: Array, by_z: Array, s: Array, u: Array) -> float:
    return dot(by_x, s) + dot(by_z, u)


@compiled()
def _polak_ribiere(p: Array, q: Array, s: Array) -> tuple[Array, float]:
    """Return the direction after s and its slope, for the old gradient p and the new one q."""
    s = (dot(q, q) - dot(p, q)) / dot(p, p) * s - q
    slope = dot(q, s)
    return (-q, -dot(q, q)) if slope > 0 else (s, slope)


# In both loops, a trial that overflows is simply too far.
@np.errstate(over="ignore", invalid="ignore")
def descend(
    cost: Cost, start: Array, searches: int, stop: Callable[[Descent], bool] | None = None
) -> Descent:
    """Minimise a cost from `start`, by at most `searches` line searches.

    `stop` is asked after each search, and ends the minimisation by returning True.
    """
    descent = Descent(cost, start, cost.forward(start))
    descent.turn(cost.backward(descent.by_z))
    for _ in range(searches):
        descent.search(cost.forward(descent.s))
        descent.turn(cost.backward(descent.by_z))
        if (stop and stop(descent)) or descent.stuck:
            break
    return descent


@np.errstate(over="ignore", invalid="ignore")
def descend_together(costs: Sequence[RegressionCost], start: Array, searches: int) -> list[Descent]:
    """`descend` for costs that share X. They advance in step, so that one product serves all."""
    X = costs[0].X
    (z,) = times_each(X, start[None])
    descents = active = [Descent(cost, start, z) for cost in costs]
    for _ in range(searches):
        for each, g in zip(active, each_times(np.array([d.by_z for d in active]), X), strict=True):
            each.turn(g)
        for each, u in zip(active, times_each(X, np.array([d.s for d in active])), strict=True):
            each.search(u)
        if not (active := [each for each in active if not each.stuck]):
            break
    return descents
