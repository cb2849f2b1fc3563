"""Seeded random arguments for the course's functions."""

import numpy as np

from ngml.algorithms.checks import Array, Indices
from ngml.algorithms.features import with_ones

SIZES = (
    *((1, 1, 1), (1, 3, 2), (2, 1, 2), (3, 5, 2), (4, 4, 4)),  # single, wide and square
    *((5, 2, 3), (7, 3, 2), (12, 1, 3), (20, 4, 5), (33, 7, 4), (150, 20, 9)),
)
"""Examples m, features n, and k: the number of labels, clusters, components or the like."""


class Draw:
    """A source of arrays for one problem with m examples and n features."""

    def __init__(self, seed: int, m: int, n: int, k: int) -> None:
        self.m, self.n, self.k = m, n, k
        self.rng = np.random.default_rng([seed, m, n, k])

    def normal(self, *shape: int) -> Array:
        """Return normal numbers with three decimals, which a person can read and type again."""
        return self.rng.standard_normal(shape).round(3)

    def between(self, low: float, high: float) -> float:
        """Return one number, with three decimals."""
        return round(float(self.rng.uniform(low, high)), 3)

    def examples(self, m: int | None = None) -> Array:
        """Return (m, n) examples."""
        return self.normal(m or self.m, self.n)

    def spread_examples(self) -> Array:
        """Return (m, n) examples whose features differ in mean and scale."""
        return self.examples() * self.rng.integers(1, 6, self.n) + self.rng.integers(-9, 9, self.n)

    def design(self, m: int | None = None) -> Array:
        """Return (m, n+1) examples, ones first."""
        return with_ones(self.examples(m))

    def theta(self) -> Array:
        """Return n+1 parameters."""
        return self.normal(self.n + 1)

    def targets(self, m: int | None = None) -> Array:
        """Return m real targets."""
        return self.normal(m or self.m)

    def labels(self, k: int | None = None, m: int | None = None) -> Indices:
        """Return m labels from 1 to k, in which each occurs if m allows."""
        return self.rng.permutation(np.arange(m or self.m) % (k or self.k)) + 1

    def classes(self, m: int | None = None) -> Indices:
        """Return m labels of 0 and 1."""
        return self.labels(2, m) - 1

    def lambda_(self) -> float:
        """Return a weight for regularisation."""
        return self.between(0.5, 3)
