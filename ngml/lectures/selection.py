"""Learning curves, validation curves and model selection, for any learner.

`train(X, y, **setting)` returns a model, and `error(model, X, y)` a number, without any penalty.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from ngml.algorithms.checks import Array

Learner: TypeAlias = Callable[..., Any]
Error: TypeAlias = Callable[[Any, Any, Any], float]


def learning_curve(
    train: Learner, error: Error, X: Any, y: Any, Xval: Any, yval: Any, sizes: Sequence[int]
) -> tuple[Array, Array]:
    """Return the training and validation error after training on the first rows, for each size."""
    models = ((train(X[:m], y[:m]), m) for m in sizes)
    errors = np.array([(error(each, X[:m], y[:m]), error(each, Xval, yval)) for each, m in models])
    return errors[:, 0], errors[:, 1]


def validation_curve(
    train: Learner, error: Error, X: Any, y: Any, Xval: Any, yval: Any, **grid: Sequence[Any]
) -> tuple[list[dict[str, Any]], Array, Array]:
    """Return each combination of the grid's values, with its training and validation error."""
    settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    models = (train(X, y, **setting) for setting in settings)
    errors = np.array([(error(each, X, y), error(each, Xval, yval)) for each in models])
    return settings, errors[:, 0], errors[:, 1]


def select(
    train: Learner, error: Error, X: Any, y: Any, Xval: Any, yval: Any, **grid: Sequence[Any]
) -> Mapping[str, Any]:
    """Return the first setting of the grid with the lowest validation error."""
    settings, _, error_val = validation_curve(train, error, X, y, Xval, yval, **grid)
    return settings[int(np.nanargmin(error_val))]
