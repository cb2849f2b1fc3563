"""Inputs for grading, where the table's own would not be fair to every right solution.

Each `clear_…` says whether drawn arguments are clear of what the course never tested.
"""

from typing import Any

import numpy as np

from ngml.algorithms.anomaly import threshold_scores
from ngml.algorithms.checks import Array
from ngml.algorithms.features import with_ones
from ngml.algorithms.logistic import sigmoid
from ngml.algorithms.network import output_scores
from ngml.algorithms.text import VOCABULARY_SIZE
from ngml.course.case import Args
from ngml.course.draw import Draw
from ngml.datasets import getVocabList

COURSE_START = 1, 0.841, 0.54
_MARGIN = 1e-4  # far above rounding, even in single precision
_LARGEST_SCORE = 3.5  # h stays within 0.03 and 0.97, where an ε in the logarithm does little

# Every common stemmer agrees on these. The course graded plain words, and its ports clean the rest
# of an e-mail in different ways.
_WORDS = (  # noqa: SIM905
    "Click HERE offers removed and our orders prices free guaranteed reports questions code "
    "errors meeting files in on zzyzx"
).split()


def descent(d: Draw) -> Args:
    """k steps: long enough that a wrong order of updates shows, and too short to converge."""
    X, y, theta, alpha = d.design(), d.targets(), (8 * d.theta()).round(3), d.between(0.05, 0.15)
    return X, y, theta, round(alpha * min(1, 5 / d.k), 6), d.k


def classes(d: Draw) -> Args:
    """Every label has examples, or its classifier would have no finite optimum."""
    return d.examples(d.m + d.k), d.labels(m=d.m + d.k), d.k, d.lambda_()


def clear_of_singularity(X: Array, *_: object) -> bool:
    return bool(np.linalg.cond(X) < 20)


def clear_of_saturation(theta: Array, X: Array, *_: object) -> bool:
    return bool(np.abs(X @ theta).max() < _LARGEST_SCORE)


def clear_of_the_boundary(theta: Array, X: Array) -> bool:
    scores = X @ theta
    return bool(np.abs(scores).min() > _MARGIN and scores.min() < 0 < scores.max())


def _one_winner(scores: Array) -> bool:
    """Each row has one highest score, and not all rows in the same place."""
    second, best = np.sort(scores)[:, -2:].T
    return bool((best - second).min() > _MARGIN and np.ptp(scores.argmax(axis=1)))


def _outputs(Theta1: Array, Theta2: Array, X: Array) -> Array:
    return with_ones(sigmoid(with_ones(X) @ Theta1.T)) @ Theta2.T


def clear_of_tied_classes(all_theta: Array, X: Array) -> bool:
    """As among the course's digits, there is an example that no classifier claims."""
    scores = with_ones(X) @ all_theta.T
    return bool(scores.max(axis=1).min() < 0) and _one_winner(sigmoid(scores))


def clear_of_tied_units(Theta1: Array, Theta2: Array, X: Array) -> bool:
    return _one_winner(sigmoid(_outputs(Theta1, Theta2, X)))


def clear_of_tied_centroids(X: Array, centroids: Array) -> bool:
    return _one_winner(-np.sum((X[:, None] - centroids) ** 2, axis=2))


def clear_of_saturated_units(params: Array, *rest: Any) -> bool:
    n, hidden, labels, X, *_ = rest
    scores = output_scores(params, (n, hidden, labels), X)
    return bool(np.abs(scores).max() < _LARGEST_SCORE)


def curve(d: Draw) -> Args:
    """With two features, the first example and λ are those of the course's submit.m."""
    X, y, lambda_ = d.design(), d.targets(), d.lambda_()
    if d.n == 2:
        X[0], y[0], lambda_ = COURSE_START, 0.841, 1.0
    return X, y, d.design(d.k + 2), d.targets(d.k + 2), lambda_


def email(d: Draw) -> Args:
    """Words out of order, the vocabulary's last and first, and "the" twice.

    That one is also a part of other words.
    """
    words = getVocabList()
    return (
        " ".join(
            ["The", *d.rng.choice(_WORDS, d.m * d.n // 3), *words[-1:], *words[:1], "and the"]
        ),
    )


def word_indices(d: Draw) -> Args:
    """Some twice, and the last and the first."""
    drawn = d.rng.integers(1, VOCABULARY_SIZE + 1, d.m).repeat(2)[: 3 * d.m // 2]
    return (np.r_[drawn, VOCABULARY_SIZE, 1],)


def clusters(d: Draw) -> Args:
    """Two points or more in every cluster, and not equally many in all."""
    m = d.k * max(d.m // d.k, 2) + 1
    return d.examples(m), d.labels(m=m), d.k


def clear_of_equal_variances(X: Array) -> bool:
    variances = np.linalg.eigvalsh(X.T @ X)
    return bool(np.diff(variances).min() > 0.02 * variances[-1])


def densities(d: Draw) -> Args:
    """Densities ten steps of the search apart, so that any fine grid finds the same F1.

    As in the course, the lowest is near 0 and is an anomaly's.
    """
    yval = d.classes(d.m + 2)
    return np.r_[yval, 1], np.r_[d.rng.uniform(0.02, 1 - 0.4 * yval).round(2), 0.001]


def clear_of_tied_thresholds(yval: Array, pval: Array) -> bool:
    """One F1 is the best, and it is neither perfect nor that of flagging everything."""
    scores = threshold_scores(yval, pval, np.unique(pval) + 0.005)[2]
    second, best = np.sort(np.r_[0, scores])[-2:]
    return bool(second + _MARGIN < best < 1 and scores[-1] < best)


def ratings(d: Draw) -> Args:
    """As in the course, R is logical, and Y is 0 where R is false."""
    movies, users, features = d.m, d.n + 1, d.k - 1
    R = d.classes(movies * users).reshape(movies, users) == 1
    Y = d.rng.integers(1, 6, R.shape).astype(float) * R
    return d.normal((movies + users) * features), Y, R, users, movies, features, d.lambda_()


def clear_of_the_unrated(_: Array, Y: Array, R: Array, *__: object) -> bool:
    return bool(R.any(axis=0).all() and R.any(axis=1).all())
