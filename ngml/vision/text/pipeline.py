"""The four stages, joined."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from ngml.algorithms.checks import mismatch
from ngml.system.arrays import ArrayFormat
from ngml.system.threads import for_small_products
from ngml.vision.boxes import as_boxes, suppress
from ngml.vision.classifier import Classifier
from ngml.vision.pyramid import resized
from ngml.vision.text.correction import Word, WordList, correct
from ngml.vision.text.detection import Line, find_lines
from ngml.vision.text.recognition import Lattice, recognise
from ngml.vision.text.segmentation import Segmented, segment

FORMAT = ArrayFormat("set of OCR weights", 2, first_mark="format")
WEIGHTS = Path(__file__).parents[1] / "weights" / "text.npz"
MOST_PIXELS = 2_000_000  # a larger photo is searched at this size
THRESHOLD = 0.5


@dataclass(frozen=True)
class Pipeline:
    """Photo OCR. Put a stage of your own in with `dataclasses.replace(pipeline, detect=…)`."""

    detect: Callable[[Any], list[Line]]
    segment: Callable[[Any, Line], list[Segmented]]
    recognise: Callable[[Segmented], Lattice]
    correct: Callable[[Lattice], Word]

    def read(self, grey: Any, threshold: float = THRESHOLD) -> list[Word]:
        """Return the words of a grey uint8 picture, from the top down, with boxes in its pixels."""
        grey = _checked(grey)
        scale = min(1.0, (MOST_PIXELS / grey.size) ** 0.5)
        small = resized(grey, grey.shape[1] * scale, len(grey) * scale) if scale < 1 else grey
        with for_small_products():
            pieces = [piece for line in self.detect(small) for piece in self.segment(small, line)]
            words = best_words([self.correct(self.recognise(piece)) for piece in pieces], threshold)
        limits = np.tile(grey.shape[::-1], 2)
        boxes = (as_boxes([word.box for word in words]) / scale).clip(0, limits).round().astype(int)
        return [word._replace(box=box) for word, box in zip(words, boxes.tolist(), strict=True)]

    def find(self, grey: Any, threshold: float = THRESHOLD) -> list[dict[str, Any]]:
        """Return what `read` does, in the form that `Detector.find` uses, with a "text" too."""
        return [w._replace(score=round(w.score, 3))._asdict() for w in self.read(grey, threshold)]

    def read_box(self, grey: Any, box: Sequence[float]) -> Word:
        """Return the one word in a box (left, top, right, bottom)."""
        if len(box) != 4 or not (box[0] < box[2] and box[1] < box[3]):
            raise mismatch("box", "left, top, right and bottom", box)
        with for_small_products():
            pieces = self.segment(_checked(grey), Line(tuple(box)))
            return max((self.correct(self.recognise(piece)) for piece in pieces), key=_worth)


def _checked(grey: Any) -> Any:
    grey = np.ascontiguousarray(grey)
    if grey.ndim != 2 or grey.dtype != np.uint8 or not grey.size:
        raise mismatch("grey", "a uint8 picture (height, width)", f"{grey.dtype} {grey.shape}")
    return grey


def _worth(word: Word) -> float:
    return word.score * sum(map(str.isalnum, word.text)) ** 0.5


def best_words(words: Sequence[Word], threshold: float = THRESHOLD) -> list[Word]:
    """Keep the confident words and, of those that overlap, the best; put them in reading order."""
    # Almost anything looks like one or two characters, so those must be surer.
    words = [w for w in words if _worth(w) and w.score ** max(1, 6 - 2 * len(w.text)) >= threshold]
    kept = [words[i] for i in suppress([w.box for w in words], list(map(_worth, words)), 0.4, True)]
    rows: list[list[Word]] = []
    for word in sorted(kept, key=lambda word: word.box[1] + word.box[3]):
        if rows and (word.box[1] + word.box[3]) / 2 < rows[-1][0].box[3]:
            rows[-1].append(word)
        else:
            rows.append([word])
    return [word for row in rows for word in sorted(row, key=lambda word: word.box[0])]


@cache
def _weights(file: Path) -> dict[str, Any]:
    with FORMAT.opened(file) as (arrays, _):
        names = ("spotter", "splitter", "recogniser")
        listed = WordList(arrays["words"].tobytes().decode().split())
        return {name: Classifier.from_arrays(arrays, name) for name in names} | {"words": listed}


def load_pipeline(words: Iterable[str] | None = None, weights: Path = WEIGHTS) -> Pipeline:
    """Return the trained pipeline. `words` replaces the general word list."""
    trained = _weights(Path(weights))
    return Pipeline(
        partial(find_lines, classifier=trained["spotter"]),
        partial(segment, splitter=trained["splitter"]),
        partial(recognise, recogniser=trained["recogniser"]),
        partial(correct, known=trained["words"] if words is None else WordList(words)),
    )
