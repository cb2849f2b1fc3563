"""Boxes, as rows of left, top, right and bottom. Right and bottom are exclusive."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, Indices


def as_boxes(boxes: ArrayLike) -> Array:
    """Return (k, 4) floats."""
    return np.asarray(boxes, float).reshape(-1, 4)


def areas(boxes: Array) -> Array:
    """Return each box's area."""
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])


def intersections(A: Array, B: Array) -> Array:
    """Return the area that each box of A (down) shares with each of B (across)."""
    sides = np.minimum(A[:, None, 2:], B[:, 2:]) - np.maximum(A[:, None, :2], B[:, :2])
    return sides[..., 0].clip(0) * sides[..., 1].clip(0)


def overlaps(A: ArrayLike, B: ArrayLike, of_smaller: bool = False) -> Array:
    """Return each pair's intersection over its union, or over the smaller box."""
    A, B = as_boxes(A), as_boxes(B)
    shared, a, b = intersections(A, B), areas(A)[:, None], areas(B)
    return shared / np.maximum(np.minimum(a, b) if of_smaller else a + b - shared, 1e-9)


def suppress(boxes: Any, scores: Any, limit: float, of_smaller: bool = False) -> Indices:
    """Return the boxes to keep, best first: each overlaps no better kept one by over `limit`."""
    boxes, left, kept = as_boxes(boxes), np.argsort(-np.asarray(scores), kind="stable"), []
    while left.size:
        kept.append(left[0])
        left = left[1:][overlaps(boxes[left[0]], boxes[left[1:]], of_smaller)[0] <= limit]
    return np.array(kept, np.int64)
