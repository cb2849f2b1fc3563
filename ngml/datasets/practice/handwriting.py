"""Digit-like glyphs, and a network that reads whichever digits are in use."""

import zlib

import numpy as np
from numpy.random import Generator

# The pen's path for 0..9, as xy pairs on a grid of 0..9 with y downwards.
_STROKES = (
    "40 21 14 17 39 59 77 84 71 50 40",
    "32 50 55 59",
    "12 30 60 72 74 19 49 89",
    "11 40 71 63 44 75 77 59 18",
    "30 15 85 65 61 69",
    "80 20 24 53 75 77 59 18",
    "60 32 16 28 49 78 76 54 16",
    "10 80 54 39",
    "44 22 30 60 72 44 17 39 69 77 44",
    "72 50 21 13 35 64 72 76 59",
)
_trained: dict[int, dict[str, np.ndarray]] = {}  # by the digits' checksum: ex3 and ex4 share them


def glyphs(rng: Generator) -> dict[str, np.ndarray]:
    """500 shaky 20×20 drawings of each digit, 0 (label 10) first, unrolled by columns."""
    images = [_draw(rng, stroke, 500) for stroke in _STROKES]
    return {"X": np.concatenate(images), "y": np.repeat([10, *range(1, 10)], 500)}


def _draw(rng: Generator, stroke: str, m: int) -> np.ndarray:
    corners = np.array([divmod(int(pair), 10) for pair in stroke.split()]) - 4.5
    shaky = corners + rng.normal(0, 0.55, (m, *corners.shape))
    slant = np.diag([1.05, 1.3]) + rng.normal(0, [[0.13, 0.13], [0.25, 0.08]], (m, 2, 2))
    placed = shaky @ slant + rng.normal(9.5, 0.6, (m, 1, 2))
    step = np.linspace(0, 1, 10, endpoint=False)[:, None, None]
    dots = placed[:, None, :-1] + step * np.diff(placed, axis=1)[:, None]
    length = np.linalg.norm(np.diff(placed, axis=1), axis=2)  # long strokes need more ink a dot
    # A round dot is a product of two bell curves, so one matrix product sums all of them.
    bells = np.exp(-((dots.reshape(m, -1, 2, 1) - np.arange(20)) ** 2) / 0.8)
    ink = (bells[:, :, 0] * np.tile(length, 10)[..., None]).transpose(0, 2, 1) @ bells[:, :, 1]
    return np.tanh(ink.reshape(m, 400) * rng.uniform(0.08, 0.2, (m, 1))).round(3)


def weights(rng: Generator, X: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    """A 400-25-10 network trained on these digits, as in ex4."""
    key = zlib.crc32(X.tobytes() + y.tobytes())
    if key not in _trained:
        _trained[key] = _train(rng, X, y)
    return _trained[key]


def _train(rng: Generator, X: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    from threadpoolctl import threadpool_limits

    from ngml.algorithms.fmincg import fmincg
    from ngml.algorithms.network import layers_of, nnCostFunction

    start = rng.uniform(-0.12, 0.12, 25 * 401 + 10 * 26)
    with threadpool_limits(1):  # rounding, and so the weights, would vary with the thread count
        params, _, _ = fmincg(nnCostFunction, start, {"MaxIter": 60}, 400, 25, 10, X, y, 1.0)
    return dict(zip(("Theta1", "Theta2"), layers_of(params, (400, 25, 10)), strict=True))
