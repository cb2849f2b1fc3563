"""PCA with as few components as keep a given share of the variance."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, as_count, as_matrix, as_positive, mismatch
from ngml.algorithms.features import centre
from ngml.algorithms.pca import principal_axes, projectData, recoverData, with_fixed_signs
from ngml.errors import InputError
from ngml.lectures.examples import Examples, Hold


class Components(NamedTuple):
    """The training mean (n,), the components kept (n, k), and the variance along every one."""

    mu: Array
    U: Array
    variances: Array

    def project(self, X: ArrayLike) -> Array:
        """Return Z (m, k) for any examples X (m, n)."""
        centred = as_matrix("X", X, columns=self.mu.size, why="as in training") - self.mu
        return projectData(centred, self.U, self.U.shape[1])

    def recover(self, Z: ArrayLike) -> Array:
        """Return the examples (m, n) that Z (m, k) stands for."""
        return recoverData(Z, self.U, self.U.shape[1]) + self.mu


def fit_pca(
    X: ArrayLike, retain: float = 0.99, k: int | None = None, hold: Hold = Examples
) -> Components:
    """Return the fewest components that retain this share of the variance, or else the first k.

    X (m, n) holds the training examples alone. It is centred here, but not scaled.
    """
    if as_positive("retain", retain) > 1:
        raise mismatch("retain", "a share of at most 1", f"{retain:g}")
    examples = as_matrix("X", X)
    m, n = examples.shape
    if n > m:  # XXᵀ has the eigenvalues of XᵀX, and is smaller. Its eigenvector v gives u ∝ Xᵀv.
        centred, mu = centre(examples)
        products = centred @ centred.T / m
    else:
        _, mu, products = hold(examples).moments(full=True)
    if not products.any():
        raise InputError("PCA needs variance, but every column is constant in the training rows")
    axes, variances = principal_axes(products)
    if k is None:
        shares = variances.cumsum() / variances.sum()
        k = int(shares.searchsorted(retain - 1e-12)) + 1
    k = as_count("k", k, most=min(m, n), why="the lesser of the training rows and the columns")
    U = with_fixed_signs(np.linalg.qr(centred.T @ axes[:, :k]).Q) if n > m else axes[:, :k].copy()
    return Components(mu, U, variances)
