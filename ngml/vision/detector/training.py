"""Training a detector, stage by stage, each on the mistakes of the stages before it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ngml.algorithms.checks import Array
from ngml.datasets.pictures import read_picture
from ngml.errors import InputError
from ngml.vision.boxes import as_boxes, overlaps
from ngml.vision.classifier import Classifier, train_classifier
from ngml.vision.detector.examples import Scene, altered
from ngml.vision.detector.features import CELL, CHANNELS, centred
from ngml.vision.detector.model import REACH, Detector, moved, sides
from ngml.vision.detector.windows import SIDE, Window, describe, reduced, slide

MOST_ZOOM = 3

Examples = list[tuple[Any, Any]]
"""Blocks of features, each with its targets."""


def train_detector(
    labels: Mapping[Path, Sequence[dict[str, Any]]], seed: int = 0, effort: float = 1.0
) -> Detector:
    """Learn from each photo's boxes, as `read_labels` gives them. Time grows with `effort`."""
    photos = [(path, as_boxes([e["box"] for e in entries])) for path, entries in labels.items()]
    if not any(len(truth) for _, truth in photos):
        raise InputError("there is nothing to learn from: no photo has a box")
    trainer = _Trainer(photos, seed, effort)
    linear = trainer.linear()
    mover = trainer.mover()
    judge = trainer.judge(linear, mover)
    return Detector(trainer.zoom, trainer.coarse, trainer.fine, linear, mover, judge)


def _read(path: Path, boxes: Array, zoom: float) -> tuple[Any, Array]:
    picture, back = reduced(read_picture(path), zoom)
    truth = (boxes / back).clip(0, np.tile(picture.shape[1::-1], 2))
    if not (sides(truth) > 0).all():
        raise InputError(f"{path}: one of its boxes lies outside the photo")
    return picture, truth


def _zoom(heights: Array, window: Window) -> float:
    """Return the enlargement at which nine boxes in ten are as high as the window, or higher."""
    usual, small = window.rows * CELL / np.percentile(heights, [50, 10])
    if usual > MOST_ZOOM:
        raise InputError(
            f"the boxes are too small: most are under {window.rows * CELL / MOST_ZOOM:.0f} pixels "
            f"high with the photo reduced to {SIDE} pixels. Crop the photos closer"
        )
    return float(np.clip(small, 1, MOST_ZOOM))


class _Trainer:
    def __init__(self, photos: list[tuple[Path, Array]], seed: int, effort: float) -> None:
        self.rng, self.effort = np.random.default_rng(seed), effort
        width, height = sides(np.concatenate([_read(*photo, 1)[1] for photo in photos])).T[:2]
        self.aspect = float(np.median(width / height))
        self.coarse, self.fine = Window.shaped(self.aspect, 40), Window.shaped(self.aspect, 76)
        self.zoom = _zoom(height, self.coarse)
        self.labelled = np.array([len(truth) > 0 for _, truth in photos])
        self.photo = lru_cache(round(200 / self.zoom**2))(lambda i: _read(*photos[i], self.zoom))

    def linear(self) -> Classifier:
        """Start with random negatives, then twice add those that the classifier gets wrong."""
        examples: Examples = []
        linear = None
        for _ in range(3):
            for scene in self._scenes(70):
                if linear is None:
                    others = scene.anywhere(60, self.aspect, self.rng)
                else:
                    others = slide(scene.levels, self.coarse, linear, 60)
                right = scene.near(20, 0.05, self.rng)
                centres = (right[:, 0] + right[:, 2]) / 2
                half = sides(right)[:, 1] * self.coarse.columns / self.coarse.rows / 2
                right[:, 0], right[:, 2] = centres - half, centres + half
                boxes = np.r_[right, others[scene.fit(others) < 0.3]]
                targets = np.arange(len(boxes))[:, None] < len(right)
                examples.append((describe(scene.levels, boxes, self.coarse), targets))
            linear = self._learn(examples, [], 1000, shrink=3e-3)
        assert linear is not None
        return linear

    def mover(self) -> Classifier:
        """Learn the way from a box to the true one that it overlaps most."""
        examples: Examples = []
        for scene in self._scenes(400):
            if len(scene.truth):
                boxes = np.r_[scene.near(70, 0.17, self.rng), scene.near(20, 0.07, self.rng)]
                boxes = boxes[scene.fit(boxes) > 0.3]
                goals = scene.truth[overlaps(boxes, scene.truth).argmax(axis=1)]
                targets = ((goals - boxes) / sides(boxes) / REACH).clip(-1, 1) / 2 + 0.5
                examples.append((describe(scene.levels, boxes, self.fine), targets))
        return self._learn(examples, [64], 3000, shrink=1e-4)

    def judge(self, linear: Classifier, mover: Classifier) -> Classifier:
        """Learn how well a box fits, on what the earlier stages let through and on near misses."""
        examples: Examples = []
        for scene in self._scenes(300):
            found = slide(scene.levels, self.coarse, linear, 100)
            found = moved(found, describe(scene.levels, found, self.fine), mover)
            boxes = np.r_[found, scene.near(25, 0.06, self.rng), scene.near(25, 0.25, self.rng)]
            boxes = np.r_[boxes, scene.anywhere(10, self.aspect, self.rng)]
            targets = ((scene.fit(boxes)[:, None] - 0.4) / 0.35).clip(0, 1)
            examples.append((describe(scene.levels, boxes, self.fine), targets))
        return self._learn(examples, [96], 4000, shrink=1e-4)

    def _scenes(self, count: int) -> Iterator[Scene]:
        """Yield altered photos, at least half of them with boxes, however rare those are."""
        count = max(2, round(count * self.effort))
        full, empty = (self.rng.permutation(np.flatnonzero(self.labelled == b)) for b in (1, 0))
        blanks = round(count * min(0.5, len(empty) / len(self.labelled)))
        for i in np.r_[np.resize(full, count - blanks), np.resize(empty, blanks)]:
            yield altered(*self.photo(i), self.rng)

    def _learn(
        self, examples: Examples, hidden: list[int], steps: int, shrink: float
    ) -> Classifier:
        X = np.concatenate([features for features, _ in examples])
        Y = np.concatenate([targets for _, targets in examples]).astype(np.float32)

        def batch() -> tuple[Any, Any]:
            rows = self.rng.integers(len(X), size=128)
            # Some cells are hidden, so that no answer hangs on a few of them.
            grid = centred(X[rows]).reshape(len(rows), -1, CHANNELS)
            grid *= (self.rng.random((*grid.shape[:2], 1)) > 0.25) / np.float32(0.75)
            return grid.reshape(len(rows), -1), Y[rows]

        sizes, steps = [X.shape[1], *hidden, Y.shape[1]], max(300, round(steps * self.effort))
        return train_classifier(sizes, batch, steps, self.rng, shrink=shrink)
