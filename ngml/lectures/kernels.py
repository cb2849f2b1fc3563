"""The other kernels of the lectures. Each can be called on two vectors or given to `svmTrain`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ngml.algorithms.checks import Array, Matrix, as_count, as_dense, as_number, as_positive, refuse
from ngml.algorithms.kernels import Kernel, Linear
from ngml.compiled.jit import compiled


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
        return np.exp(-as_positive("gamma", self.gamma) * _summed(_counts(A), _counts(B), True))


@dataclass(frozen=True)
class IntersectionKernel(Kernel):
    """Σ min(x1, x2), for histograms."""

    def matrix(self, A: Matrix, B: Matrix) -> Array:
        return _summed(_counts(A), _counts(B), False)


def _counts(histograms: Matrix) -> Array:
    histograms = np.ascontiguousarray(as_dense(histograms))
    if histograms.min() < 0:
        raise refuse("X", "histograms, with no negative entry", histograms, histograms < 0)
    return histograms


@compiled(reorder=True)
def _summed(A: Array, B: Array, chi_square: bool) -> Array:
    K = np.empty((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(B)):
            total = 0.0
            for f in range(A.shape[1]):
                a, b = A[i, f], B[j, f]
                total += (a - b) ** 2 / max(a + b, 1e-300) if chi_square else min(a, b)
            K[i, j] = total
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
