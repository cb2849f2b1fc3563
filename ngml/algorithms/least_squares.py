"""The normal equation, solved so that the units of a feature do not matter."""

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, Matrix, as_data, as_dense
from ngml.system.threads import slices

_EPS = float(np.finfo(float).eps)


def normalEqn(X: Matrix, y: ArrayLike) -> Array:
    """Return the theta that minimises ‖Xθ − y‖, which solves XᵀXθ = Xᵀy (ex1).

    X is (m, n+1), ones first, and may be SciPy sparse; y is (m,); theta is (n+1,). If many
    thetas fit equally well, it is the shortest. Unlike `pinv(X'*X)`, this keeps a feature whose
    scale is far below the others'.
    """
    X, y = as_data(X, y, sparse=True)
    return solve_triangle(triangle(X, y), X.shape[0])


def triangle(X: Matrix, y: Array) -> Array:
    """Return the R of [X y] = QR: the same problem in at most one row for each column."""
    m, n = X.shape
    R: Matrix = np.empty((0, n + 1))
    for rows in slices(m, max(4096, 4 * n)):  # blocks keep a sparse X sparse
        block = np.column_stack([as_dense(X[rows]), y[rows]])
        R = np.linalg.qr(np.vstack([R, block]), mode="r")
    return R


def solve_triangle(R: Array, m: int) -> Array:
    """Return `normalEqn` of the m examples whose `triangle` is R."""
    n = R.shape[1] - 1
    scale = np.abs(R[:, :n]).max(axis=0)  # the rank is judged on columns of equal size
    scale[scale == 0] = 1.0
    U, s, Vt = np.linalg.svd(R[:, :n] / scale)
    noise = max(m, n) * _EPS
    rank = np.count_nonzero(s > noise * s[0])
    theta = (R[:, n] @ U[:, :rank] / s[:rank]) @ Vt[:rank] / scale
    if rank == n:
        return theta

    # Remove what the data leave free. Rounding must not tie in a column that is independent.
    tied = np.abs(Vt[rank:]).max(axis=0) > 16 * noise
    free = (Vt[rank:, tied] / scale[tied]).T
    free /= np.abs(free).max(axis=0)
    theta[tied] -= free @ np.linalg.lstsq(free, theta[tied], rcond=_EPS)[0]
    return theta
