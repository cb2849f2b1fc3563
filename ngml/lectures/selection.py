"""Model selection: split the rows in three, and choose on the validation rows."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Indices, as_count, mismatch
from ngml.algorithms.curves import Error, Learner, validation_curve
from ngml.algorithms.randomness import Seed, as_stream
from ngml.errors import InputError


def split_rows(
    m: int, labels: ArrayLike | None = None, rng: Seed = None
) -> tuple[Indices, Indices, Indices]:
    """Share the rows 0 … m − 1 at random, 60/20/20; return train, validation and test, sorted.

    With `labels` (m,), each class is shared in that ratio. Every class has a training row, and
    one of three rows or more is in all three sets.
    """
    m = as_count("m", m, least=0)
    classes = np.zeros(m) if labels is None else np.ravel(labels)
    if classes.size != m:
        raise mismatch("labels", f"shape ({m},)", classes.shape, "one for each row")
    _, classes, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    order = as_stream(rng).permutation(m)
    order = order[classes[order].argsort(kind="stable")]
    places = np.arange(m) - np.repeat(sizes.cumsum() - sizes, sizes)  # within each class
    quotas = np.minimum(np.maximum(np.rint(0.4 * sizes), 2), sizes - 1)
    held = places < np.repeat(quotas, sizes)
    if held.sum() < 2:
        got = f"there are {m}" if m < 3 else f"these {m} rows are of {sizes.size} classes"
        raise InputError(f"too few rows to have some for training, validation and test: {got}")
    return np.sort(order[~held]), np.sort(order[held][::2]), np.sort(order[held][1::2])


def select(
    train: Learner, error: Error, X: Any, y: Any, Xval: Any, yval: Any, **grid: Sequence[Any]
) -> Mapping[str, Any]:
    """Return the first setting of the grid with the lowest validation error."""
    settings, _, error_val = validation_curve(train, error, X, y, Xval, yval, **grid)
    return settings[int(np.nanargmin(error_val))]
