"""A line of text as a strip of fixed height, dark on light, and the features of its columns."""

from typing import Any

import cv2
import numpy as np

from ngml.compiled.jit import compiled
from ngml.vision.pyramid import resized

HEIGHT, MARGIN = 32, 0.1  # in pixels; above and below, as a share of the text's height
SIDE = 0.4  # to its left and right
STEP = 2  # pixels to a column of features
ROWS, CHANNELS = 10, 9  # eight directions of the gradient, and the darkness
DEPTH = ROWS * CHANNELS
SPAN = 12  # columns that a classifier sees
INPUTS = SPAN * DEPTH + 1
MARKS = ".,'-:!?&/"
CHARACTERS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" + MARKS


def cut_strip(
    grey: Any, box: Any, slope: float = 0, side: float = SIDE
) -> tuple[Any, float, float]:
    """Return the strip round a box, the photo's x of its left edge, and its pixels per photo pixel.

    The text climbs by `slope`; the box gives its top and bottom at its middle.
    """
    left, top, right, bottom = box
    height = bottom - top
    scale, x = HEIGHT / (height * (1 + 2 * MARGIN)), left - side * height
    width = max(2 * STEP, round((right + side * height - x) * scale / STEP) * STEP)
    over = int(min(4, max(1, np.ceil(0.8 / scale))))  # sample finely, then average
    y, unit = top - MARGIN * height - slope * ((left + right) / 2 - x), 1 / (scale * over)
    place = np.array([[unit, 0, x + unit / 2 - 0.5], [slope * unit, unit, y + unit / 2 - 0.5]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    fine = cv2.warpAffine(
        grey, place, (width * over, HEIGHT * over), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    return (fine if over == 1 else resized(fine, width, HEIGHT)).astype(np.float32), x, scale


def column_features(strip: Any) -> Any:
    """Return (columns, DEPTH) bytes: gradients by direction, in units of the local contrast."""
    floor = 1e-3 * float(strip.max() - strip.min()) + 1e-6
    planes = _directions(cv2.GaussianBlur(strip, (3, 3), 0.55), floor)
    return _pooled((_ROW_WEIGHTS @ planes.reshape(HEIGHT, -1)).reshape(ROWS, -1, CHANNELS))


_ROW_WEIGHTS = np.exp(
    -(((np.arange(HEIGHT) - np.linspace(1.8, 29.2, ROWS)[:, None]) / 1.5) ** 2) / 2
)
_ROW_WEIGHTS = (_ROW_WEIGHTS / _ROW_WEIGHTS.sum(axis=1, keepdims=True)).astype(np.float32)


@compiled(fuse=True)
def _pooled(rows: Any) -> Any:
    width = rows.shape[1]
    features = np.empty((width // STEP, DEPTH), np.uint8)
    for j in range(len(features)):
        x = STEP * j
        before, after = max(x - 1, 0), min(x + 2, width - 1)
        for r in range(ROWS):
            for c in range(CHANNELS):
                value = 0.35 * (rows[r, x, c] + rows[r, x + 1, c])
                value += 0.15 * (rows[r, before, c] + rows[r, after, c])
                features[j, r * CHANNELS + c] = min(max(value, 0.0), 255.0)
    return features


@compiled(reorder=True)
def _directions(strip: Any, floor: float) -> Any:
    height, width = strip.shape
    planes = np.zeros((height, width, CHANNELS), np.float32)
    energy, light, square = np.zeros(width), np.zeros(width), np.zeros(width)
    for y in range(height):
        for x in range(width):
            dx = strip[y, min(x + 1, width - 1)] - strip[y, max(x - 1, 0)]
            dy = strip[min(y + 1, height - 1), x] - strip[max(y - 1, 0), x]
            # A gradient is a sum of the nearest straight direction and the nearest diagonal.
            a, b = abs(dx), abs(dy)
            planes[y, x, int(dx > 0) if a > b else 2 + int(dy > 0)] = abs(a - b)
            planes[y, x, 4 + int(dx > 0) + 2 * int(dy > 0)] = 1.414 * min(a, b)
            energy[x] += dx * dx + dy * dy
            light[x] += strip[y, x]
            square[x] += np.float64(strip[y, x]) ** 2
    overall = energy.mean() / height
    for x in range(width):
        near = slice(max(x - 12, 0), x + 13)
        mean = light[near].mean() / height
        contrast = (0.85 * energy[near].mean() / height + 0.15 * overall) ** 0.5 + floor
        spread = max(square[near].mean() / height - mean * mean, 0.0) ** 0.5 + 0.3 * contrast
        gain, shade = 150 / contrast, 40 / spread
        for y in range(height):
            for c in range(8):
                planes[y, x, c] *= gain
            planes[y, x, 8] = 64 + shade * (mean - strip[y, x])
    return planes


_ROOTS = (np.sqrt(np.arange(256) / 32) - 0.55).astype(np.float32)


@compiled()
def windows_at(features: Any, columns: Any) -> Any:
    """Return the input for a window centred on the left edge of each of these columns."""
    X = np.zeros((columns.size, INPUTS), np.float32)
    for k in range(columns.size):
        for j in range(SPAN):
            offset = (-12, -8, -5, -3, -2, -1, 0, 1, 2, 4, 7, 11)[j]
            column = features[min(max(columns[k] + offset, 0), len(features) - 1)]
            for f in range(DEPTH):
                X[k, j * DEPTH + f] = _ROOTS[column[f]]
    return X


@compiled()
def pieces_between(features: Any, starts: Any, ends: Any) -> Any:
    """Return the input for each piece: 8 samples across it, 2 on either side, and its width."""
    X = np.empty((starts.size, INPUTS), np.float32)
    for k in range(starts.size):
        start, end = starts[k], ends[k]
        for j in range(SPAN):
            if 2 <= j < SPAN - 2:
                at = start + (end - start) * (j - 1.5) / (SPAN - 4)
            else:
                at = start - (3.5, 1.0)[j] if j < 2 else end + (1.0, 3.5)[j - SPAN + 2]
            at = min(max(at - 0.5, 0.0), len(features) - 1.001)
            a, b, share = features[int(at)], features[int(at) + 1], np.float32(at - int(at))
            for f in range(DEPTH):
                X[k, j * DEPTH + f] = _ROOTS[a[f]] + share * (_ROOTS[b[f]] - _ROOTS[a[f]])
        X[k, -1] = (end - start) / 2 - 4
    return X


def looks_dark(grey: Any, box: Any) -> bool:
    """Guess whether the text in a labelled box is darker than what surrounds it."""
    strip = cut_strip(grey, box, side=0.1)[0]
    return bool(np.r_[strip[:2], strip[-2:]].mean() > strip[6:-6].mean())
