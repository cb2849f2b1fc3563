"""Anomaly detection with a Gaussian model (ex8)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import (
    Array,
    as_array,
    as_binary,
    as_matrix,
    as_vector,
    mismatch,
    refuse,
)
from ngml.algorithms.features import centre, squared_lengths


def estimateGaussian(X: ArrayLike) -> tuple[Array, Array]:
    """Return each column's mean mu and variance sigma2 = Σ(x − mu)²/m, both (n,) (ex8).

    X is (m, n). The variance divides by m, where `featureNormalize` divides by m − 1.
    """
    X = as_matrix("X", X)

    centred, mu = centre(X)
    return mu, squared_lengths(centred.T) / len(X)


def multivariateGaussian(X: ArrayLike, mu: ArrayLike, Sigma2: ArrayLike) -> Array:
    """Return p (m,), the density exp(−½ (x−μ)ᵀ Σ⁻¹ (x−μ)) / √det(2πΣ) of each row x (ex8).

    X is (m, n) and mu is (n,). Sigma2 is the covariance Σ, (n, n), or its diagonal, (n,).
    A singular covariance has no density, and is an error.
    """
    return np.exp(log_density(X, mu, Sigma2))


def log_density(X: ArrayLike, mu: ArrayLike, Sigma2: ArrayLike) -> Array:
    """Return the logarithm of `multivariateGaussian`, which does not underflow."""
    mu, covariance = as_vector("mu", mu), as_array("Sigma2", Sigma2)
    n, why = mu.size, "one per entry of mu"
    X = as_matrix("X", X, columns=n, why="one column per entry of mu")
    full = covariance.ndim == 2 and min(covariance.shape) > 1
    if full:
        covariance = as_matrix("Sigma2", covariance, rows=n, columns=n, why=why)
    variances = covariance.diagonal() if full else as_vector("Sigma2", covariance, n, why)
    if variances.min() <= 0:
        expected = "variances above 0 (a constant feature makes the covariance singular)"
        raise refuse("Sigma2", expected, variances, variances <= 0)

    sigma = np.sqrt(variances)
    Z = X - mu
    Z /= sigma  # in standard units, a feature's scale cannot pass for singularity
    log_volume = np.log(sigma).sum() + n / 2 * math.log(2 * math.pi)
    if full:
        spreads, axes = _axes(covariance / np.outer(sigma, sigma))
        Z = Z @ (axes / np.sqrt(spreads))
        log_volume += np.log(spreads).sum() / 2
    return -squared_lengths(Z) / 2 - log_volume


def _axes(correlation: Array) -> tuple[Array, Array]:
    """Return the eigenvalues and eigenvectors of a sound correlation matrix."""
    if np.abs(correlation - correlation.T).max() > 1e-8:
        raise mismatch("Sigma2", "a symmetric matrix", "one that differs from its transpose")
    spreads, axes = np.linalg.eigh(correlation)
    if spreads[0] <= 4 * len(spreads) * np.finfo(float).eps * spreads[-1]:
        got = "a singular or indefinite one (redundant features, or too few examples?)"
        raise mismatch("Sigma2", "a positive definite covariance", got)
    return spreads, axes


def selectThreshold(yval: ArrayLike, pval: ArrayLike) -> tuple[float, float]:
    """Return bestEpsilon and bestF1: the threshold for "pval < ε is an anomaly" (ex8).

    It tries 1,001 evenly spaced ε from min(pval) to max(pval), and keeps the first with the best
    F1 = 2·tp / (2·tp + fp + fn); (0, 0) if no F1 is positive. yval (m,) is 1 for an anomaly and
    else 0; pval (m,) holds the densities.
    """
    yval = as_binary("yval", as_vector("yval", yval))
    pval = as_vector("pval", pval, yval.size, "one entry per entry of yval")

    low, high = pval.min(), pval.max()
    epsilons = np.minimum(low + np.arange(1001) * ((high - low) / 1000), high)
    F1 = threshold_scores(yval, pval, epsilons)[2]
    best = F1.argmax()
    return (float(epsilons[best]), float(F1[best])) if F1[best] > 0 else (0.0, 0.0)


def threshold_scores(y: Array, p: Array, epsilons: Array) -> tuple[Array, Array, Array]:
    """Return the precision, recall and F1 of flagging p < ε, for each ε. What is undefined is 0."""
    anomalies = np.sort(p[y == 1])
    flagged = np.sort(p).searchsorted(epsilons)  # tp + fp
    tp = anomalies.searchsorted(epsilons)
    F1 = 2 * tp / np.maximum(flagged + anomalies.size, 1)
    return tp / np.maximum(flagged, 1), tp / max(anomalies.size, 1), F1
