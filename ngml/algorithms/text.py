"""From an e-mail's text to its features (ex6)."""

import re
from collections.abc import Sequence
from functools import lru_cache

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


def emailFeatures(word_indices: ArrayLike) -> Array:
    """Return x (1899,): x[i−1] is 1 if word i of the vocabulary is in `word_indices`, else 0."""
    x = np.zeros(VOCABULARY_SIZE)
    x[as_labels("word_indices", word_indices, VOCABULARY_SIZE) - 1] = 1.0
    return x


# Porter's steps 2 and 3 turn compound suffixes into simple ones, and step 4 drops what is left.
_STEP_2 = {
    "ational": "ate", "tional": "tion", "enci": "ence", "anci": "ance", "izer": "ize", "bli": "ble",
    "alli": "al", "entli": "ent", "eli": "e", "ousli": "ous", "ization": "ize", "ation": "ate",
    "ator": "ate", "alism": "al", "iveness": "ive", "fulness": "ful", "ousness": "ous",
    "aliti": "al", "iviti": "ive", "biliti": "ble", "logi": "log",
}  # fmt: skip
_STEP_3 = {
    "icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic", "ful": "", "ness": "",
}  # fmt: skip
_STEP_4 = dict.fromkeys([
    "al", "ance", "ence", "er", "ic", "able", "ible", "ant", "ement", "ment", "ent", "ion", "ou",
    "ism", "ate", "iti", "ous", "ive", "ize",
], "")  # fmt: skip


def porterStemmer(word: str) -> str:
    """Return a word's stem, in lower case, by Martin Porter's own version of his algorithm (ex6).

    "possibly" gives "possibl", and "days" gives "dai". Words of one or two letters stay whole.
    """
    if not isinstance(word, str):
        raise mismatch("word", "text (a str)", type(word).__name__)
    stem = word.lower()
    if len(word) <= 2:
        return stem

    # Step 1: plurals, -ed and -ing, and a final y.
    stem = _drop_tense(re.sub(r"(?:(?<=ss)es|(?<=i)es|(?<!s)s)\Z", "", stem))
    if stem.endswith("y") and "v" in _kinds(stem[:-1]):
        stem = stem[:-1] + "i"

    stem = _replace_suffix(stem, _STEP_2, above=0)
    stem = _replace_suffix(stem, _STEP_3, above=0)
    if not stem.endswith("ion") or stem.endswith(("sion", "tion")):
        stem = _replace_suffix(stem, _STEP_4, above=1)

    # Step 5: a final e, and a final double l.
    m, short = _measure(stem[:-1])
    if stem.endswith("e") and (m > 1 or (m == 1 and not short)):
        stem = stem[:-1]
    return stem[:-1] if m > 1 and stem.endswith("ll") else stem


def _drop_tense(word: str) -> str:
    """Remove -ed or -ing, and mend the ending that is left."""
    if word.endswith("eed"):  # agreed → agree, but feed stays
        return word[:-1] if _measure(word[:-3])[0] > 0 else word
    stem = re.sub(r"(ed|ing)\Z", "", word)
    if stem == word or "v" not in (kinds := _kinds(stem)):
        return word
    if stem[-2:] == 2 * stem[-1] and kinds[-1] == "c" and stem[-1] not in "lsz":
        return stem[:-1]  # hopping → hop
    if _measure(stem) == (1, True) or stem.endswith(("at", "bl", "iz")):
        return stem + "e"  # hoping → hope
    return stem


def _replace_suffix(word: str, rules: dict[str, str], above: int) -> str:
    """Apply the rule with the longest suffix, if the measure of what comes before is `above`."""
    suffix = max(filter(word.endswith, rules), key=len, default="")
    stem = word.removesuffix(suffix)
    return stem + rules[suffix] if suffix and _measure(stem)[0] > above else word


def _measure(stem: str) -> tuple[int, bool]:
    """Return how often a consonant follows a vowel, and whether the end is short, as in "hop"."""
    kinds = _kinds(stem)
    return kinds.count("vc"), kinds.endswith("cvc") and stem[-1] not in "wxy"


def _kinds(word: str) -> str:
    """Return v for each vowel and c for each consonant. y is a vowel after a consonant."""
    kinds = ["v"]
    for letter in word:
        kinds.append("v" if letter in "aeiou" or (letter == "y" and kinds[-1] == "c") else "c")
    return "".join(kinds[1:])


_stem = lru_cache(maxsize=1 << 16)(porterStemmer)
