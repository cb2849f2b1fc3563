"""Training the three networks: on synthetic lines, and on the "train" part of labelled photos."""

from collections.abc import Iterator, Sequence
from typing import Any

import cv2
import numpy as np

from ngml.datasets.pictures import read_picture
from ngml.vision import distortions
from ngml.vision.boxes import areas, as_boxes, intersections
from ngml.vision.classifier import Classifier, train_classifier
from ngml.vision.labels import Labels
from ngml.vision.pyramid import resized
from ngml.vision.text.detection import proposals, window_inputs
from ngml.vision.text.strips import (
    CHARACTERS,
    INPUTS,
    STEP,
    column_features,
    cut_strip,
    looks_dark,
    pieces_between,
    windows_at,
)
from ngml.vision.text.synthesis import Font, Sample, draw_line, random_words

BATCH = 256


def synthetic_lines(
    fonts: Sequence[Font], words: Sequence[str], count: int, rng: np.random.Generator
) -> Iterator[Sample]:
    """Yield lines of text. Some are light on dark, which must be read as nothing."""
    for _ in range(count):
        sample = draw_line(fonts[int(rng.integers(len(fonts)))], random_words(words, rng), rng)
        yield Sample(1 - sample.strip, []) if rng.random() < 0.05 else sample


def real_lines(photos: Labels, copies: int, rng: np.random.Generator) -> Iterator[Sample]:
    """Yield distorted copies of each labelled word, and strips of what is no text."""
    for path, labels in photos.items():
        grey = read_picture(path, "L")
        for label in labels:
            text, (left, top, right, bottom) = label.get("text") or "?", label["box"]
            if not set(text) <= set(CHARACTERS) or len(label.get("chars", ())) != len(text):
                continue
            edges = np.array([left, *(box[2] for box in label["chars"])], float)
            dark = looks_dark(grey, label["box"])
            for _ in range(copies):
                up, down = rng.normal(0, 0.045, 2) * (bottom - top)
                box = left, top + up, right, bottom + down
                strip, x, scale = cut_strip(
                    grey if dark else 255 - grey, box, side=rng.uniform(0.1, 0.3)
                )
                width = round(strip.shape[1] * np.exp(rng.normal(0, 0.15)) / STEP) * STEP
                cuts = (edges - x) * scale * width / strip.shape[1]
                strip = resized((strip - strip.min()) / (np.ptp(strip) + 1), width, len(strip))
                for distortion in (distortions.elastic, distortions.blur, distortions.noise):
                    strip = distortion(strip, rng, 0.5).astype(np.float32)
                yield Sample(strip, [(text, cuts)])
        for each in (grey, 255 - grey):
            boxes = proposals(each)
            boxes += np.outer(boxes[:, 3] - boxes[:, 1], [-1.5, 0, 1.5, 0])
            clear = (
                intersections(boxes, as_boxes([label["box"] for label in labels])).sum(axis=1) == 0
            )
            for box in rng.permutation(boxes[clear & (boxes[:, 3] - boxes[:, 1] > 14)])[
                : copies // 2
            ]:
                yield Sample(cut_strip(each, box)[0], [])


class Strips:
    """Many lines' features end to end, with what is true of each column and of many pieces."""

    def __init__(self, samples: Iterator[Sample], rng: np.random.Generator) -> None:
        features, targets, pieces, start = [], [], [], 0
        for strip, words in samples:
            columns = np.pad(column_features(strip), ((4, 4), (0, 0)), "edge")
            x, truth = np.arange(len(columns)) - 4.0, np.zeros((len(columns), 2), np.float16)
            for text, pixels in words:
                cuts = pixels / STEP
                truth[:, 0] = np.maximum(
                    truth[:, 0], (1.4 - np.abs(x[:, None] - cuts).min(axis=1)).clip(0, 1)
                )
                truth[:, 1] = np.maximum(
                    truth[:, 1], (np.minimum(x - cuts[0], cuts[-1] - x) + 0.5).clip(0, 1)
                )
                pieces.append(_pieces(text, cuts + start + 4, rng))
            if not words:
                at = rng.uniform(4, len(columns) - 4, len(columns) // 8) + start
                pieces.append(
                    np.c_[
                        at,
                        np.minimum(at + rng.uniform(2, 15, at.size), start + len(columns)),
                        np.full(at.size, -1),
                    ]
                )
            features.append(columns)
            targets.append(truth)
            start += len(columns)
        self.features, self.targets, self.pieces = map(np.concatenate, (features, targets, pieces))


def _pieces(text: str, cuts: Any, rng: np.random.Generator) -> Any:
    """Return rows of start, end and class: each character, and (as −1) parts and pairs of them."""
    rows = []
    for i, character in enumerate(text):
        start, end = cuts[i], cuts[i + 1]
        rows.append((start, end, CHARACTERS.index(character)))
        kind, inside = rng.random(), start + (end - start) * rng.uniform(0.3, 0.7)
        if kind < 0.3 and end - start > 5:
            rows.append((start, inside, -1) if kind < 0.15 else (inside, end, -1))
        elif kind < 0.5 and i + 1 < len(text) and min(end - start, cuts[i + 2] - end) > 2:
            rows.append((start, cuts[i + 2], -1))
        elif kind < 0.65 and end - start > 6 and 0 < i < len(text) - 1:
            rows.append((cuts[i - 1], inside, -1) if kind < 0.575 else (inside, cuts[i + 2], -1))
    return np.array(rows)


def train_splitter(strips: Strips, steps: int, rng: np.random.Generator) -> Classifier:
    """Learn, for the middle of a window, whether a cut is there and whether a word is."""

    def batch() -> tuple[Any, Any]:
        columns = rng.integers(len(strips.features), size=BATCH)
        return windows_at(strips.features, columns), strips.targets[columns].astype(np.float32)

    return train_classifier([INPUTS, 160, 48, 2], batch, steps, rng, rate=3e-3)


def train_recogniser(strips: Strips, steps: int, rng: np.random.Generator) -> Classifier:
    """Learn which character a piece is. For a piece that is none, no output is active."""

    def batch() -> tuple[Any, Any]:
        start, end, label = strips.pieces[rng.integers(len(strips.pieces), size=2 * BATCH)].T
        slips = rng.normal(0, 0.45, (2, start.size))
        X = pieces_between(
            strips.features, start + slips[0], np.maximum(end + slips[1], start + slips[0] + 1)
        )
        return X, (label[:, None] == np.arange(len(CHARACTERS))).astype(np.float32)

    return train_classifier([INPUTS, 448, 224, len(CHARACTERS)], batch, steps, rng, rate=4e-3)


def labelled_windows(
    photos: Labels, copies: int, rng: np.random.Generator
) -> Iterator[tuple[Any, Any]]:
    """Yield the proposals in rescaled and recoloured copies of the photos, and which are text."""
    for path, labels in photos.items():
        picture = read_picture(path, "RGB").astype(np.float32)
        for copy in range(copies):
            mix = rng.dirichlet([1, 1, 1]) if copy else np.array([0.3, 0.59, 0.11])
            scales = np.exp(rng.uniform(-0.7, 0.1) + rng.normal(0, 0.1, 2)) if copy else np.ones(2)
            grey = resized(
                cv2.transform(picture, mix[None]), *(scales * picture.shape[1::-1])
            ).astype(np.uint8)
            words = as_boxes([label["box"] for label in labels]) * np.tile(scales, 2)
            for each in (grey, 255 - grey):
                if len(boxes := proposals(each)):
                    text, other = _which_are_text(each, boxes, words)
                    yield (
                        window_inputs(each, boxes)[text | other].astype(np.float16),
                        text[text | other],
                    )


def _which_are_text(grey: Any, boxes: Any, words: Any) -> tuple[Any, Any]:
    """Return which boxes are surely dark letters, and which surely not."""
    dark = np.array([looks_dark(grey, word) for word in words], bool)
    inside = intersections(boxes, words) / areas(boxes)[:, None]
    tall = (boxes[:, 3] - boxes[:, 1])[:, None] / (words[:, 3] - words[:, 1])
    text = ((inside > 0.75) & (tall > 0.48) & dark).any(axis=1)
    return text, ~((inside > 0.55) & (tall > 0.38) & dark).any(axis=1)


def synthetic_windows(
    samples: Iterator[Sample], rng: np.random.Generator
) -> Iterator[tuple[Any, Any]]:
    """Yield the proposals that are letters in synthetic lines, at various sizes and contrasts."""
    for strip, words in samples:
        scale = np.exp(rng.uniform(-0.3, 1))
        grey = (128 + (strip - 0.5) * rng.uniform(30, 200)).clip(0, 255).astype(np.uint8)
        grey = resized(
            np.pad(grey, 4, "edge"), (grey.shape[1] + 8) * scale, (len(grey) + 8) * scale
        )
        boxes = proposals(grey)
        spans = as_boxes([(cuts[0] + 3, 4, cuts[-1] + 5, 36) for _, cuts in words]) * scale
        inside = (intersections(boxes, spans) / areas(boxes)[:, None] > 0.9).any(axis=1)
        if len(boxes := boxes[inside & (boxes[:, 3] - boxes[:, 1] > 14 * scale)][:6]):
            yield window_inputs(grey, boxes).astype(np.float16), np.ones(len(boxes), bool)


def train_spotter(
    windows: Sequence[tuple[Any, Any]], steps: int, rng: np.random.Generator
) -> Classifier:
    """Learn whether a window holds text."""
    X, y = map(np.concatenate, zip(*windows, strict=True))

    def batch() -> tuple[Any, Any]:
        rows = rng.integers(len(y), size=BATCH)
        kept = rng.random((BATCH, X.shape[1]), np.float32) > 0.15  # the photos are few: drop inputs
        return X[rows] * kept.astype(np.float32) / np.float32(0.85), y[rows, None].astype(
            np.float32
        )

    return train_classifier([X.shape[1], 96, 32, 1], batch, steps, rng, shrink=3e-5)
