"""Small sets of points, each shaped to make the point of its exercise."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

Arrays = dict[str, np.ndarray]


def _parts(draw: Callable[[int], tuple[np.ndarray, np.ndarray]], sizes: dict[str, int]) -> Arrays:
    """Draw X and y, Xval and yval and so on, with the given number of examples in each."""
    arrays = {}
    for part, m in sizes.items():
        arrays[f"X{part}"], arrays[f"y{part}"] = draw(m)
    return arrays


def profits(rng: Generator) -> Arrays:
    """A noisy line over many small towns and a few cities."""
    population = 5 + 18 * rng.beta(0.7, 2.8, 97)
    profit = 1.25 * population - 4.5 + rng.normal(0, 2.5, 97)
    return {"X": population.round(4)[:, None], "y": profit.round(4)}


def house_prices(rng: Generator) -> Arrays:
    """Two related features on very different scales, so that α = 1 is best and 1.5 diverges."""
    area = rng.lognormal(7.55, 0.33, 47).round()
    rooms = (1.8 + area / 1400 + rng.normal(0, 0.55, 47)).round().clip(1, 5)
    price = 80_000 + 135 * area - 4000 * rooms + rng.normal(0, 50_000, 47)
    return {"X": np.column_stack([area, rooms]), "y": price.round(-2)}


def admissions(rng: Generator) -> Arrays:
    """Two exam scores that a line nearly separates."""
    X = rng.uniform(30, 100, (100, 2)).round(2)
    return {"X": X, "y": X.sum(axis=1) + rng.normal(0, 10, 100) > 124}


def microchips(rng: Generator) -> Arrays:
    """A ring of rejects round the accepted chips, blurred enough for λ = 0 to overfit."""
    radius, angle = np.sqrt(rng.uniform(0, 1, 118)), rng.uniform(0, 2 * np.pi, 118)
    disc = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    X = disc @ [[0.95, -0.1], [-0.1, 0.95]] + [0.1, 0.15]
    return {"X": X.round(5), "y": radius + rng.normal(0, 0.13, 118) < 0.7}


def water_flow(rng: Generator) -> Arrays:
    """A curve that a line underfits, with too few examples for a polynomial of degree 8."""

    def draw(m: int) -> tuple[np.ndarray, np.ndarray]:
        level = rng.uniform(-48, 40, m)
        return level[:, None], 0.0052 * (level + 48) ** 2 + 4 + rng.normal(0, 3, m)

    return _parts(draw, {"": 12, "val": 21, "test": 21})


def gap_with_outlier(rng: Generator) -> Arrays:
    """Two classes with a wide gap, and one stray point that only a large C gets right."""
    y = np.arange(51) >= 30
    along = rng.uniform(-1.4, 1.4, 51)
    across = np.where(y, 1, -1) * rng.uniform(0.45, 1.1, 51)
    along[-1], across[-1] = -2.3, -0.5
    return {"X": np.column_stack([along, across]) @ [[0.8, -0.6], [0.6, 0.8]] + [2.3, 3], "y": y}


def winding_bands(rng: Generator) -> Arrays:
    """Classes that only a curved boundary separates."""
    X = rng.uniform([0.04, 0.4], 1, (2000, 2))
    height = np.abs(X[:, 1] - 0.7 - 0.11 * np.sin(9 * X[:, 0])) - 0.11
    keep = np.flatnonzero(np.abs(height) > 0.015)[:863]
    return {"X": X[keep], "y": height[keep] > 0}


def overlapping_halves(rng: Generator) -> Arrays:
    """A noisy, wavy boundary, for which C and σ are worth choosing."""

    def draw(m: int) -> tuple[np.ndarray, np.ndarray]:
        X = rng.uniform([-0.6, -0.65], [0.3, 0.55], (m, 2))
        return X, X[:, 1] + 0.6 * X[:, 0] + 0.18 * np.sin(10 * X[:, 0]) > rng.normal(-0.1, 0.06, m)

    return _parts(draw, {"": 211, "val": 200})


def correlated_pair(rng: Generator) -> Arrays:
    """A cloud with one main direction."""
    return {"X": rng.normal(size=(50, 2)) @ [[1.1, 0.9], [-0.35, 0.4]] + [4, 5]}


def three_clusters(rng: Generator) -> Arrays:
    """Three round clusters."""
    centres = np.tile([[2.0, 5.0], [3.0, 1.0], [6.0, 3.0]], (100, 1))
    return {"X": centres + rng.normal(0, [0.8, 0.45], (300, 2))}


def servers(rng: Generator, m: int, m_val: int, n: int) -> Arrays:
    """Gaussian readings; the last 6 training and 9 validation examples are planted outliers."""
    spread = rng.uniform(1, 1.4, n)

    def draw(size: int, outliers: int) -> np.ndarray:
        z = rng.normal(size=(size, n))
        far = z[-outliers:]
        distance = np.sqrt(n) + rng.uniform(2.5, 6, (outliers, 1))
        far *= distance / np.linalg.norm(far, axis=1, keepdims=True)
        return 15 + spread * z

    return {"X": draw(m, 6), "Xval": draw(m_val, 9), "yval": np.arange(m_val) >= m_val - 9}
