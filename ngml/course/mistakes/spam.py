"""Mistakes in the SVM and the spam features."""

from dataclasses import replace
from typing import Any

import numpy as np

from ngml.algorithms.checks import Array
from ngml.algorithms.kernels import gaussianKernel
from ngml.algorithms.svm import GRID, dataset3Params, svmPredict, svmTrain
from ngml.algorithms.text import emailFeatures
from ngml.course.mistakes.mistake import mistakes_in
from ngml.course.mistakes.regression import FROM_ZERO
from ngml.datasets import getVocabList, processEmail


def _other_stemmer(word: str) -> str:
    from nltk.stem.porter import PorterStemmer

    return PorterStemmer().stem(word)


def _counts(word_indices: Array) -> Any:
    return np.bincount(word_indices.astype(int) - 1, minlength=1899)


def _without_repeats(text: str) -> Any:
    return np.array(list(dict.fromkeys(processEmail(text))))


def _places_in_a_list(text: str) -> Any:
    """Every word of the vocabulary that contains the stem, as from `strfind` or `in`."""
    vocab = getVocabList()
    stems = [vocab[index - 1] for index in processEmail(text)]
    return np.array([i for stem in stems for i, word in enumerate(vocab, 1) if stem in word])


MISTAKES = [
    *mistakes_in(
        "ex6.gaussianKernel",
        {
            "σ is used as γ: the exponent is −‖x1 − x2‖²/2σ²": (
                lambda x1, x2, sigma: np.exp(-sigma * np.sum((x1 - x2) ** 2))
            ),
            "σ is not squared": lambda x1, x2, sigma: gaussianKernel(x1, x2, sigma**0.5),
            "the 2 of 2σ² is missing": lambda *args: gaussianKernel(*args) ** 2,
            "/2*σ² multiplies by σ²: put brackets round the denominator": (
                lambda x1, x2, sigma: gaussianKernel(x1, x2, 1 / sigma)
            ),
            "the distance is not squared": (
                lambda x1, x2, sigma: np.exp(-np.linalg.norm(x1 - x2) / (2 * sigma**2))
            ),
            "the exponent's minus sign is missing": lambda *args: np.divide(
                1, gaussianKernel(*args)
            ),
            "you squared the sum of the differences: square each, then sum": (
                lambda x1, x2, sigma: gaussianKernel(x1.sum(), x2.sum(), sigma)
            ),
        },
    ),
    *mistakes_in(
        "ex6.svmTrain",
        {
            "C is divided by m, as λ is elsewhere": (
                lambda X, Y, C, *rest: svmTrain(X, Y, C / len(X), *rest)
            ),
        },
    ),
    *mistakes_in(
        "ex6.svmPredict",
        {
            "the bias b is left out": lambda model, X: svmPredict(replace(model, b=0.0), X),
            "the classes are −1 and 1, not 0 and 1": lambda *args: 2 * svmPredict(*args) - 1,
        },
    ),
    *mistakes_in(
        "ex6.dataset3Params",
        {
            "C and σ are swapped": lambda *args: dataset3Params(*args)[::-1],
            "this is the last pair tried, not the best": lambda *_: (GRID[-1], GRID[-1]),
            "the pair is chosen by its training error: use the validation set": (
                lambda X, y, *_: dataset3Params(X, y, X, y)
            ),
        },
    ),
    *mistakes_in("ex6.porterStemmer", {"this is another Porter stemmer": _other_stemmer}),
    *mistakes_in(
        "ex6.processEmail",
        {
            FROM_ZERO: lambda text: processEmail(text) - 1,
            "a word that occurs again is dropped: keep every occurrence": _without_repeats,
            "the indices are sorted: keep the e-mail's order": (
                lambda text: np.sort(processEmail(text))
            ),
            "the indices are in reverse: append each to the end": (
                lambda text: processEmail(text)[::-1]
            ),
            "a part of a word counts as a match: compare whole words": _places_in_a_list,
            "a tab splits words here; in the course it does not": (
                lambda text: processEmail(text.replace("\t", " "))
            ),
        },
    ),
    *mistakes_in(
        "ex6.emailFeatures",
        {
            "these are counts: a feature is 1 however often its word occurs": _counts,
            "each 1 is one place late: word i is at [i − 1] in Python": (
                lambda word_indices: np.roll(emailFeatures(word_indices), 1)
            ),
            "the first features are set, not those that the indices name": (
                lambda word_indices: np.arange(1899) < len(word_indices)
            ),
        },
    ),
]
