"""ex8_cofi: recommend films to a new user by collaborative filtering."""

from typing import Any

import numpy as np

from ngml.algorithms.cost import roll, unroll
from ngml.exercises.record import Report

TITLE = "Recommending films"
NEW_USER = {1: 4, 7: 3, 12: 5, 54: 4, 64: 5, 66: 3, 69: 5, 98: 2, 183: 4, 226: 5, 355: 5}
FEATURES, LAMBDA = 10, 10


def run(ex: Any, report: Report, rng: np.random.Generator) -> None:
    data, given = report.load("ex8_movies"), report.load("ex8_movieParams")
    titles = report.load("movie_ids").titles
    Y, R = data.Y, data.R

    report.section(
        "Films, users and a cost",
        "Y holds the stars that users gave to films, and R marks the ratings that exist. Give "
        "each film a vector of features x and each user one of tastes θ, and predict θᵀx. The "
        "cost is the squared error over the existing ratings, and both sets of vectors are learnt "
        "at once. A corner of 5 films and 4 users checks the cost; nudging checks its gradient.",
    )
    corner = (unroll(given.X[:5, :3], given.Theta[:4, :3]), Y[:5, :4], R[:5, :4], 4, 5, 3)
    report.check(
        toy_story_mean=Y[0, R[0] == 1].mean(),
        cost=ex.cofiCostFunc(*corner, 0)[0],
        cost_regularised=ex.cofiCostFunc(*corner, 1.5)[0],
        gradient_check=ex.checkCostFunction(0, rng),
        gradient_check_regularised=ex.checkCostFunction(1.5, rng),
    )

    report.section(
        "A new user",
        "A new user rates eleven films. Each film's mean is taken off its ratings, so that someone "
        "with no ratings would be predicted the mean. Then fmincg learns 10 features, in 100 "
        "iterations with λ = 10.",
    )
    rated = [(titles[film - 1], stars) for film, stars in NEW_USER.items()]
    report.table("The new user's ratings", ("Film", "Stars"), rated)
    mine = np.array([NEW_USER.get(film, 0) for film in range(1, len(Y) + 1)])
    Y, R = np.column_stack([mine, Y]), np.column_stack([mine > 0, R])
    predicted, costs = _learn(ex, Y, R, rng)

    def ratings(ax: Any) -> None:
        stars = np.ma.masked_equal(data.Y, 0)
        image = ax.imshow(stars, cmap="viridis_r", aspect="auto", interpolation="nearest")
        ax.figure.colorbar(image, ax=ax, label="Stars", ticks=range(1, 6))

    def training(ax: Any) -> None:
        ax.plot(np.arange(len(costs)) + 1, np.divide(costs, 1000))
        ax.set_ylim(bottom=0)

    caption = f"Only {data.R.mean():.1%} of the matrix is known. The model fills in the rest."
    report.plot("ratings", "The ratings", ratings, caption, ("User", "Film"))
    caption = "Features and tastes start as random numbers."
    report.plot("cost", "Training", training, caption, ("Iteration", "Cost J (thousands)"))

    report.section(
        "Recommendations",
        "A film that one or two people rated, with five stars, has a mean of 5 and is predicted 5 "
        "for everyone. Such films crowd the top of the list, in no real order. Asking for 20 "
        "ratings gives a list worth following. Both leave out what the user has already rated.",
    )
    counts = R.sum(axis=1).astype(int)
    ranking = np.argsort(-predicted, kind="stable")
    for title, least in (("The top ten", 0), ("The top ten with 20 ratings or more", 20)):
        films = [film for film in ranking if counts[film] >= least and not mine[film]][:10]
        rows = [(titles[film], f"{predicted[film]:.2f}", counts[film]) for film in films]
        report.table(title, ("Film", "Predicted stars", "Ratings"), rows)


def _learn(ex: Any, Y: Any, R: Any, rng: np.random.Generator) -> tuple[Any, Any]:
    """Return the first user's predicted rating of every film, and the cost of each iteration."""
    films, users = Y.shape
    Ynorm, Ymean = ex.normalizeRatings(Y, R)
    start = rng.standard_normal((films + users) * FEATURES)
    problem = Ynorm, R, users, films, FEATURES, LAMBDA
    params, costs, _ = ex.fmincg(ex.cofiCostFunc, start, {"MaxIter": 100}, *problem)
    X, Theta = roll(params, [(films, FEATURES), (users, FEATURES)])
    return X @ Theta[0] + Ymean, costs
