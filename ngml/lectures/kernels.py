"""The other kernels of the lectures. Each can be called on two vectors or given to `svmTrain`."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ngml.algorithms.checks import Array, Matrix, as_count, as_dense, as_number, as_positive, refuse
from ngml.algorithms.kernels import Kernel, Linear
from ngml.system.threads import slices


@dataclass(frozen=True)
class PolynomialKernel(Kernel):
    """(x1·x2 + constant)^degree."""

    degree: int = 2
    constant: float = 1.0

    def matrix(self, A: Matrix, B: Matrix) -> Array:
        constant = as_number("constant", self.constant, least=0)
        return (Linear().matrix(A, B) + constant) ** as_count("degree", self.degree)


@dataclass(frozen=True)
class ChiSquareKernel(Kernel):
    """exp(−γ Σ (x1 − x2)² / (x1 + x2)), for histograms."""

    gamma: float = 1.0

    def matrix(self, A: Matrix, B: Matrix) -> Array:
        distances = _summed(lambda a, b: (a - b) ** 2 / np.maximum(a + b, 1e-300), A, B)
        return np.exp(-as_positive("gamma", self.gamma) * distances)


@dataclass(frozen=True)
class IntersectionKernel(Kernel):
    """Σ min(x1, x2), for histograms."""

    def matrix(self, A: Matrix, B: Matrix) -> Array:
        return _summed(np.minimum, A, B)


def _counts(histograms: Matrix) -> Array:
    histograms = np.ascontiguousarray(as_dense(histograms))
    if histograms.min() < 0:
        raise refuse("X", "histograms, with no negative entry", histograms, histograms < 0)
    return histograms


def _summed(term: Callable[[Array, Array], Array], A: Matrix, B: Matrix) -> Array:
    """Return Σ term(a, b) over the features, for each row a of A and each row b of B."""
    A, B = _counts(A), _counts(B)
    K = np.empty((len(A), len(B)))
    for across in slices(len(B), 2**15 // B.shape[1] + 1):  # in blocks that fit the cache
        for down in slices(len(A), 2**15 // B[across].size + 1):
            K[down, across] = np.einsum("abf->ab", term(A[down, None], B[across]))
    return K


def _substrings(text: str, length: int) -> Counter[str]:
    length = as_count("length", length)
    return Counter(text[i : i + length] for i in range(len(text) - length + 1))


def string_kernel(text1: str, text2: str, length: int = 3) -> float:
    """Return the number of pairs of equal substrings of this length, one from each text."""
    counts = _substrings(text2, length)
    return float(sum(times * counts[part] for part, times in _substrings(text1, length).items()))


def string_features(texts: Sequence[str], training_texts: Sequence[str], length: int = 3) -> Matrix:
    """Return sparse counts of the training texts' substrings, a row for each text.

    On these rows `linearKernel` is `string_kernel`, so `svmTrain` can learn from text.
    """
    from scipy.sparse import dok_array

    known = sorted({part for text in training_texts for part in _substrings(text, length)})
    column = {part: j for j, part in enumerate(known)}
    counts = dok_array((len(texts), len(known)))
    for i, text in enumerate(texts):
        for part, times in _substrings(text, length).items():
            if part in column:
                counts[i, column[part]] = times
    return counts.tocsr()
