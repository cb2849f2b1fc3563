"""The course's method for any model with a target: scale, select, test once, and diagnose."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ngml.algorithms.checks import Array, Indices, as_number, as_positive
from ngml.algorithms.splitting import split_rows
from ngml.errors import InputError
from ngml.workflow.learner import Learnt, Predicted, Problem, Split
from ngml.workflow.learners import evidence
from ngml.workflow.learners.diagnosis import diagnose
from ngml.workflow.learners.judging import (
    Classification,
    Judge,
    Loss,
    Regression,
    labels_of,
    log_probabilities,
)
from ngml.workflow.learners.search import Recipe, Rows, search, try_shape
from ngml.workflow.learners.unlabelled import scaled_training_rows


class Kind(NamedTuple):
    """`recipe` takes the scaled training rows, the number of outputs, and the options."""

    name: str
    options: tuple[str, ...]
    recipe: Callable[[Array, int, Mapping[str, Any]], Recipe]
    loss: Loss | None = None
    """A classifier's smooth measure of error; None for regression."""


def split(problem_rows: int, y: Any, rng: np.random.Generator) -> Split:
    """Split each class 60/20/20."""
    return Split(*split_rows(problem_rows, y, rng))


def scaled(parameters: Mapping[str, Any], X: Array) -> Array:
    """Return rows in the training rows' standard units."""
    return (X - parameters["column_mu"]) / parameters["column_sigma"]


def with_probability(parameters: Mapping[str, Any], Z: Array) -> Predicted:
    """Return the labels for logistic outputs, and each one's probability."""
    labels = labels_of(Z, parameters["positive"], parameters["threshold"])
    columns = labels - 1 if Z.shape[1] > 1 else (labels != parameters["positive"]).astype(int)
    logs = log_probabilities(Z)[np.arange(len(Z)), columns]
    return Predicted(labels, {"probability": np.exp(logs)})


def learn(kind: Kind, problem: Problem) -> Learnt:
    """Choose a model of this kind, and give the account of it."""
    options = {name: value for name, value in problem.options.items() if value is not None}
    if unknown := sorted(set(options) - set(kind.options)):
        raise InputError(f"{kind.name} has no {unknown[0]}; it has {', '.join(kind.options)}")
    problem, judge, rows, parameters = prepare(kind, problem)
    outputs = judge.targets(rows.y[:1]).shape[1]
    recipe = kind.recipe(rows.X, outputs, options)
    if (fixed := options.get(recipe.penalty)) is not None:
        positive = recipe.penalty == "C"
        fixed = as_positive("C", fixed) if positive else as_number("lambda_", fixed, least=0)

    best, trials = search(recipe, judge, rows, fixed)
    if rows.y.size > recipe.sample:
        (best,) = try_shape(recipe, judge, rows, best.shape, [best.value])
    parameters |= best.parameters()
    if isinstance(judge, Classification):
        parameters |= {"positive": judge.positive, "threshold": best.threshold}

    rivals = trials if options else []
    if set(options) - {recipe.penalty} and best.validation > 0:  # would a free choice do better?
        rivals = trials + search(kind.recipe(rows.X, outputs, {}), judge, rows)[1]
    diagnosis, reasons = diagnose(recipe, judge, rows, best, rivals)

    Z = recipe.scores(parameters, scaled(parameters, problem.X[problem.split.test]))
    test = _test(judge, judge.answers(Z, best.threshold), problem.y[problem.split.test])
    study = evidence.Study(problem, recipe, judge, rows, best, trials)
    summary = evidence.summary(study, test, reasons)
    chosen = best.shape | {recipe.penalty: best.value}
    return Learnt(parameters, chosen, test, diagnosis, summary, evidence.details(study))


def prepare(kind: Kind, problem: Problem) -> tuple[Problem, Judge, Rows, dict[str, Any]]:
    """Return the problem with its rows mixed, its judge, those rows scaled, and the scaling."""
    y, (train, validation, test) = np.asarray(problem.y, float), problem.split
    judge: Judge = Regression(float(y[train].mean()))
    if kind.loss:
        if np.ptp(y[train]) == 0:
            raise InputError(f"{problem.target} has only one class, so there is nothing to learn")
        judge = Classification.of(y[train], len(problem.classes), kind.loss)
    rng, strata = np.random.default_rng(problem.seed), y if kind.loss else np.zeros(y.size)
    train, validation = (_mixed(part, strata, rng) for part in (train, validation))
    problem = replace(problem, y=y, split=Split(train, validation, test))
    X, mu, sigma = scaled_training_rows(problem)
    scaling = {"column_mu": mu, "column_sigma": sigma}
    rows = Rows(X, y[train], scaled(scaling, problem.X[validation]), y[validation])
    return problem, judge, rows, scaling


def _mixed(rows: Indices, strata: Array, rng: np.random.Generator) -> Indices:
    """Shuffle the rows so that the first few, however many, have each class in its share."""
    rows, progress = rng.permutation(rows), np.empty(len(rows))
    labels = strata[rows]
    for label in np.unique(labels):
        members = labels == label
        progress[members] = np.linspace(0, 1, members.sum(), endpoint=False)
    return rows[progress.argsort(kind="stable")]


def _test(judge: Judge, answers: Any, y: Array) -> dict[str, float]:
    baseline = judge.figures(judge.trivial, y)
    if isinstance(judge, Classification):  # each figure has the constant answer that suits it
        baseline = judge.figures(judge.positive, y)
        baseline["accuracy"] = judge.figures(judge.commonest, y)["accuracy"]
    return judge.figures(answers, y) | {
        f"baseline_{name}": value
        for name, value in baseline.items()
        if name not in ("precision", "recall")
    }
