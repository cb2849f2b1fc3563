"""Collaborative filtering (ex8). Y and R may be SciPy sparse; the work follows the ratings."""

from functools import reduce
from operator import iadd
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import (
    Array,
    Indices,
    Matrix,
    as_count,
    as_matrix,
    as_number,
    as_vector,
    is_sparse,
    mismatch,
)
from ngml.algorithms.cost import Cost
from ngml.algorithms.numerical_gradient import gradient_error
from ngml.algorithms.randomness import Seed, as_stream
from ngml.algorithms.rating_error import rating_error
from ngml.algorithms.sparsity import nonzero_entries
from ngml.algorithms.thin_products import dot
from ngml.algorithms.unrolling import unroll
from ngml.system.threads import in_parallel, slices


class Ratings(NamedTuple):
    """The rated entries of a (movies, users) matrix. Movies and users count from 0 here."""

    movies: Indices
    users: Indices
    stars: Array
    shape: tuple[int, int]


def as_ratings(
    Y: Matrix, R: Matrix, movies: int | None = None, users: int | None = None
) -> Ratings:
    """Return the entries of Y where R is 1."""
    Y = as_matrix("Y", Y, rows=movies, columns=users, why="movies by users", sparse=True)
    rows, columns = Y.shape
    R = as_matrix("R", R, rows=rows, columns=columns, why="the shape of Y", sparse=True)
    i, j, flags = nonzero_entries(R)
    if np.count_nonzero(flags != 1):
        k = (flags != 1).argmax()
        raise mismatch("R", "only 0 and 1", f"{flags[k]:g} at [{i[k]}, {j[k]}]")
    if is_sparse(Y) and is_sparse(R) and i.size == R.nnz and _stored_alike(Y, R):
        return Ratings(i, j, Y.data, Y.shape)
    return Ratings(i, j, Y[i, j] if i.size else np.empty(0), Y.shape)


def _stored_alike(A: Matrix, B: Matrix) -> bool:
    return np.array_equal(A.indptr, B.indptr) and np.array_equal(A.indices, B.indices)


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
    cost = rating_cost(Y, R, num_users, num_movies, num_features, lambda_)
    return cost(as_vector("params", params, cost.size, "X and Theta unrolled"))


def rating_cost(
    Y: Matrix, R: Matrix, num_users: int, num_movies: int, num_features: int, lambda_: float
) -> "RatingCost":
    """Return `cofiCostFunc` as a function of params alone."""
    return RatingCost(
        as_ratings(Y, R, as_count("num_movies", num_movies), as_count("num_users", num_users)),
        as_count("num_features", num_features),
        as_number("lambda_", lambda_, least=0),
    )


class RatingCost(Cost):
    """The cost of explaining ratings by `features` numbers for each movie and each user."""

    def __init__(self, ratings: Ratings, features: int, lambda_: float) -> None:
        self.ratings, self.features, self.lambda_ = ratings, features, lambda_
        self.size = sum(ratings.shape) * features
        count = ratings.stars.size  # each piece needs a gradient of its own, so they are few
        pieces = 1 if count < 20_000 else 2 if count < 10 * self.size else 8
        cuts = slices(max(count, 1), count // pieces + 1)
        self._pieces = [(ratings.movies[c], ratings.users[c], ratings.stars[c]) for c in cuts]

    def factors(self, params: Array) -> tuple[Array, Array]:
        """Return X and Theta, as views of `params`."""
        split = self.ratings.shape[0] * self.features
        X, Theta = params[:split], params[split:]
        return X.reshape(self.features, -1).T, Theta.reshape(self.features, -1).T

    def finish(self, z: Array, theta: Array) -> tuple[float, Array, Array]:
        X, Theta = (factor.copy() for factor in self.factors(theta))
        parts = in_parallel(lambda piece: rating_error(X, Theta, *piece), self._pieces)
        J, by_X, by_Theta = (reduce(iadd, terms) for terms in zip(*parts, strict=True))
        gradient = unroll(by_X, by_Theta) + self.lambda_ * theta
        return J + self.lambda_ / 2 * dot(theta, theta), z, gradient


def normalizeRatings(Y: Matrix, R: Matrix) -> tuple[Any, Array]:
    """Return Ynorm, the ratings less each movie's mean rating, and those means Ymean (ex8).

    Y, R and Ynorm are (movies, users), and Ynorm is sparse if Y is; Ymean is (movies,). Only
    entries with R = 1 count, and the others are 0 in Ynorm. A movie that nobody has rated gets
    the mean of all ratings (0 if there are none).
    """
    movies, users, stars, shape = as_ratings(Y, R)
    counts = np.bincount(movies, minlength=shape[0])
    Ymean = np.bincount(movies, stars, shape[0]) / np.maximum(counts, 1)
    Ymean[counts == 0] = stars.sum() / max(stars.size, 1)
    centred = stars - Ymean[movies]
    if is_sparse(Y):
        from scipy.sparse import csr_array

        return csr_array((centred, (movies, users)), shape), Ymean
    Ynorm = np.zeros(shape)
    Ynorm[movies, users] = centred
    return Ynorm, Ymean


def checkCostFunction(lambda_: float = 0, rng: Seed = None) -> float:
    """Return ‖numeric − analytic‖ / ‖numeric + analytic‖ for `cofiCostFunc`'s gradient (ex8).

    The problem is random: 4 movies, 5 users and 3 features, with half of the entries rated.
    A right gradient gives less than 1e-9.
    """
    params, problem = checking_problem(rng)
    return gradient_error(rating_cost(*problem, lambda_), params)


def checking_problem(rng: Seed) -> tuple[Array, tuple[Array, Array, int, int, int]]:
    """Return random params, and the further arguments of their cost up to num_features."""
    stream = as_stream(rng)
    R = stream.permutation(20).reshape(4, 5) < 10
    Y = R * (stream.random((4, 3)) @ stream.random((3, 5)))
    return stream.standard_normal(27), (Y, R.astype(float), 5, 4, 3)
