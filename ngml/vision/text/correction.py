"""Stage 4: the best way through a word's choices, with a leaning towards known words.

A known word wins only if it is nearly as likely as the best free reading, so a number or a name
that was read with confidence stays as it is.
"""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ngml.tables.text import decode
from ngml.vision.text.recognition import CHARACTER_BONUS, Choice, Lattice
from ngml.vision.text.strips import MARKS

KNOWN_BONUS = 4.0  # a known word may be this much less likely, as a logarithm
SWITCH = 2.0  # the price of a digit next to a letter, or of a mark inside a word
_BEAM = 8

Reading = tuple[float, str, tuple[Choice, ...]]


class Word(NamedTuple):
    """A word in a photo. `score`, from 0 to 1, is its characters' typical probability."""

    box: Any
    text: str
    score: float


def read_words(file: Path) -> list[str]:
    """Return the words of a text file, whatever separates them."""
    return re.findall(r"[\w'&/-]+", decode(file.read_bytes()))


class WordList:
    """Known words, in any case."""

    def __init__(self, words: Iterable[str]) -> None:
        self._sorted = [*sorted({word.lower() for word in words}), "\U0010ffff"]

    def continues(self, text: str) -> bool:
        """Say whether a word starts so, or ends so but for a mark."""
        following = self._sorted[bisect_left(self._sorted, text)]
        return following.startswith(text) or (text[-1] in MARKS and text[:-1] in self)

    def __contains__(self, text: str) -> bool:
        return self._sorted[bisect_left(self._sorted, text)] == text


def _paths(lattice: Lattice, allowed: Callable[[str], bool]) -> list[Reading]:
    """Return the best readings whose every beginning is allowed: a beam search."""
    reached: list[list[Reading]] = [[(0.0, "", ())], *([] for _ in lattice.choices)]
    for paths, choices in zip(reached, lattice.choices, strict=False):
        for score, text, steps in sorted(paths, reverse=True)[:_BEAM]:
            for choice in choices:
                if allowed(longer := text + choice.character):
                    price = SWITCH * bool(text and _switches(text[-1], choice.character))
                    reached[choice.end].append(
                        (score + choice.score - price, longer, (*steps, choice))
                    )
    return reached[-1]


def _switches(a: str, b: str) -> bool:
    return a in MARKS or (b not in MARKS and a.isdigit() != b.isdigit())


def correct(lattice: Lattice, known: WordList) -> Word:
    """Return the best reading."""
    listed = [
        (score + KNOWN_BONUS * min(1, (len(text) - 1) / 4), text, steps)
        for score, text, steps in _paths(lattice, known.continues)
        if text.rstrip(MARKS) in known
    ]
    score, text, steps = max(_paths(lattice, bool) + listed)
    # Letters such as o and s look alike in both cases: after the first, the others decide.
    lean = sum(step.capital for step in steps[1:]) / max(len(steps) - 1, 1)
    cased = [
        step.character.upper()
        if step.capital + (2 * lean if i else max(lean, 0)) > 0
        else step.character
        for i, step in enumerate(steps)
    ]
    # Stray marks often read as letters, so a string that is no word and no number is doubted.
    doubt = 0.0 if text.strip(MARKS).isdigit() else KNOWN_BONUS / 2
    typical = (score - doubt) / len(text) - CHARACTER_BONUS
    return Word(lattice.box, "".join(cased), math.exp(min(typical, 0)))
