"""Ratings of low rank, for films that plainly do not exist."""

from typing import Any

import numpy as np
from numpy.random import Generator

_MOVIES, _USERS = 1682, 943
_GENRES = (
    "Comedy", "Drama", "Western", "Musical", "Thriller", "Cartoon", "Romance", "Mystery", "Epic",
)  # fmt: skip


def titles() -> list[str]:
    """Each title gives the film's number and the genre that its features favour."""
    return [f"Practice {_GENRES[i % len(_GENRES)]} No. {i + 1}" for i in range(_MOVIES)]


def parameters(rng: Generator) -> dict[str, Any]:
    """Ten features: a film's quality and its genres, and how much each user cares for them."""
    genre = np.eye(len(_GENRES))[np.arange(_MOVIES) % len(_GENRES)]
    X = np.column_stack([rng.normal(1.8, 0.25, _MOVIES), rng.normal(genre, 0.15)])
    Theta = np.column_stack([rng.normal(1.85, 0.15, _USERS), rng.normal(0, 0.7, (_USERS, 9))])
    return {"X": X, "Theta": Theta, "num_users": _USERS, "num_movies": _MOVIES, "num_features": 10}


def ratings(rng: Generator) -> dict[str, np.ndarray]:
    """About 100,000 ratings of 1 to 5 stars; the later the film, the fewer it has."""
    truth = parameters(rng)
    stars = rng.normal(truth["X"] @ truth["Theta"].T, 0.4).round().clip(1, 5)
    popularity = 0.3 * np.exp(-np.arange(_MOVIES) / 350)
    activity = rng.uniform(0.3, 1.6, _USERS)
    R = rng.random(stars.shape) < np.outer(popularity, activity)
    R[np.arange(_MOVIES), rng.integers(_USERS, size=_MOVIES)] = True  # no film goes unrated
    R[:5, :4] |= np.tri(5, 4, 1, dtype=bool)  # nor does the corner that ex8 checks its cost on
    return {"Y": stars * R, "R": R}
