"""Mistakes in anomaly detection and the recommender."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ngml.algorithms.anomaly import estimateGaussian, multivariateGaussian, selectThreshold
from ngml.algorithms.checks import Array
from ngml.algorithms.recommender import cofiCostFunc, normalizeRatings
from ngml.course.mistakes.costs import Cost
from ngml.course.mistakes.mistake import mistakes_in
from ngml.course.mistakes.network import by_rows


def _spread(change: Callable[[Array, int], Array]) -> Callable[[Array], Any]:
    return lambda X: (X.mean(axis=0), change(estimateGaussian(X)[1], len(X)))


def _threshold(
    flags: Callable[[Array, Array], Any] = np.less,
    score: Callable[..., Array] = lambda tp, fp, fn: 2 * tp / (2 * tp + fp + fn),
    last: bool = False,
    steps: int = 1001,
) -> Callable[..., Any]:
    def select(yval: Array, pval: Array) -> Any:
        epsilons = (pval.min() + np.arange(steps) * (np.ptp(pval) / 1000))[:: -1 if last else 1]
        flagged = flags(pval, epsilons[:, None])
        tp = flagged @ yval
        scores = np.nan_to_num(score(tp, flagged.sum(axis=1) - tp, yval.sum() - tp))
        return (epsilons[scores.argmax()], scores.max()) if scores.max() else (0, 0)

    return select


def _with_pinv(X: Array, mu: Array, Sigma2: Array) -> Array:
    covariance, Z = Sigma2 if Sigma2.ndim == 2 else np.diag(Sigma2), X - mu
    exponent = np.sum(Z @ np.linalg.pinv(covariance) * Z, axis=1) / -2
    return np.exp(exponent) / np.sqrt(np.linalg.det(2 * np.pi * covariance))


def _penalty(weights: Callable[[Array, int], Array], of_J: float = 1, of_grad: float = 1) -> Cost:
    """A recommender whose penalty falls on `weights(params, where Theta starts)`."""

    def variant(params: Array, *rest: Any) -> tuple[float, Array]:
        Y, R, users, movies, features, lambda_ = rest
        J, grad = cofiCostFunc(params, Y, R, users, movies, features, 0)
        w = weights(params, movies * features)
        return J + of_J * lambda_ * (w @ w) / 2, grad + of_grad * lambda_ * w

    return variant


def _all(params: Array, _: int) -> Array:
    return params


def _averaged(params: Array, Y: Array, R: Array, *rest: Any) -> tuple[float, Array]:
    J, grad = cofiCostFunc(params, Y, R, *rest)
    return J / R.sum(), grad / R.sum()


MISTAKES = [
    *mistakes_in(
        "ex8.estimateGaussian",
        {
            "the variance divides by m here, not m−1": _spread(lambda v, m: v * m / max(m - 1, 1)),
            "this is the standard deviation: sigma2 is its square": _spread(lambda v, m: v**0.5),
            "the squared deviations are not divided by m": _spread(lambda v, m: v * m),
            "the mean is not subtracted before squaring": (
                lambda X: (X.mean(axis=0), np.mean(X**2, axis=0))
            ),
            "these are the rows' means and variances: take them down each column": (
                lambda X: estimateGaussian(X.T)
            ),
        },
    ),
    *mistakes_in(
        "ex8.multivariateGaussian",
        {
            "pinv drops a feature whose scale is far from the others'": _with_pinv,
            "the correlations are ignored": lambda X, mu, S: multivariateGaussian(
                X, mu, S.diagonal() if S.ndim == 2 else S
            ),
        },
    ),
    *mistakes_in(
        "ex8.selectThreshold",
        {
            "an anomaly has a low density: flag pval < ε": _threshold(np.greater),
            "a density equal to ε is no anomaly: use <, not ≤": _threshold(np.less_equal),
            "F1 lacks its factor 2": _threshold(score=lambda tp, fp, fn: tp / (2 * tp + fp + fn)),
            "this is the mean of precision and recall, not F1": _threshold(
                score=lambda tp, fp, fn: (tp / (tp + fp) + tp / (tp + fn)) / 2
            ),
            "of equal F1 scores the last wins; it should be the first": _threshold(last=True),
            "the last threshold, max(pval), is not tried": _threshold(steps=1000),
            "the outputs are swapped: ε comes first": lambda *args: selectThreshold(*args)[::-1],
        },
    ),
    *mistakes_in(
        "ex8.cofiCostFunc",
        {
            **by_rows(
                cofiCostFunc, lambda _, Y, R, users, movies, k, __: [(movies, k), (users, k)]
            ),
            "entries that nobody rated are counted: multiply the errors by R": (
                lambda params, Y, R, *rest: cofiCostFunc(params, Y, np.ones_like(R), *rest)
            ),
            "the ½ is missing from the cost": (
                lambda *args: (2 * cofiCostFunc(*args)[0], cofiCostFunc(*args)[1])
            ),
            "the gradient has the wrong sign: the error is XΘᵀ − Y": (
                lambda *args: (cofiCostFunc(*args)[0], -cofiCostFunc(*args)[1])
            ),
            "this cost is a sum: do not divide by the number of ratings": _averaged,
            "regularisation is missing": _penalty(_all, 0, 0),
            "only Theta is regularised: X is too": _penalty(
                lambda params, split: params * (np.arange(params.size) >= split)
            ),
            "only X is regularised: Theta is too": _penalty(
                lambda params, split: params * (np.arange(params.size) < split)
            ),
            "the penalty is λ/2 times the squares; you left out the 2": _penalty(_all, of_J=2),
            "the gradient's penalty is λ times the parameter; you halved it": (
                _penalty(_all, of_grad=0.5)
            ),
        },
    ),
    *mistakes_in(
        "ex8.normalizeRatings",
        {
            "unrated entries are averaged in": (
                lambda Y, R: ((Y - (Y * R).mean(axis=1)[:, None]) * R, (Y * R).mean(axis=1))
            ),
            "the mean is returned but not subtracted": (
                lambda Y, R: (Y * R, normalizeRatings(Y, R)[1])
            ),
            "a movie with no rating has mean NaN": (
                lambda Y, R: (normalizeRatings(Y, R)[0], (Y * R).sum(axis=1) / R.sum(axis=1))
            ),
        },
    ),
]
