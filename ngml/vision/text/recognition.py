"""Stage 3: the network reads every piece between two cuts that could be a character."""

from typing import Any, NamedTuple

import numpy as np

from ngml.vision.classifier import Classifier
from ngml.vision.text.segmentation import Segmented
from ngml.vision.text.strips import CHARACTERS, MARKS, pieces_between

_MOST_CUTS, _WIDEST = 4, 24  # that one character may span, and in columns
CUT_WEIGHT, CHARACTER_BONUS = 0.6, 0.3
_CHOICES = 6
_LOOK_ALIKES = (("0", "o", 0.3), ("1", "l", 1.5))
_FOLDED = CHARACTERS[:36] + MARKS


class Choice(NamedTuple):
    """One way to read on from a cut: to the cut `end`, with a log-probability."""

    end: int
    character: str
    """In lower case."""
    score: float
    capital: float = 0.0
    """The log-odds that it is a capital."""


class Lattice(NamedTuple):
    """A word's box, and the choices at each of its cuts but the last."""

    box: Any
    choices: list[list[Choice]]


def recognise(word: Segmented, recogniser: Classifier) -> Lattice:
    """Return the likeliest characters for each piece."""
    cuts, count = word.cuts, len(word.cuts)
    pieces = [
        (i, j)
        for i in range(count - 1)
        for j in range(i + 1, min(i + _MOST_CUTS + 1, count))
        if j == i + 1 or cuts[j] - cuts[i] <= _WIDEST
    ]
    first, last = np.array(pieces).T
    logs = -np.logaddexp(
        0, -recogniser.scores(pieces_between(word.features, cuts[first], cuts[last]))
    )
    small, capital = logs[:, 10:36], logs[:, 36:62]
    folded = np.hstack([logs[:, :10], np.logaddexp(small, capital).clip(None, 0), logs[:, 62:]])
    for digit, letter, price in _LOOK_ALIKES:  # only the neighbours can tell 1000 from 1OOO
        a, b = _FOLDED.index(digit), _FOLDED.index(letter)
        folded[:, a] = np.maximum(folded[:, a], folded[:, b] - price)
    # A piece pays for the cut that it ends on, and for each that it passes over.
    passed = np.cumsum(np.log(1 - 0.97 * word.chances))
    cutting = np.log(word.chances[last].clip(0.02)) + passed[last - 1] - passed[first]
    folded += (CUT_WEIGHT * cutting + CHARACTER_BONUS)[:, None]
    best = np.argsort(-folded, axis=1)[:, :_CHOICES]
    scores, odds = np.take_along_axis(folded, best, 1).tolist(), (capital - small).tolist()
    choices: list[list[Choice]] = [[] for _ in range(count - 1)]
    for (i, j), classes, values, case in zip(pieces, best.tolist(), scores, odds, strict=True):
        choices[i] += [
            Choice(j, _FOLDED[c], score, case[c - 10] if 10 <= c < 36 else 0.0)
            for c, score in zip(classes, values, strict=True)
            if (score > -9 and score > values[0] - 8) or (j == i + 1 and c == classes[0])
        ]
    return Lattice(word.box, choices)
