"""Steps that several scripts take."""

from typing import Any

import numpy as np

from ngml.algorithms.checks import Array


def unroll(*matrices: Array) -> Array:
    """Join the matrices into one vector, each column by column as in Octave."""
    return np.concatenate([np.ravel(matrix, order="F") for matrix in matrices])


def accuracy(predicted: Any, y: Any) -> float:
    """Return the percentage of right predictions."""
    return 100 * float(np.mean(np.ravel(predicted) == np.ravel(y)))


def sample(X: Any, count: int, rng: np.random.Generator) -> Any:
    """Return `count` random rows of X, or all if there are fewer."""
    return X[rng.permutation(len(X))[:count]]
