"""Many training examples from few boxes: altered copies of photos, and boxes placed near others."""

from typing import Any, NamedTuple

import cv2
import numpy as np

from ngml.algorithms.checks import Array
from ngml.vision.boxes import overlaps
from ngml.vision.detector.model import sides
from ngml.vision.detector.windows import Levels, levels_of


class Scene(NamedTuple):
    """A photo's pyramid and its true boxes."""

    levels: Levels
    truth: Array

    def fit(self, boxes: Array) -> Array:
        """Return each box's best IoU with a true one."""
        return overlaps(boxes, self.truth).max(axis=1, initial=0)

    def near(self, count: int, spread: float, rng: np.random.Generator) -> Array:
        """Return true boxes, shifted and stretched by about `spread` of their size."""
        if not len(self.truth):
            return self.truth
        boxes = self.truth[rng.integers(len(self.truth), size=count)]
        size = sides(boxes)[:, :2]
        noise = rng.normal(0, spread, (3, count, 2))
        centres = boxes[:, :2] + size * (0.5 + noise[0] * [1.2, 0.5])
        half = size / 2 * np.exp(noise[1] * [1.2, 0.4] + 0.8 * noise[2, :, :1])
        return np.c_[centres - half, centres + half]

    def anywhere(self, count: int, aspect: float, rng: np.random.Generator) -> Array:
        """Return boxes of this shape, of any size and place."""
        extent = np.array(self.levels[0][1].shape[1::-1])
        shape = np.array([aspect, 1])
        size = shape * (extent / shape).min() * np.exp(rng.uniform(-2, 0, (count, 1)))
        corners = rng.random((count, 2)) * (extent - size)
        return np.c_[corners, corners + size]


def altered(picture: Any, truth: Array, rng: np.random.Generator) -> Scene:
    """Return the photo perhaps mirrored, and a little tilted, stretched and recoloured."""
    height, width = picture.shape[:2]
    scale = rng.uniform(0.6, 1.1) * np.array([rng.uniform(0.88, 1.14), 1])
    warp = np.diag(scale * [rng.choice([-1, 1]), 1]) + rng.normal(0, 0.03, (2, 2)) * (1 - np.eye(2))
    size = np.ceil(scale * [width, height])
    shift = size / 2 - warp @ [width / 2, height / 2]
    picture = cv2.warpAffine(
        picture, np.c_[warp, shift], size.astype(int).tolist(), borderMode=cv2.BORDER_REPLICATE
    )
    centres = (truth[:, :2] + truth[:, 2:]) / 2 @ warp.T + shift
    half = sides(truth)[:, :2] * scale / 2
    saturation = rng.uniform(0.6, 1.4) if rng.random() < 0.9 else 0
    mix = (saturation * np.eye(3) + (1 - saturation) / 3) * rng.uniform(0.94, 1.06, (3, 1))
    tones = 255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.3)) * rng.uniform(0.7, 1.2)
    picture = cv2.LUT(cv2.transform(picture, mix), tones.clip(0, 255).astype(np.uint8))
    return Scene(levels_of(picture), np.c_[centres - half, centres + half])
