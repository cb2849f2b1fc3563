"""Helpers for linear algebra."""

from contextlib import suppress
from typing import Any

import numpy as np
import scipy


def _times(A: Any, B: Any) -> Any:
    """Multiply two matrices, of which either may be a scalar."""
    return A * B if 1 in (A.size, B.size) else A @ B


def _solve(A: Any, b: Any) -> Any:
    """Solve A x = b as a backslash does: by least squares, unless A is square and regular."""
    if A.shape == (1, 1):
        return b / A[0, 0]
    if A.shape[0] == A.shape[1] > 0:
        for lower in False, True:
            if np.array_equal(A, np.tril(A) if lower else np.triu(A)) and A.diagonal().all():
                return scipy.linalg.solve_triangular(A, b, lower=lower, check_finite=False)
        if not _rcond(A) < np.finfo(float).eps / 2:
            return np.linalg.solve(A, b)
    return np.linalg.lstsq(A, b, rcond=np.finfo(float).eps / 2)[0]


def _rcond(A: Any) -> Any:
    """Estimate the reciprocal of the condition number in the 1-norm."""
    factor, estimate = scipy.linalg.get_lapack_funcs(("getrf", "gecon"), (A,))
    return np.float64(estimate(factor(A)[0], np.linalg.norm(A, 1))[0])


def _inverse(A: Any) -> Any:
    """Return the inverse, which is infinite if there is none."""
    with suppress(np.linalg.LinAlgError):
        return np.linalg.inv(A)
    return np.full(A.shape, np.inf)


def _cholesky(A: Any) -> Any:
    """Return the upper factor and 0, or else a part of it and the row at which it fails."""
    (factor,) = scipy.linalg.get_lapack_funcs(("potrf",), (A,))
    R, failed = factor(A)
    return (R[: failed - 1, : failed - 1] if failed else R), failed


def _svd(A: Any, economy: bool = False) -> Any:
    """Return U, S and V, with A = U S V'."""
    U, s, Vh = scipy.linalg.svd(A, full_matrices=not economy, lapack_driver="gesvd")
    return U, scipy.linalg.diagsvd(s, U.shape[1], len(Vh)), Vh.conj().T


def _eig(A: Any) -> Any:
    """Return the eigenvectors, and the eigenvalues as a diagonal matrix."""
    if np.array_equal(A, A.conj().T):
        values, vectors = scipy.linalg.eigh(A, lower=False, driver="ev")
    else:
        values, vectors = scipy.linalg.eig(A)
    return vectors, np.diag(values if values.imag.any() else values.real)


def _diag(A: Any, k: int = 0) -> Any:
    """Return a vector as a diagonal matrix, or else a matrix's diagonal as a column."""
    return np.diag(A.ravel(), k) if 1 in A.shape else np.diag(A, k).copy()[:, None]


def _norm(A: Any, p: Any = 2) -> Any:
    """Return the norm of a matrix, or of a row or a column."""
    if 1 in A.shape or A.size == 0:
        return np.linalg.norm(A.ravel(), 2 if p == "fro" else p)
    return np.linalg.norm(A, p)


def _diagonal(A: Any, k: int = 0) -> Any:
    """Return a matrix's diagonal. Of a row or a column, `diag` would make a matrix instead."""
    if A.shape.count(1) == 1:
        raise ValueError(f"diag was translated for a matrix, not for shape {A.shape}")
    return np.diagonal(A, k).copy()


def _from_diagonals(B: Any, offsets: Any, rows: int, columns: int) -> Any:
    """Return the full matrix that has the columns of B on these diagonals."""
    if rows < columns:
        return _from_diagonals(B, -offsets, columns, rows).T
    return scipy.sparse.dia_array((B.T, offsets), shape=(rows, columns)).toarray()


def _convolve(A: Any, B: Any) -> Any:
    """Return the central part of a 2-D convolution, which has the size of A."""
    top, left = np.array(B.shape) // 2
    return scipy.signal.convolve2d(A, B)[top : top + A.shape[0], left : left + A.shape[1]]
