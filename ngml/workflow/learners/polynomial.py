"""What linear and logistic regression share: polynomial terms, and the choice of their degree."""

from collections.abc import Mapping, Sequence
from typing import Any

from ngml.algorithms.checks import Array, as_count, mismatch
from ngml.algorithms.features import featureNormalize
from ngml.lectures.features import count_terms, polynomial_features
from ngml.workflow.learners.supervised import Candidate, Family, grid

MOST_DEGREE = 8
MOST_TERMS, MOST_WORK = 300, 2e9  # for a degree above 1; the work is rows × terms² × classes
ASKED_TERMS = 5000  # the limit for a degree that the user asks for


def terms(X: Array, degree: int) -> tuple[Array, Any, Any]:
    """Return the polynomial terms in standard units, with their means and deviations."""
    return (X, 0.0, 1.0) if degree == 1 else featureNormalize(polynomial_features(X, degree))


def as_parameters(Theta: Array, degree: int, mu: Any, sigma: Any) -> dict[str, Any]:
    """Fold the terms' scaling into Theta (one model a row, intercept first)."""
    weights = Theta[:, 1:] / sigma
    return {"degree": degree, "weights": weights, "bias": Theta[:, 0] - (weights * mu).sum(axis=1)}


def linear_scores(parameters: Mapping[str, Any], X: Array) -> Array:
    """Return (m, models)."""
    degree = parameters["degree"]
    X = X if degree == 1 else polynomial_features(X, degree)
    return X @ parameters["weights"].T + parameters["bias"]


def best_degree(family: Family, lambdas: Sequence[float]) -> Candidate:
    """Raise the degree until it has not clearly helped twice in a row, or is too large."""
    (m, n), lambdas = family.training.X.shape, grid(family.options, "lambda_", lambdas)
    if (asked := family.options.get("degree")) is not None:
        degree = as_count("degree", asked, most=30)
        if degree > 1 and count_terms(n, degree) > ASKED_TERMS:
            got = f"{degree}, which makes {count_terms(n, degree):,} of {n} columns"
            raise mismatch("degree", f"one that makes at most {ASKED_TERMS:,} terms", got)
        return family.best_along({"degree": degree}, lambdas)
    best = family.best_along({"degree": 1}, lambdas)
    for degree in range(2, min(MOST_DEGREE, m // 2) + 1):
        count = count_terms(n, degree)
        too_large = count > MOST_TERMS or m * count**2 * max(family.K - 1, 1) > MOST_WORK
        if too_large or degree > best.setting["degree"] + 2:
            break
        if (rival := family.best_along({"degree": degree}, lambdas)).clearly_beats(best):
            best = rival
    return best
