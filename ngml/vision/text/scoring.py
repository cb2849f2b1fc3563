"""How well photos are read, and the ceiling analysis of the pipeline."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from ngml.datasets.pictures import read_picture
from ngml.vision.boxes import overlaps
from ngml.vision.ceiling import Ceiling, Stage, ceiling_analysis
from ngml.vision.text.correction import Word
from ngml.vision.text.detection import Line
from ngml.vision.text.pipeline import Pipeline, best_words
from ngml.vision.text.recognition import Choice, Lattice
from ngml.vision.text.segmentation import Segmented
from ngml.vision.text.strips import SIDE, STEP, column_features, cut_strip, looks_dark

Labels = Sequence[Mapping[str, Any]]
Photo = tuple[Any, Labels]


def plain(text: str | None) -> str:
    """Return text as it is compared: a to z and digits, or "" if under three of them."""
    letters = re.sub("[^a-z0-9]", "", normalize("NFKD", (text or "").lower()))
    return letters if len(letters) >= 3 else ""


def word_f1(found: Sequence[Sequence[Word]], labelled: Sequence[Labels]) -> float:
    """Return F1 over all photos. A word is right if its text is, and its box has IoU ≥ ½."""
    right = claimed = due = 0
    for words, labels in zip(found, labelled, strict=True):
        texts = [plain(label["text"]) for label in labels]
        due += sum(map(bool, texts))
        free = set(range(len(labels)))
        for word in (word for word in words if plain(word.text)):
            near = np.flatnonzero(overlaps(word.box, [label["box"] for label in labels])[0] >= 0.5)
            match = next((i for i in near if i in free and texts[i] == plain(word.text)), None)
            free.discard(match)
            right += match is not None
            claimed += match is not None or all(texts[i] for i in near)
    return 2 * right / max(claimed + due, 1)


def word_accuracy(pipeline: Pipeline, photos: Sequence[Photo]) -> float:
    """Return the share of the scored words that are read exactly, given their boxes."""
    scored = [(grey, each) for grey, labels in photos for each in labels if plain(each["text"])]
    read = (
        plain(pipeline.read_box(grey, each["box"]).text) == plain(each["text"])
        for grey, each in scored
    )
    return sum(read) / len(scored)


def opened(labels: Mapping[Path, Labels]) -> list[Photo]:
    """Return each photo, in grey, with its labels."""
    return [(read_picture(path, "L"), each) for path, each in labels.items()]


def _true_cuts(grey: Any, label: Mapping[str, Any]) -> Segmented:
    strip, x, scale = cut_strip(grey, label["box"], side=SIDE / 2)
    cuts = (np.array([label["box"][0], *(box[2] for box in label["chars"])]) - x) * scale / STEP
    features = column_features(strip if looks_dark(grey, label["box"]) else 255 - strip)
    return Segmented(label["box"], features, cuts, np.ones(cuts.size))


def _true_characters(label: Mapping[str, Any]) -> Lattice:
    return Lattice(
        label["box"], [[Choice(i + 1, c, 1.0)] for i, c in enumerate(label["text"].lower())]
    )


def pipeline_ceiling(pipeline: Pipeline, photos: Sequence[Photo]) -> Ceiling:
    """Return word F1 as each stage in turn is replaced by the labels' words and characters."""

    def truth(make: Any) -> Any:
        return lambda photo: [make(photo[0], label) for label in photo[1] if label["text"]]

    stages = [
        Stage(
            "Text detection",
            lambda photo, _: pipeline.detect(photo[0]),
            truth(lambda _, label: Line(label["box"])),
        ),
        Stage(
            "Character segmentation",
            lambda photo, lines: [w for line in lines for w in pipeline.segment(photo[0], line)],
            truth(_true_cuts),
        ),
        Stage(
            "Character recognition",
            lambda _, words: list(map(pipeline.recognise, words)),
            truth(lambda _, label: _true_characters(label)),
        ),
        Stage(
            "Word correction",
            lambda _, lattices: best_words(list(map(pipeline.correct, lattices))),
            truth(lambda _, label: Word(label["box"], label["text"], 1.0)),
        ),
    ]
    return ceiling_analysis(stages, photos, lambda found: word_f1(found, [p[1] for p in photos]))
