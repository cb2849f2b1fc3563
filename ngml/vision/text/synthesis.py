"""Lines of text that never were: free fonts on made-up backgrounds, distorted as a camera would."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ngml.vision import distortions
from ngml.vision.pyramid import resized
from ngml.vision.text.strips import CHARACTERS, HEIGHT, MARGIN

_SIZE, _CANVAS, _BASELINE = 48, 96, 66


class Sample(NamedTuple):
    """A strip, and for each word its text and the x of the cuts round its characters."""

    strip: Any
    words: list[tuple[str, Any]]


class Font:
    """A font's characters, each drawn once: its ink, left bearing and advance."""

    def __init__(self, path: Path) -> None:
        font = ImageFont.truetype(path, _SIZE)
        self.glyphs = {}
        for character in CHARACTERS:
            canvas = Image.new("L", (2 * _CANVAS, _CANVAS))
            ImageDraw.Draw(canvas).text((_SIZE, _BASELINE), character, 255, font, anchor="ls")
            left, _, right, _ = canvas.getbbox() or (_SIZE, 0, _SIZE + 1, 0)
            ink = np.asarray(canvas)[:, left:right]
            self.glyphs[character] = ink, left - _SIZE, font.getlength(character)


def random_words(words: Sequence[str], rng: np.random.Generator) -> list[str]:
    """Return one to three words as signs have them: in any case, some numbers, some nonsense."""
    case = (str.upper, str.upper, str.lower, str.capitalize, str.capitalize)[rng.integers(5)]
    line = []
    for _ in range(rng.integers(1, 4)):
        kind, word = rng.random(), words[int(rng.integers(len(words)))]
        if kind < 0.25:
            alphabet = CHARACTERS[:10] if kind < 0.12 else CHARACTERS[: rng.choice([36, 36, 71])]
            word = "".join(
                alphabet[i] for i in rng.integers(len(alphabet), size=rng.integers(1, 7))
            )
        word = word[rng.integers(3) * (len(word) > 6) :][: rng.integers(2, 12)]
        line.append(case(word) + CHARACTERS[rng.integers(62, 71)] * (rng.random() < 0.07))
    return line


def _set(font: Font, words: Sequence[str], rng: np.random.Generator) -> tuple[Any, list[Any]]:
    """Return the ink of a line, and each word's cuts."""
    tracking = rng.uniform(-2.5, 3) if rng.random() < 0.85 else rng.uniform(3, 16)
    ink = np.zeros((_CANVAS, 80 * (sum(map(len, words)) + 2 * len(words) + 4)), np.uint8)
    x, cuts = 120.0, []
    for word in words:
        spans = []
        for glyph, bearing, advance in (font.glyphs[character] for character in word):
            left = round(x + bearing)
            place = ink[:, left : left + glyph.shape[1]]
            np.maximum(place, glyph, out=place)
            spans.append((left, left + glyph.shape[1]))
            x += advance + tracking + rng.uniform(-0.8, 0.8)
        between = [(a[1] + b[0]) / 2 for a, b in pairwise(spans)]
        cuts.append(np.array([spans[0][0] - 1, *between, spans[-1][1] + 1]))
        x += rng.uniform(11, 26) + 1.3 * max(tracking, 0) + 40 * (rng.random() < 0.15)
    return ink[:, : int(x) + 120], cuts


def draw_line(font: Font, words: Sequence[str], rng: np.random.Generator) -> Sample:
    """Return a dark-on-light strip of these words."""
    ink, cuts = _set(font, words, rng)
    if (weight := rng.random()) < 0.25:
        ink = cv2.dilate(ink, np.ones((3, 3) if weight < 0.2 else (3, 5), np.uint8))
    rows = np.flatnonzero(ink.any(axis=1))
    top, bottom = (rows[0], rows[-1] + 1) if rows.size else (30, _BASELINE)
    top, bottom = min(top, _BASELINE - 22), max(bottom, _BASELINE)
    height = bottom - top
    if rng.random() < 0.25:  # parts of the lines above and below
        other = np.roll(ink, rng.integers(-60, 60), axis=1)
        for shift in (-1, 1):
            move = np.array([[1.0, 0, 0], [0, 1, shift * height * rng.uniform(1.03, 1.25)]])
            if rng.random() < 0.6:
                ink = np.maximum(ink, cv2.warpAffine(other, move, ink.shape[::-1]))
    above, below = height * (
        MARGIN + rng.normal(0.02, 0.05, 2) + 0.3 * rng.random(2) * (rng.random(2) < 0.12)
    )
    scale = HEIGHT / (height + above + below)
    across = scale * np.exp(rng.normal(-0.14, 0.24))
    left = cuts[0][0] - rng.uniform(0.1, 1.2) * height
    right = cuts[-1][-1] + rng.uniform(0.1, 1.2) * height
    width, middle = int((right - left) * across / 2 + 2) * 2, (top + bottom) / 2
    shear, climb = rng.normal(0, 0.07) * across, rng.normal(0, 2.5) / (right - left + 60)
    place = np.array(
        [
            [across, shear, -left * across - shear * middle],
            [climb, scale, (above - top) * scale - climb * (left + right) / 2],
        ]
    )
    mask = resized(
        cv2.warpAffine(ink, 2 * place, (2 * width, 2 * HEIGHT)), width, HEIGHT
    ) / np.float32(255)
    return Sample(
        _photographed(mask, rng),
        [(w, (c - left) * across) for w, c in zip(words, cuts, strict=True)],
    )


def _photographed(mask: Any, rng: np.random.Generator) -> Any:
    if rng.random() < 0.25:
        mask = distortions.elastic(mask, rng, rng.uniform(0.3, 1))
    picture = 1 - mask
    if rng.random() < 0.15:  # a shadow, a raised edge or an outline
        edge = (
            np.roll(mask, rng.integers(-2, 3, 2), (0, 1))
            if rng.random() < 0.6
            else cv2.dilate(mask, np.ones((3, 3)))
        )
        picture += np.maximum(edge - mask, 0) * rng.uniform(-0.7, 0.9)
    if rng.random() < 0.35:  # a textured wall, or worn paint
        texture = distortions.smooth_noise(mask.shape, rng.uniform(2, 12), rng) * rng.uniform(
            0, 0.2
        )
        picture += texture * (mask, 1 - mask, 1)[rng.integers(3)]
    for _ in range(rng.integers(3) * (rng.random() < 0.4)):  # the edges of a sign, and scratches
        clutter, (height, width) = np.zeros_like(mask), mask.shape
        x = int(rng.choice([2, width - 3]) + rng.integers(-3, 4))
        y = int(rng.choice([0, height - 1]))
        ends: Any = [
            ((0, y), (width, y)),
            ((x, 0), (x, height)),
            tuple(map(tuple, rng.integers(0, [width, height], (2, 2)).tolist())),
        ]
        kind = rng.integers(3)
        cv2.line(
            clutter, ends[kind][0], ends[kind][1], 1.0, 1 if kind == 2 else int(rng.integers(1, 5))
        )
        picture += clutter * (1 - mask) * rng.uniform(-1, 0.5) * (0.5 if kind == 2 else 1)
    for distortion in (distortions.lighting, distortions.blur, distortions.noise):
        picture = distortion(picture.astype(np.float32), rng)
    return picture.astype(np.float32)
