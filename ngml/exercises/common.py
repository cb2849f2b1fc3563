"""Steps that several scripts take."""

from typing import Any

import numpy as np


def accuracy(predicted: Any, y: Any) -> float:
    """Return the percentage of right predictions."""
    return 100 * float(np.mean(np.ravel(predicted) == np.ravel(y)))


def sample(X: Any, count: int, rng: np.random.Generator) -> Any:
    """Return `count` random rows of X, or all if there are fewer."""
    return X[rng.permutation(len(X))[:count]]
