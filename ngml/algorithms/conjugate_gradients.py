"""Polak-Ribière conjugate gradients: the one optimiser behind `fmincg` and all that it trains."""

import sys
from collections.abc import Callable, Sequence
from math import inf, isnan
from typing import Any

import numpy as np

from ngml.algorithms.checks import Array
from ngml.algorithms.cost import Cost
from ngml.algorithms.line_search import divide, line_search

GROWTH = 100.0  # a search's first step is at most this many times the last accepted step


class Descent:
    """One minimisation under way: the point x, its cost f, the direction s and the history."""

    gradient: Array
    s: Array
    _slope: float  # along s, at x
    _step: float  # the next search's first

    def __init__(self, cost: Cost, start: Array) -> None:
        self.cost, self.x, self.z = cost, start.copy(), cost.forward(start)
        self.history: list[float] = []  # the cost after each successful search
        self.searches = 0
        self.failures = 0  # in a row
        self._evaluate(self.z, self.x)
        self.f = self._trial_cost
        self._restart(cost.backward(self.by_z) + self._by_x)

    @property
    def stuck(self) -> bool:
        """Two searches in a row have failed: x is as good as rounding or the gradient allows."""
        return self.failures > 1

    def search(self, u: Array) -> None:
        """Search along s, given u = `cost.forward(s)`, and move if an acceptable step is found."""

        def trial(t: float) -> tuple[float, float]:
            self._evaluate(self.z + t * u, self.x + t * self.s)
            return self._trial_cost, float(self.by_z.dot(u) + self._by_x.dot(self.s))

        self.searches += 1
        found = line_search(trial, self.f, self._slope, self._step)
        self.failures = 0 if found else self.failures + 1
        if found:
            self._step, self.f = found
            self.z, self.x = self._trial_point
            self.history.append(self.f)

    def turn(self, through_z: Array | float) -> None:
        """Choose the next direction, given `cost.backward(by_z)` for the last trial."""
        p, q = self.gradient, through_z + self._by_x
        if self.failures:
            self._restart(q)  # the last trial's gradient, though x has not moved there
            return
        s = divide(float(q.dot(q) - p.dot(q)), float(p.dot(p))) * self.s - q
        slope = float(q.dot(s))
        if slope > 0:
            s, slope = -q, -float(q.dot(q))
        self._step *= min(GROWTH, divide(self._slope, slope - sys.float_info.min))
        self.gradient, self.s, self._slope = q, s, slope

    def _evaluate(self, z: Array, x: Array) -> None:
        f, self.by_z, self._by_x = self.cost.finish(z, x)
        self._trial_cost = inf if isnan(f) else f
        self._trial_point = z, x

    def _restart(self, gradient: Array) -> None:
        self.gradient, self.s = gradient, -gradient
        self._slope = -float(gradient.dot(gradient))
        self._step = 1 / (1 - self._slope)


@np.errstate(over="ignore", invalid="ignore")  # a trial that overflows is simply too far
def descend(
    costs: Sequence[Cost],
    start: Array,
    searches: int,
    stop: Callable[[Descent], bool] | None = None,
) -> list[Descent]:
    """Minimise each cost from `start`, by at most `searches` line searches.

    Several costs must share their linear part. They advance in step, since one product with a
    matrix is much faster than many with vectors, and each takes the path it would take alone.
    `stop` is asked after each search, and ends that minimisation by returning True.
    """
    descents = active = [Descent(cost, start) for cost in costs]
    forward, backward = costs[0].forward, costs[0].backward
    for _ in range(searches):
        for descent, u in zip(active, _together(forward, [d.s for d in active]), strict=True):
            descent.search(u)
        for descent, g in zip(active, _together(backward, [d.by_z for d in active]), strict=True):
            descent.turn(g)
        active = [d for d in active if not ((stop and stop(d)) or d.stuck)]
        if not active:
            break
    return descents


def _together(linear: Callable[[Array], Any], vectors: list[Array]) -> Any:
    """Apply a linear map to each vector, in one product."""
    if len(vectors) == 1:
        return [linear(vectors[0])]
    return np.ascontiguousarray(linear(np.array(vectors).T).T)
