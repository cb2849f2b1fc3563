"""What a classifier sees of a picture: edges by direction, and colour, in small square cells."""

from typing import Any

import cv2
import numpy as np

from ngml.compiled.jit import compiled

CELL = 6
"""A cell's side, in pixels."""
DIRECTIONS = 12
CHANNELS = DIRECTIONS + DIRECTIONS // 2 + 4
"""Edges with their sign and without it, the edges' strength, and three of colour."""


def cells(picture: Any) -> Any:
    """Return (rows, columns, CHANNELS) bytes for an RGB picture that is whole cells in size."""
    dx, dy = _gradients(picture)
    strength, angle = cv2.cartToPolar(dx, dy)
    rows, columns = picture.shape[0] // CELL, picture.shape[1] // CELL
    colour = cv2.resize(picture, (columns, rows), interpolation=cv2.INTER_LINEAR)
    return _normalised(_histograms(strength, angle), colour)


def centred(features: Any) -> Any:
    """Return the bytes as float32 near 0, as the classifiers take them."""
    X = features.astype(np.float32)
    X -= 64
    X *= 1 / 64
    return X


@compiled()
def _gradients(picture: Any) -> tuple[Any, Any]:
    """At each pixel, the gradient of the colour that changes most."""
    height, width = picture.shape[:2]
    dx, dy = np.zeros((height, width), np.float32), np.zeros((height, width), np.float32)
    across, down = np.zeros(3 * width, np.float32), np.zeros(3 * width, np.float32)
    lines = picture.reshape(height, 3 * width)
    for y in range(1, height - 1):
        above, left, right, below = lines[y - 1], lines[y], lines[y, 6:], lines[y + 1]
        inner = across[3:]
        for i in range(3 * width - 6):
            inner[i] = np.float32(right[i]) - np.float32(left[i])
        for i in range(3 * width):
            down[i] = np.float32(below[i]) - np.float32(above[i])
        for x in range(width):
            a, b = across[3 * x], down[3 * x]
            for c in range(1, 3):
                u, v = across[3 * x + c], down[3 * x + c]
                stronger = u * u + v * v > a * a + b * b
                a, b = u if stronger else a, v if stronger else b
            dx[y, x], dy[y, x] = a, b
    return dx, dy


@compiled(fuse=True)
def _histograms(strength: Any, angle: Any) -> Any:
    """Share each edge among the two nearest directions and the four nearest cells.

    The result has a border of one cell.
    """
    height, width = strength.shape
    sums = np.zeros((height // CELL + 2, width // CELL + 2, DIRECTIONS), np.float32)
    line = np.zeros(sums.shape[1:], np.float32)
    flat = line.reshape(-1)
    place = (np.arange(max(height, width)) + 0.5) / CELL + 0.5
    cell = place.astype(np.uint32)
    share = (place - cell).astype(np.float32)
    for y in range(height):
        flat[:] = 0
        for x in range(width):
            turn = angle[y, x] * np.float32(0.99999 * DIRECTIONS / (2 * np.pi))
            first = np.uint32(turn)
            second = np.uint32(first + 1 if first < DIRECTIONS - 1 else 0)
            b = strength[y, x] * (turn - np.float32(first))
            a, j, k, s = strength[y, x] - b, cell[x], np.uint32(cell[x] + 1), share[x]
            line[j, first] += a - a * s
            line[j, second] += b - b * s
            line[k, first] += a * s
            line[k, second] += b * s
        upper, lower, s = sums[cell[y]].reshape(-1), sums[cell[y] + 1].reshape(-1), share[y]
        for i in range(flat.size):
            upper[i] += flat[i] - flat[i] * s
            lower[i] += flat[i] * s
    return sums


@compiled(reorder=True)
def _normalised(sums: Any, colour: Any) -> Any:
    """Divide by the edges' strength nearby, so that contrast matters little, and take roots."""
    rows, columns = colour.shape[:2]
    total, half = sums.sum(axis=2), DIRECTIONS // 2
    out = np.empty((rows, columns, CHANNELS), np.uint8)
    for y in range(rows):
        for x in range(columns):
            own = near = total[y + 1, x + 1]
            for i in range(3):
                for j in range(3):
                    near += total[y + i, x + j]
            gain = np.float32(200**2 / (near / 10 + 2 * CELL**2))
            for d in range(half):
                a, b = sums[y + 1, x + 1, d] * gain, sums[y + 1, x + 1, d + half] * gain
                out[y, x, d] = min(np.sqrt(max(a, 0)), 255)
                out[y, x, d + half] = min(np.sqrt(max(b, 0)), 255)
                out[y, x, d + DIRECTIONS] = min(max(np.sqrt(max(a + b, 0)) * 1.5 - 40, 0), 255)
            r, g, b = float(colour[y, x, 0]), float(colour[y, x, 1]), float(colour[y, x, 2])
            out[y, x, -4] = min(np.sqrt(max(own, 0)) * 2, 255)
            out[y, x, -3] = (r + g + b) / 6
            out[y, x, -2] = min(max(64 + 1.5 * (r - g), 0), 160)
            out[y, x, -1] = min(max(64 + (g - b), 0), 160)
    return out
