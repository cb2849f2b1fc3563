"""Collaborative filtering (ex8). Y and R may be SciPy sparse; the work then follows the ratings."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import (
    Array,
    Indices,
    Matrix,
    as_binary,
    as_count,
    as_matrix,
    as_number,
    as_vector,
    is_sparse,
    mismatch,
    nonzero_entries,
)
from ngml.algorithms.cost import Cost, roll, stands_for, unroll
from ngml.algorithms.gradient_check import gradient_error
from ngml.algorithms.randomness import Seed, as_stream
from ngml.compiled import CAN_COMPILE
from ngml.system.threads import slices

LARGE = 3e8  # ratings × features × evaluations: from here on, the compiled loop is worth loading


def cofiCostFunc(
    params: ArrayLike,
    Y: Matrix,
    R: Matrix,
    num_users: int,
    num_movies: int,
    num_features: int,
    lambda_: float,
) -> tuple[float, Array]:
    """Return J = ½ Σ (X Thetaᵀ − Y)² over the entries with R = 1, + λ‖params‖²/2, and its gradient.

    params and the gradient are X (num_movies, num_features), then Theta (num_users,
    num_features), each unrolled by columns: `ravel(order="F")`. Y and R are (num_movies,
    num_users), dense or SciPy sparse; R is 1 where a user has rated a movie, else 0 (ex8).
    """
    Y, R, n, lambda_ = _as_problem(Y, R, num_users, num_movies, num_features, lambda_)
    params = as_vector("params", params, sum(Y.shape) * n, "X and Theta unrolled")
    if is_sparse(Y) or is_sparse(R):  # the same sums, over the ratings alone
        return RatingCost(as_ratings(Y, R), n, lambda_)(params)

    X, Theta = roll(params, [(rows, n) for rows in Y.shape])
    err = (X @ Theta.T - Y) * as_binary("R", R)
    J = (np.vdot(err, err) + lambda_ * (params @ params)) / 2
    X_grad = err @ Theta
    Theta_grad = err.T @ X
    return float(J), unroll(X_grad, Theta_grad) + lambda_ * params


def normalizeRatings(Y: Matrix, R: Matrix) -> tuple[Any, Array]:
    """Return Ynorm, the ratings less each movie's mean rating, and those means Ymean (ex8).

    Y, R and Ynorm are (movies, users), and Ynorm is sparse if Y is; Ymean is (movies,). Only
    entries with R = 1 count, and the others are 0 in Ynorm. A movie that nobody has rated gets
    the mean of all ratings (0 if there are none).
    """
    movies, users, stars, shape = as_ratings(*_as_matrices(Y, R))

    totals = np.bincount(movies, weights=stars, minlength=shape[0])
    counts = np.bincount(movies, minlength=shape[0])
    Ymean = totals / np.maximum(counts, 1)
    Ymean[counts == 0] = totals.sum() / max(len(movies), 1)
    Ynorm = Ratings(movies, users, stars - Ymean[movies], shape).matrix()
    return Ynorm if is_sparse(Y) else Ynorm.toarray(), Ymean


def checkCostFunction(lambda_: float = 0, rng: Seed = None) -> float:
    """Return ‖numeric − analytic‖ / ‖numeric + analytic‖ for `cofiCostFunc`'s gradient (ex8).

    The problem is random: 4 movies, 5 users and 3 features, with half of the entries rated.
    A right gradient gives less than 1e-9.
    """
    params, problem = checking_problem(rng)
    return gradient_error(lambda p: cofiCostFunc(p, *problem, lambda_), params)


def checking_problem(rng: Seed) -> tuple[Array, tuple[Array, Array, int, int, int]]:
    """Return random params, and the further arguments of their cost up to num_features."""
    stream = as_stream(rng)
    R = stream.permutation(20).reshape(4, 5) < 10
    Y = R * (stream.random((4, 3)) @ stream.random((3, 5)))
    return stream.standard_normal(27), (Y, R.astype(float), 5, 4, 3)


class Ratings(NamedTuple):
    """The rated entries of a (movies, users) matrix, movie by movie. Both count from 0 here."""

    movies: Indices
    users: Indices
    stars: Array
    shape: tuple[int, int]

    def matrix(self) -> Matrix:
        """Return them as a SciPy sparse matrix, whose `data` are the stars."""
        from scipy.sparse import csr_array

        starts = self.movies.searchsorted(np.arange(self.shape[0] + 1, dtype=self.movies.dtype))
        return csr_array((self.stars, self.users, starts), self.shape, copy=True)


class RatingCost(Cost):
    """The cost of explaining ratings by `features` numbers for each movie and each user.

    `evaluations` is about how often it will be called.
    """

    def __init__(
        self, ratings: Ratings, features: int, lambda_: float, evaluations: int = 100
    ) -> None:
        self.ratings, self.lambda_ = ratings, lambda_
        self.shapes = [(rows, features) for rows in ratings.shape]
        self.size = sum(ratings.shape) * features
        self._large = CAN_COMPILE and ratings.stars.size * features * evaluations >= LARGE

    def finish(self, z: Array, theta: Array) -> tuple[float, Array, Array]:
        J, X_grad, Theta_grad = self.error(*roll(theta, self.shapes))
        by_theta = self.lambda_ * theta
        return J + (by_theta * theta).sum() / 2, z, unroll(X_grad, Theta_grad) + by_theta

    def error(self, X: Array, Theta: Array) -> tuple[float, Array, Array]:
        """Return half the sum of the squared errors, and its derivatives by X and by Theta."""
        X, Theta = np.ascontiguousarray(X), np.ascontiguousarray(Theta)
        movies, users, stars, _ = self.ratings
        if self._large:
            from ngml.compiled.ratings import rating_error

            return rating_error(X, Theta, movies, users, stars)
        err = self.ratings.matrix()
        for k in slices(stars.size, 2**15 // X.shape[1] + 1):  # in pieces that fit the cache
            x, theta = X.take(movies[k], axis=0), Theta.take(users[k], axis=0)
            err.data[k] = np.einsum("kf,kf->k", x, theta) - stars[k]
        return np.square(err.data).sum() / 2, err @ Theta, err.T @ X


@stands_for(cofiCostFunc, "params")
def rating_cost(
    Y: Matrix, R: Matrix, num_users: int, num_movies: int, num_features: int, lambda_: float
) -> RatingCost:
    """Return `cofiCostFunc` as a function of params alone."""
    Y, R, n, lambda_ = _as_problem(Y, R, num_users, num_movies, num_features, lambda_)
    return RatingCost(as_ratings(Y, R), n, lambda_)


def as_ratings(Y: Matrix, R: Matrix) -> Ratings:
    """Return the entries of Y where R is 1."""
    i, j, flags = nonzero_entries(R)
    if np.count_nonzero(flags != 1):
        k = (flags != 1).argmax()
        raise mismatch("R", "only 0 and 1", f"{flags[k]:g} at [{i[k]}, {j[k]}]")
    if is_sparse(Y) and is_sparse(R) and i.size == R.nnz and _stored_alike(Y, R):
        return Ratings(i, j, Y.data, Y.shape)
    return Ratings(i, j, Y[i, j] if i.size else np.empty(0), Y.shape)


def _stored_alike(A: Matrix, B: Matrix) -> bool:
    return np.array_equal(A.indptr, B.indptr) and np.array_equal(A.indices, B.indices)


def _as_matrices(
    Y: Matrix, R: Matrix, movies: int | None = None, users: int | None = None
) -> tuple[Matrix, Matrix]:
    Y = as_matrix("Y", Y, rows=movies, columns=users, why="movies by users", sparse=True)
    rows, columns = Y.shape
    return Y, as_matrix("R", R, rows=rows, columns=columns, why="the shape of Y", sparse=True)


def _as_problem(
    Y: Matrix, R: Matrix, users: int, movies: int, features: int, lambda_: float
) -> tuple[Matrix, Matrix, int, float]:
    Y, R = _as_matrices(Y, R, as_count("num_movies", movies), as_count("num_users", users))
    return Y, R, as_count("num_features", features), as_number("lambda_", lambda_, least=0)
