"""Distortions that keep a picture's meaning, to make more examples from few.

Each takes and returns a grey float32 picture with values of about 0 to 1.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, as_count, as_matrix, as_vector, mismatch
from ngml.algorithms.randomness import Seed, Stream, as_stream
from ngml.vision.pyramid import resized


def smooth_noise(shape: tuple[int, ...], scale: float, rng: Stream) -> Any:
    """Return normal noise that varies over about `scale` pixels."""
    coarse = rng.standard_normal([int(side / scale) + 2 for side in shape]).astype(np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def affine(picture: Any, rng: Stream, strength: float = 1) -> Any:
    """Scale, turn, shear and shift it a little, about its centre."""
    centre = (np.array(picture.shape[::-1]) - 1) / 2
    A = np.eye(2) + strength * rng.uniform(-0.15, 0.15, (2, 2))
    shift = centre - A @ centre + strength * rng.uniform(-0.05, 0.05, 2) * min(picture.shape)
    return cv2.warpAffine(
        picture, np.c_[A, shift], picture.shape[::-1], borderMode=cv2.BORDER_REPLICATE
    )


def elastic(picture: Any, rng: Stream, strength: float = 1) -> Any:
    """Push it about as if it were drawn on rubber."""
    side = min(picture.shape)
    y, x = np.indices(picture.shape, np.float32)
    for place in (x, y):
        place += smooth_noise(picture.shape, side / 2.5, rng) * (0.025 * side * strength)
    return cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def blur(picture: Any, rng: Stream, strength: float = 1) -> Any:
    """Lose detail: by a lower resolution, or as out of focus."""
    height, width = picture.shape
    if rng.random() < 0.5:
        scale = 1 / (1 + 2.2 * strength * rng.random() ** 1.5)
        return resized(resized(picture, width * scale, height * scale), width, height)
    x, y = 0.2 + 0.045 * min(height, width) * strength * rng.random() * rng.uniform(0.5, 1, 2)
    return cv2.GaussianBlur(picture, (0, 0), x, sigmaY=y)


def noise(picture: Any, rng: Stream, strength: float = 1) -> Any:
    """Add grain."""
    return picture + smooth_noise(picture.shape, rng.uniform(1.2, 3), rng) * (
        0.13 * strength * rng.random() ** 2
    )


def lighting(picture: Any, rng: Stream, strength: float = 1) -> Any:
    """Light it unevenly."""
    light = smooth_noise(picture.shape, min(picture.shape) * rng.uniform(0.7, 3), rng)
    return (picture + 0.2) * np.exp(light * (0.3 * strength * rng.random() ** 2)) - 0.2


def enlarge(
    X: ArrayLike,
    y: ArrayLike,
    height: int,
    copies: int,
    distortions: Any = (affine, elastic),
    rng: Seed = None,
) -> tuple[Array, Any]:
    """Return X and y, followed by `copies` distorted copies of each example.

    Each row of X is a picture `height` pixels high, unrolled by columns as the course's are.
    """
    examples, stream = as_matrix("X", X), as_stream(rng)
    as_vector("y", y, len(examples))
    if examples.shape[1] % as_count("height", height):
        raise mismatch("height", f"a divisor of X's {examples.shape[1]} columns", height)
    rows = list(examples)
    for row in rows * as_count("copies", copies, least=0):
        picture = np.ascontiguousarray(row.reshape(-1, height).T, np.float32)
        for distortion in distortions:
            picture = distortion(picture, stream)
        rows.append(picture.ravel("F"))
    return np.array(rows), np.tile(np.ravel(y), copies + 1)
