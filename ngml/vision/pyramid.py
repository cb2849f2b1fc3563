"""A picture at several scales, so that one window finds things of any size."""

from typing import Any

import cv2


def resized(picture: Any, width: float, height: float) -> Any:
    """Return the picture at this size, averaging where it shrinks."""
    size = max(1, round(width)), max(1, round(height))
    shrinks = size[0] * size[1] < picture.shape[0] * picture.shape[1]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def pyramid(picture: Any, step: float, smallest: int) -> list[tuple[float, Any]]:
    """Return (scale, picture) from the full size down by `step`, while `smallest` pixels high."""
    height, width = picture.shape[:2]
    levels, scale = [(1.0, picture)], 1 / step
    while height * scale >= smallest:
        # From a level at least twice as large: cheap, and blurred only once more.
        source = next((p for s, p in reversed(levels) if s >= 2 * scale), picture)
        levels.append((scale, resized(source, width * scale, height * scale)))
        scale /= step
    return levels
