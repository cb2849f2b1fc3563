"""What the kinds without a target share."""

from typing import Any

import numpy as np

from ngml.algorithms.checks import Array, Indices
from ngml.algorithms.features import featureNormalize
from ngml.lectures.selection import split_rows
from ngml.workflow.learners.contract import Problem, Split

POINTS = 2000  # in a scatter plot


def split(problem_rows: int, y: Any, rng: np.random.Generator) -> Split:
    """Split at random, 60/20/20."""
    return Split(*split_rows(problem_rows, None, rng))


def at_most(count: int, rows: Indices, rng: np.random.Generator) -> Indices:
    """Return the rows, or so many of them at random."""
    return rows if len(rows) <= count else rng.choice(rows, count, replace=False)


def scaled_training_rows(problem: Problem) -> tuple[Array, Array, Array]:
    """Return the training rows in standard units, with mu and sigma.

    Indicators are only centred: scaled, a rare category would lie far from everything else.
    """
    X, mu, sigma = featureNormalize(problem.X[problem.split.train])
    indicators = np.asarray(problem.indicators, bool)
    X[:, indicators] *= sigma[indicators]
    return X, mu, np.where(indicators, 1.0, sigma)
