"""New features made from several old ones."""

from itertools import combinations_with_replacement
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, as_count, as_matrix, mismatch, refuse

MOST_ENTRIES = 500_000_000  # 4 GB


def count_terms(n: int, degree: int) -> int:
    """Return the number of columns that `polynomial_features` makes of n."""
    return comb(n + degree, degree) - 1


def polynomial_features(X: ArrayLike, degree: int) -> Array:
    """Return every product of 1 to `degree` columns of X (m, n): x₁, x₂, x₁², x₁x₂, x₂², ….

    There is no column of ones. A lower degree's columns are the first of a higher one's.
    """
    examples, degree = as_matrix("X", X), as_count("degree", degree, most=100)
    m, n = examples.shape
    if m * count_terms(n, degree) > MOST_ENTRIES:
        got = f"{degree}, which makes {count_terms(n, degree):,} columns of {m:,} rows"
        raise mismatch("degree", f"at most {MOST_ENTRIES:,} numbers in the result", got)
    result = np.empty((m, count_terms(n, degree)), order="F")
    result[:, :n] = examples
    place: dict[tuple[int, ...], int] = {(j,): j for j in range(n)}
    for power in range(2, degree + 1):
        for term in combinations_with_replacement(range(n), power):
            np.multiply(result[:, place[term[:-1]]], result[:, term[-1]], out=result[:, len(place)])
            place[term] = len(place)
    return result


def product_features(X: ArrayLike) -> Array:
    """Return X (m, n), then xᵢxⱼ for each i < j: frontage and depth gain their area."""
    examples = as_matrix("X", X)
    i, j = np.triu_indices(examples.shape[1], 1)
    return np.hstack([examples, examples[:, i] * examples[:, j]])


def root_features(X: ArrayLike) -> Array:
    """Return X (m, n), then √X: for a target that rises ever more slowly."""
    examples = as_matrix("X", X)
    if examples.min() < 0:
        raise refuse("X", "no negative number", examples, examples < 0)
    return np.hstack([examples, np.sqrt(examples)])
