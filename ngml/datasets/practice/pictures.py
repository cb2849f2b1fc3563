"""Cartoon faces and a cartoon bird, painted from soft ellipses."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike


def _ellipse(dx: np.ndarray, dy: np.ndarray, rx: ArrayLike, ry: ArrayLike, edge: int) -> np.ndarray:
    """1 inside the ellipse with these radii and 0 outside; a larger `edge` is a sharper one."""
    return (0.5 + edge * (1 - (dx / rx) ** 2 - (dy / ry) ** 2) / 4).clip(0, 1)


def faces(rng: Generator) -> dict[str, np.ndarray]:
    """5,000 grey 32×32 faces, unrolled by columns, each less its mean."""

    def vary(mean: float, spread: float) -> np.ndarray:
        return rng.uniform(mean - spread, mean + spread, (5000, 1, 1)).astype(np.float32)

    axis = np.linspace(-1, 1, 32, dtype=np.float32)
    x, y = axis[:, None] - vary(0, 0.08), axis - vary(0, 0.08)  # x varies slowest: by columns
    head = _ellipse(x, y, vary(0.85, 0.12), vary(1.1, 0.1), 8)
    image = head * (vary(150, 40) + vary(0, 45) * x + vary(0, 20) * y) + (1 - head) * vary(60, 50)
    from_eye, eye_level = np.abs(x) - vary(0.38, 0.06), y + vary(0.25, 0.06)
    shadows = (
        (0.6, x, y + 1.1, vary(1, 0.2), vary(0.35, 0.15)),  # hair
        (0.5, from_eye, eye_level + vary(0.22, 0.04), vary(0.24, 0.04), vary(0.06, 0.02)),  # brows
        (0.7, from_eye, eye_level, vary(0.16, 0.03), vary(0.09, 0.03)),  # eyes
        (0.3, x, y - vary(0.2, 0.05), vary(0.16, 0.04), vary(0.08, 0.02)),  # nose
        (0.55, x, y - vary(0.58, 0.06) + vary(0.5, 1) * x**2, vary(0.36, 0.1), vary(0.09, 0.04)),
    )
    for depth, dx, dy, rx, ry in shadows:
        image *= 1 - vary(depth, 0.2) * _ellipse(dx, dy, rx, ry, 2)
    X = image.reshape(5000, 1024)
    return {"X": (X - X.mean(axis=1, keepdims=True)).round()}


# Back to front: the centre (x, y), the radii, the turn in radians, and the colour.
_BIRD = (
    (0.65, -0.68, 0.20, 0.20, 0.0, (255, 236, 150)),  # sun
    (-0.75, 0.62, 0.26, 0.10, 0.9, (60, 150, 70)),  # leaves
    (0.72, 0.48, 0.26, 0.10, -0.9, (90, 175, 60)),
    (0.00, 0.72, 1.40, 0.07, -0.1, (115, 78, 48)),  # branch
    (-0.08, 0.55, 0.02, 0.18, 0.0, (60, 45, 40)),  # legs
    (0.08, 0.55, 0.02, 0.18, 0.0, (60, 45, 40)),
    (-0.58, 0.32, 0.38, 0.09, -0.4, (30, 60, 140)),  # tail
    (0.00, 0.10, 0.48, 0.35, -0.6, (240, 125, 45)),  # body
    (-0.17, 0.06, 0.40, 0.19, -0.6, (40, 95, 190)),  # wing
    (0.54, -0.28, 0.18, 0.05, 0.1, (250, 200, 40)),  # beak
    (0.25, -0.30, 0.24, 0.23, 0.0, (45, 125, 205)),  # head
    (0.32, -0.34, 0.07, 0.07, 0.0, (250, 250, 250)),  # eye
    (0.33, -0.34, 0.04, 0.04, 0.0, (15, 15, 20)),
)


def bird(rng: Generator) -> dict[str, np.ndarray]:
    """A 128×128 picture with shading and grain, so that it has thousands of colours."""
    y, x = np.mgrid[-1:1:128j, -1:1:128j][..., None]
    A = np.array([165, 205, 230]) + y * [45, 25, -20]
    for cx, cy, rx, ry, turn, colour in _BIRD:
        along = (x - cx) * np.cos(turn) + (y - cy) * np.sin(turn)
        across = (y - cy) * np.cos(turn) - (x - cx) * np.sin(turn)
        shaded = (1 - 0.2 * across / ry) * colour
        A += _ellipse(along, across, rx, ry, 14) * (shaded - A)
    return {"A": (A + rng.normal(0, 3, A.shape)).round().clip(0, 255)}
