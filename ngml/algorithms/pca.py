"""Principal component analysis (ex7)."""

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, as_count, as_matrix


def pca(X: ArrayLike) -> tuple[Array, Array]:
    """Return U and S, both (n, n), with XᵀX/m = U S Uᵀ (ex7).

    X is (m, n) and is not centred here: call `featureNormalize` first. The columns of U are the
    components. S is a diagonal matrix of their variances, largest first. Each column's first
    entry above 1e-10 in size is negative, so that the signs are the same on every machine.
    """
    X = as_matrix("X", X)

    Sigma = X.T @ X / len(X)
    U, variances = principal_axes(Sigma)
    return U, np.diag(variances)


def principal_axes(covariance: Array) -> tuple[Array, Array]:
    """Return the eigenvectors, with the signs of `pca`, and the eigenvalues, largest first."""
    # For such a matrix these are its SVD, which would take several times as long.
    variances, U = np.linalg.eigh(covariance)
    return with_fixed_signs(U[:, ::-1]), np.maximum(variances[::-1], 0.0)


def with_fixed_signs(U: Array) -> Array:
    """Return U with each column's first entry above 1e-10 in size made negative."""
    leading = U[(np.abs(U) > 1e-10).argmax(axis=0), np.arange(U.shape[1])]
    return U * -np.sign(leading)


def projectData(X: ArrayLike, U: ArrayLike, K: int) -> Array:
    """Return Z = X U[:, :K], of shape (m, K), for X (m, n) and the components U (n, n) (ex7)."""
    U = _first_columns(U, K)
    X = as_matrix("X", X, columns=len(U), why="one column per row of U")

    return X @ U


def recoverData(Z: ArrayLike, U: ArrayLike, K: int) -> Array:
    """Return X_rec = Z U[:, :K]ᵀ, of shape (m, n), for Z (m, K) and U (n, n) (ex7)."""
    U = _first_columns(U, K)
    Z = as_matrix("Z", Z, columns=U.shape[1], why="K columns")

    return Z @ U.T


def _first_columns(U: ArrayLike, K: int) -> Array:
    components = as_matrix("U", U)
    return components[:, : as_count("K", K, most=components.shape[1], why="the columns of U")]
