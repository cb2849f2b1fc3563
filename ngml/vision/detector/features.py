"""What a classifier sees of a picture: edges by direction, and colour, in small square cells."""

from functools import lru_cache
from typing import Any

import cv2
import numpy as np

CELL = 6
"""A cell's side, in pixels."""
DIRECTIONS = 12
CHANNELS = DIRECTIONS + DIRECTIONS // 2 + 4
"""Edges with their sign and without it, the edges' strength, and three of colour."""


def cells(picture: Any) -> Any:
    """Return (rows, columns, CHANNELS) bytes for an RGB picture that is whole cells in size."""
    strength, angle = cv2.cartToPolar(*_gradients(picture))
    rows, columns = picture.shape[0] // CELL, picture.shape[1] // CELL
    colour = cv2.resize(picture, (columns, rows), interpolation=cv2.INTER_LINEAR)
    return _normalised(_histograms(strength, angle), colour)


def centred(features: Any) -> Any:
    """Return the bytes as float32 near 0, as the classifiers take them."""
    X = features.astype(np.float32)
    X -= 64
    X *= 1 / 64
    return X


def _gradients(picture: Any) -> tuple[Any, Any]:
    """At each pixel, the gradient of the colour that changes most."""
    across, down = (cv2.Sobel(picture, cv2.CV_16S, *axis, ksize=1) for axis in ((1, 0), (0, 1)))
    u, v = (np.array(cv2.split(each), np.float32) for each in (across, down))
    squares = u * u + v * v
    dx, dy, best = u[0], v[0], squares[0]
    for colour in (1, 2):
        stronger = (squares[colour] > best).view(np.uint8)
        dx, dy = cv2.copyTo(u[colour], stronger, dx), cv2.copyTo(v[colour], stronger, dy)
        np.maximum(best, squares[colour], out=best)
    dx[:: len(dx) - 1] = 0  # the first and last rows have no neighbours to compare
    return dx, dy


def _histograms(strength: Any, angle: Any) -> Any:
    """Share each edge among the two nearest directions and the four nearest cells.

    The result is (DIRECTIONS, rows + 2, columns + 2): it has a border of one cell.
    """
    height, width = strength.shape
    turn = angle * np.float32(0.99999 * DIRECTIONS / (2 * np.pi))
    first = np.floor(turn)
    to_second = strength * (turn - first)
    places = first.astype(np.intp) * width + _first_places(height, width)
    planes = np.zeros(height * (DIRECTIONS + 1) * width, np.float32)  # by row, direction, column
    planes[places], planes[width:][places] = strength - to_second, to_second

    # A row of pixels adds to its own row of cells, and to the one above or below.
    parts = _shares(CELL) @ planes.reshape(height // CELL, CELL, -1)
    rows = np.zeros((len(parts) + 2, parts.shape[2]), np.float32)
    for place in range(3):
        rows[place : place + len(parts)] += parts[:, place]
    sums = (rows.reshape(-1, width) @ _shares(width).T).reshape(len(rows), DIRECTIONS + 1, -1)
    sums[:, 0] += sums[:, DIRECTIONS]  # a full turn
    return np.ascontiguousarray(sums[:, :DIRECTIONS].swapaxes(0, 1))


@lru_cache(maxsize=1)
def _first_places(height: int, width: int) -> Any:
    return np.arange(height)[:, None] * (DIRECTIONS + 1) * width + np.arange(width)


@lru_cache(maxsize=64)
def _shares(pixels: int) -> Any:
    """Return each cell's share of each pixel of a line, falling to 0 a cell from its middle."""
    middles = np.arange(-0.5, pixels // CELL + 1)[:, None]
    distances = np.abs((np.arange(pixels) + 0.5) / CELL - middles)
    return np.maximum(1 - distances, 0).astype(np.float32)


def _normalised(sums: Any, colour: Any) -> Any:
    """Divide by the edges' strength nearby, so that contrast matters little, and take roots."""
    total, half = sums.sum(axis=0), DIRECTIONS // 2
    own = total[1:-1, 1:-1]
    near = own + cv2.boxFilter(total, -1, (3, 3), normalize=False)[1:-1, 1:-1]
    signed = np.maximum(sums[:, 1:-1, 1:-1], 0) * (200**2 / (near / 10 + 2 * CELL**2))
    r, g, b = colour.transpose(2, 0, 1).astype(np.float32)
    hues = np.array([64 + 1.5 * (r - g), 64 + (g - b)]).clip(max=160)
    unsigned = np.sqrt(signed[:half] + signed[half:]) * 1.5 - 40
    rest = [np.sqrt(np.maximum(own, 0)) * 2, (r + g + b) / 6]
    planes = np.concatenate([np.sqrt(signed), unsigned, rest, hues])
    return np.ascontiguousarray(planes.clip(0, 255).astype(np.uint8).transpose(1, 2, 0))
