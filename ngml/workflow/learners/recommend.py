"""A recommender for rows of user, item and rating."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from ngml.algorithms.checks import Array, Indices, as_count, as_positive
from ngml.lectures.recommender import Recommender, fit_recommender, predict_ratings, top_items
from ngml.plots.unsupervised import plot_rating_errors
from ngml.report.blocks import Block, Heading, Plot, Table, Text
from ngml.workflow.learners.contract import Learnt, Predicted, Problem
from ngml.workflow.learners.preparing import split

__all__ = ["fit", "predict", "split"]

LAMBDAS = tuple(20 * 2 ** (step / 2) for step in range(-12, 9))
FEATURES = (2, 5, 10, 20, 40)
GAIN = 0.002  # more features must lower the validation error by this share


class Trial(NamedTuple):
    """One model, and its root mean square errors."""

    features: int
    lambda_: float
    training: float
    validation: float
    model: Recommender


def fit(problem: Problem) -> Learnt:
    """Choose λ and the number of features on the validation rows; train on the training rows."""
    (users, items), y = problem.X.astype(np.int64).T, problem.y
    train, validation, test_rows = problem.split
    shape = max(len(problem.classes), items.max() + 1), users.max() + 1
    known = train[(users[train] >= 0) & (items[train] >= 0)]
    trials: list[Trial] = []

    def rmse(model: Recommender, rows: Indices) -> float:
        return _rms(predict_ratings(model, users[rows], items[rows]) - y[rows])

    @cache
    def attempt(features: int, lambda_: float) -> Trial:
        rng = np.random.default_rng(problem.seed)
        model = fit_recommender(users[known], items[known], y[known], features, lambda_, shape, rng)
        trials.append(Trial(features, lambda_, rmse(model, train), rmse(model, validation), model))
        return trials[-1]

    best = _search(attempt, problem.options)
    means = attempt(0, best.lambda_)
    model = best.model
    test = {"rmse": rmse(model, test_rows), "baseline_rmse": _rms(y[test_rows] - model.mean)}
    diagnosis, advice = _diagnose(best, means, _rms(y[validation] - model.mean))
    summary: list[Block] = [
        Text(
            f"Test RMSE {test['rmse']:.4g}, against {test['baseline_rmse']:.4g} for always "
            f"giving the mean rating. Features: {best.features}; λ = {best.lambda_:.3g}."
        ),
        Text(advice),
    ]
    table = sorted(trial[:4] for trial in trials)
    top = zip(*top_items(model, np.zeros(best.features + 1)), strict=True)
    details: list[Block] = [
        Heading("Choosing λ and the number of features"),
        Plot(
            "validation-curve",
            f"Errors with {best.features} features",
            partial(plot_rating_errors, [t[1:] for t in table if t[0] == best.features]),
            "Too small a λ learns the noise; too large a one leaves only the means.",
            ("λ", "RMSE"),
        ),
        Table(["Features", "λ", "Training RMSE", "Validation RMSE"], table),
        Heading("For a user with no ratings"),
        Table(
            ["Item", "Predicted rating", "Training ratings"],
            [[problem.classes[i], rating, model.counts[i]] for i, rating in top],
        ),
    ]
    # Top lists leave out whatever a user has rated, in any row. No rating is kept with it.
    rated = np.column_stack([users, items])[(users >= 0) & (items >= 0)].astype(np.int32)
    chosen = {"features": best.features, "lambda": best.lambda_}
    return Learnt(model._asdict() | {"rated": rated}, chosen, test, diagnosis, summary, details)


def as_recommender(parameters: Mapping[str, Any]) -> Recommender:
    """Return the recommender that these saved parameters hold."""
    return Recommender(*(parameters[name] for name in Recommender._fields))


def predict(parameters: Mapping[str, Any], X: Array) -> Predicted:
    """Return the rating for each row of user and item."""
    return Predicted(predict_ratings(as_recommender(parameters), X[:, 0], X[:, 1]))


def _rms(errors: Array) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def _search(attempt: Any, options: Mapping[str, Any]) -> Trial:
    """Walk downhill along λ, then along the number of features, then along λ again."""
    k, lambda_ = options.get("k"), options.get("lambda_")
    sizes = FEATURES if k is None else (as_count("k", k, most=1000),)
    lambdas = LAMBDAS if lambda_ is None else (as_positive("lambda_", lambda_),)

    def along_lambda(best: Trial) -> Trial:
        while True:
            at = lambdas.index(best.lambda_)
            near = [attempt(best.features, each) for each in lambdas[max(at - 1, 0) : at + 2]]
            better = min([best, *near], key=lambda trial: trial.validation)
            if better is best:
                return best
            best = better

    # Where λ is so large that only the means are left, the way down is flat: so start coarsely.
    coarse = [attempt(sizes[len(sizes) // 2], each) for each in lambdas[::4][:4]]
    best = along_lambda(min(coarse, key=lambda trial: trial.validation))
    near = [attempt(size, best.lambda_) for size in sizes if size <= 2 * best.features]
    if near[-1].validation < (1 - GAIN) * best.validation:
        near.append(attempt(sizes[-1], best.lambda_))
    least = min(trial.validation for trial in near)
    return along_lambda(next(trial for trial in near if trial.validation <= (1 + GAIN) * least))


def _diagnose(best: Trial, means: Trial, trivial: float) -> tuple[str, str]:
    evidence = (
        f"RMSE is {best.training:.3g} on the training rows and {best.validation:.3g} on the "
        f"validation rows, where the items' and users' means alone give {means.validation:.3g} "
        f"and the mean rating {trivial:.3g}. "
    )
    if best.validation - best.training > 0.05 * trivial:
        return "high variance", evidence + (
            "It knows the ratings it has seen much better than new ones. More ratings for each "
            "user and item would help most; if you set λ, try a larger one."
        )
    if best.validation > 0.99 * means.validation and best.validation > 0.5 * trivial:
        return "high bias", evidence + (
            "It finds no tastes beyond the means. If you set λ, try a smaller one; else the "
            "ratings are too few or too noisy to show any."
        )
    return "good fit", evidence + "Next, look at a few users' top lists and at similar items."
