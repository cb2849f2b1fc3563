"""Using a trained recommender: ratings, top lists, similar items and new users."""

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, Indices, as_count, as_vector
from ngml.lectures.recommender import Recommender, as_numbers, penalties
from ngml.system.threads import slices

ENOUGH = 5  # in lists, items with fewer ratings than this come after all the others


def predict_ratings(model: Recommender, users: ArrayLike, items: ArrayLike) -> Array:
    """Return each user's rating of each item, within the rating scale. −1 is one never seen."""
    j = as_numbers("users", users, None, -1, len(model.Theta))
    i = as_numbers("items", items, j.size, -1, len(model.X))
    X, Theta = (np.pad(rows, ((0, 1), (0, 0))) for rows in (model.X, model.Theta))  # row −1 is 0
    ratings = np.empty(j.size)
    for part in slices(j.size, 1 << 14):
        ratings[part] = _ratings(model, X[i[part]], Theta[j[part]])
    return ratings.clip(model.lowest, model.highest)


def _ratings(model: Recommender, X: Array, Theta: Array) -> Array:
    offsets = X[..., 0] + Theta[..., 0]
    return model.mean + model.spread * (offsets + np.vecdot(X[..., 1:], Theta[..., 1:]))


def fold_in(model: Recommender, items: ArrayLike, ratings: ArrayLike) -> Array:
    """Return the row of Theta for a new user who gave these ratings, without retraining.

    With the items' features fixed, the cost is a ridge regression. No ratings give zeros.
    """
    stars = as_vector("ratings", ratings)
    i = as_numbers("items", items, stars.size, 0, len(model.X))
    expected = model.hints[i].sum(axis=0) / max(i.size, 1) ** 0.5
    A = model.X[i]
    surprise = (stars - _ratings(model, A, expected)) / model.spread
    A[:, 0] = 1.0
    ridge = np.diag(penalties(A.shape[1] - 1, model.lambda_))
    return expected + np.linalg.solve(A.T @ A + ridge, A.T @ surprise)


def top_items(
    model: Recommender, theta: ArrayLike, count: int = 10, rated: ArrayLike = ()
) -> tuple[Indices, Array]:
    """Return the best items, other than those `rated`, and their predicted ratings.

    theta is a row of `model.Theta`, or comes from `fold_in`.
    """
    ratings = _ratings(model, model.X, as_vector("theta", theta, model.X.shape[1]))
    best = _ranked(model, ratings, count, as_numbers("rated", rated, None, 0, len(model.X)))
    return best, ratings[best].clip(model.lowest, model.highest)


def similar_items(model: Recommender, item: int, count: int = 10) -> tuple[Indices, Array]:
    """Return the items most like `item`, and the cosine of the angle between their features.

    Distance would not do: the penalty keeps all little-rated items close together, near 0.
    """
    item = as_count("item", item, least=0, most=len(model.X) - 1)
    features = model.X[:, 1:]
    lengths = np.linalg.norm(features, axis=1)
    cosines = features @ features[item] / np.maximum(lengths * lengths[item], np.finfo(float).tiny)
    best = _ranked(model, cosines, count, np.array([item]))
    return best, cosines[best]


def _ranked(model: Recommender, scores: Array, count: int, without: Indices) -> Indices:
    order = np.lexsort((-scores, model.counts < ENOUGH))
    return order[~np.isin(order, without)][: as_count("count", count)]
