"""Logarithms and roots that make skewed features look more Gaussian."""

import numpy as np

from ngml.algorithms.checks import Array

NAMES = {1.0: "none", 0.5: "square root", 1 / 3: "cube root", 0.0: "logarithm"}
_SAMPLE = 5000  # rows enough to measure a skew


def no_transforms(n: int) -> Array:
    """Return transforms that leave n columns as they are."""
    return np.tile([1.0, 0.0, 1.0], (n, 1))


def choose_transforms(X: Array) -> Array:
    """Return a row (power, low, c) for each column of X: the transform that leaves least skew.

    It stands for (x − low + c) to that power, or for its logarithm if the power is 0; low is the
    column's minimum. Only columns with a clear tail to the right are changed.
    """
    transforms = no_transforms(X.shape[1])
    sample = X[:: len(X) // _SAMPLE + 1]
    for j, low in enumerate(X.min(axis=0)):
        # A few outliers are what the detector is to find: they must not pass for a tail.
        x = sample[:, j].clip(*np.quantile(sample[:, j], [0.01, 0.99], method="nearest"))
        if np.unique(x).size > 2 and _skew(x) > max(0.4, 2 * (6 / x.size) ** 0.5):
            shifts = [low] * bool(low > 0) + [x.std() * share for share in (0.01, 0.1, 1)]
            options = [(power, low, c) for power in NAMES if power < 1 for c in shifts]
            transforms[j] = min(options, key=lambda option: abs(_skew(_bend(x, *option))))
    return transforms


def _skew(x: Array) -> float:
    z = (x - x.mean()) / x.std()
    return float((z * z * z).mean())


def _bend(x: Array, power: float, low: float, c: float) -> Array:
    """Box and Cox's transform; below `low` it goes on along its tangent, so any x is safe."""
    t = (x - low) / c
    log = np.log1p(np.maximum(t, 0))
    return (np.expm1(power * log) / power if power else log) + np.minimum(t, 0)


def apply_transforms(X: Array, transforms: Array) -> Array:
    """Return X with its columns transformed."""
    bent = np.flatnonzero(transforms[:, 0] != 1)
    result = X.copy() if bent.size else X
    for j in bent:
        result[:, j] = _bend(X[:, j], *transforms[j])
    return result


def log_slope(X: Array, transforms: Array) -> Array:
    """Return what to add to the log-density of each transformed row, to get that of the row."""
    total = np.zeros(len(X))
    for j in np.flatnonzero(transforms[:, 0] != 1):
        power, low, c = transforms[j]
        total += (power - 1) * np.log1p(np.maximum(X[:, j] - low, 0) / c) - np.log(c)
    return total
