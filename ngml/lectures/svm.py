"""A support vector machine for several classes: one machine for each pair, and a vote."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import (
    Array,
    Indices,
    as_count,
    as_data,
    as_labels,
    as_matrix,
    as_positive,
)
from ngml.algorithms.kernels import Kernel, KernelFunction, Linear, Pairwise
from ngml.algorithms.recognition import confirm, for_new_examples, recognise
from ngml.algorithms.svm import LARGE, kernel_sums, smo, svmTrain
from ngml.compiled import CAN_COMPILE

_SHARED_ROWS = 1000  # up to here, all pairs and all values of C share one kernel matrix


class MulticlassSvm(NamedTuple):
    """Column p of `beta` (s, pairs) and `b[p]` favour the higher label of pair p."""

    X: Array
    beta: Array
    b: Array
    num_labels: int
    kernel: Kernel
    kernelFunction: KernelFunction | None = None

    def decisions(self, X: ArrayLike) -> Array:
        """Return (m, pairs): Σ βᵢ k(xᵢ, x) + b."""
        examples = as_matrix("X", X, columns=self.X.shape[1])
        kernel = for_new_examples(self.kernelFunction or self.kernel, self.kernel, self.X, examples)
        if isinstance(kernel, Linear):
            return examples @ (self.X.T @ self.beta) + self.b
        return kernel_sums(kernel, self.X, self.beta, examples) + self.b

    def scores(self, X: ArrayLike) -> Array:
        """Return (m, num_labels): each label's votes, with less than ½ added to break ties."""
        decisions = self.decisions(X)
        votes, sums = np.zeros((2, len(decisions), self.num_labels))
        for (low, high), each in zip(label_pairs(self.num_labels), decisions.T, strict=True):
            votes[:, low - 1] += each < 0
            votes[:, high - 1] += each >= 0
            sums[:, low - 1] -= each
            sums[:, high - 1] += each
        return votes + sums / (3 * (np.abs(sums) + 1))

    def margins(self, X: ArrayLike) -> Array:
        """Return (m, num_labels): each label's narrowest lead, positive if it wins every pair."""
        decisions = self.decisions(X)
        least = np.full((self.num_labels, len(decisions)), np.inf)
        for (low, high), each in zip(label_pairs(self.num_labels), decisions.T, strict=True):
            least[low - 1] = np.minimum(least[low - 1], -each)
            least[high - 1] = np.minimum(least[high - 1], each)
        return least.T

    def predict(self, X: ArrayLike) -> Indices:
        """Return the label, from 1, with the most votes."""
        return self.scores(X).argmax(axis=1) + 1


def label_pairs(num_labels: int) -> list[tuple[int, int]]:
    """Return (1, 2), (1, 3), …, in the order of the machines."""
    return list(combinations(range(1, num_labels + 1), 2))


def train_multiclass_svm(
    X: ArrayLike, y: ArrayLike, num_labels: int, C: float, kernelFunction: KernelFunction
) -> MulticlassSvm:
    """Return the machines for X (m, n) and labels y (m,) from 1 to num_labels."""
    X, y = as_data(X, y)
    K, C = as_count("num_labels", num_labels, least=2), as_positive("C", C)
    examples, y = as_matrix("X", X), as_labels("y", y, K)
    model = next(svm_path(examples, y, K, [C], recognise(kernelFunction, examples)))
    if confirm(kernelFunction, model.kernel, model.X, examples):
        return model._replace(kernelFunction=kernelFunction)
    return next(svm_path(examples, y, K, [C], Pairwise(kernelFunction)))


def svm_path(
    X: Array, y: Indices, num_labels: int, Cs: Sequence[float], kernel: Kernel
) -> Iterator[MulticlassSvm]:
    """Yield the machines for each C, in rising order."""
    pairs = label_pairs(num_labels)
    gram = (
        kernel.matrix(X, X) if not isinstance(kernel, Pairwise) and len(X) <= _SHARED_ROWS else None
    )
    solve = smo
    if CAN_COMPILE and gram is not None and len(X) * (num_labels - 1) >= LARGE:
        from ngml.compiled.smo import take_steps as solve  # the same steps, compiled
    paths = [_pair_path(X, y, pair, Cs, kernel, gram, solve) for pair in pairs]
    for solutions in zip(*paths, strict=True):
        support = np.unique(np.concatenate([[0], *(rows for rows, _, _ in solutions)]))
        beta, b = np.zeros((support.size, len(pairs))), np.zeros(len(pairs))
        for p, (rows, weights, b[p]) in enumerate(solutions):
            beta[support.searchsorted(rows), p] = weights
        yield MulticlassSvm(X[support], beta, b, num_labels, kernel)


def _pair_path(
    X: Array,
    y: Indices,
    pair: tuple[int, int],
    Cs: Sequence[float],
    kernel: Kernel,
    gram: Array | None,
    solve: Callable[..., bool],
) -> Iterator[tuple[Indices, Array, float]]:
    """Yield, for each C, the rows of the support vectors, their β, and b.

    Given all the kernel's values in `gram`, each C's steps go on from where the last one's ended.
    """
    rows = np.flatnonzero((y == pair[0]) | (y == pair[1]))
    signs = np.where(y[rows] == pair[1], 1.0, -1.0)
    beta, g, b = np.zeros(rows.size), signs.copy(), float(np.sign(signs.sum()))
    done = abs(signs.sum()) == signs.size  # a label with no example loses
    for C in Cs:
        if not done and gram is not None:
            low, high = np.minimum(C * signs, 0.0), np.maximum(C * signs, 0.0)
            K = gram if rows.size == len(X) else gram[np.ix_(rows, rows)]
            if solve(K, beta, g, low, high, 5e-4, 100 * rows.size):
                b = (g[beta < high].max() + g[beta > low].min()) / 2
            else:
                gram = None
        if not done and gram is None:
            model, beta = svmTrain(X[rows], signs, C, kernel), np.zeros(rows.size)
            beta[model.rows], b = model.alphas * model.y, model.b
        done = done or np.abs(beta).max() < C  # no bound binds: nor will a wider one
        yield rows[beta != 0], beta[beta != 0], b
