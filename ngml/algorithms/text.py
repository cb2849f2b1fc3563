"""From an e-mail's text to its features (ex6)."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, Indices, as_labels, mismatch

VOCABULARY_SIZE = 1899

# In this order. The look-behind tries an address once a word, which keeps long words linear.
_REPLACEMENTS = [
    (re.compile(pattern, re.ASCII), replacement)
    for pattern, replacement in [
        (r"<[^<>]+>", " "),
        (r"[0-9]+", "number"),
        (r"https?://\S*", "httpaddr"),
        (r"(?<!\S)\S[^\s@]*+@\S+", "emailaddr"),
        (r"\$+", "dollar"),
    ]
]
_DELIMITERS = re.compile("[" + re.escape(" \r\n@$/#.-:&*+=[]?!(){},'\">_<;%") + "]+")  # not tab
_DROPPED = re.compile(r"[^a-z0-9]+")


def email_stems(email_contents: str) -> list[str]:
    """Clean an e-mail's text, and return the stem of each word."""
    if not isinstance(email_contents, str):
        raise mismatch("email_contents", "text (a str)", type(email_contents).__name__)
    text = email_contents.lower()
    for pattern, replacement in _REPLACEMENTS:
        text = pattern.sub(replacement, text)
    return [_stem(word) for token in _DELIMITERS.split(text) if (word := _DROPPED.sub("", token))]


def word_indices(email_contents: str, vocab: Sequence[str]) -> Indices:
    """Return the place in `vocab`, from 1, of each known word's stem, in order, with repeats."""
    stems, places = email_stems(email_contents), _places(tuple(vocab))
    return np.array([places[stem] for stem in stems if stem in places], dtype=np.int64)


@lru_cache(maxsize=4)
def _places(vocab: tuple[str, ...]) -> dict[str, int]:
    return {word: place for place, word in reversed(list(enumerate(vocab, 1))) if word}


def porterStemmer(word: str) -> str:
    """Return a word's stem, in lower case, by Martin Porter's own version of his algorithm (ex6).

    "possibly" gives "possibl", and "days" gives "dai". Words of one or two letters stay whole.
    """
    if not isinstance(word, str):
        raise mismatch("word", "text (a str)", type(word).__name__)
    return _stem(word)


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    return _stemmer().stem(word)


@cache
def _stemmer() -> Any:
    from nltk.stem.porter import PorterStemmer

    return PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS)  # the default mode has other rules


def emailFeatures(word_indices: ArrayLike) -> Array:
    """Return x (1899,): x[i−1] is 1 if word i of the vocabulary is in `word_indices`, else 0."""
    x = np.zeros(VOCABULARY_SIZE)
    x[as_labels("word_indices", word_indices, VOCABULARY_SIZE) - 1] = 1.0
    return x
