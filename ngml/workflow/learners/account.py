"""A supervised model's test figures, diagnosis and plots."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from ngml.algorithms.checks import Array
from ngml.algorithms.metrics import (
    confusion_matrix,
    precision_recall_f1,
    threshold_tradeoff,
    worst_errors,
)
from ngml.algorithms.selection import learning_curve
from ngml.plots.supervised import plot_confusion, plot_errors, plot_predicted, plot_tradeoff
from ngml.report.blocks import Block, Heading, Plot, Table, Text
from ngml.workflow.diagnosis import Errors, diagnose
from ngml.workflow.learner import Learnt
from ngml.workflow.learners.supervised import Family, Rows

_CURVE_ROWS = 5000  # the curves are drawn from this many rows at most
_SYMBOLS = {"lambda": "λ", "sigma": "σ"}


def account(family: Family) -> Learnt:
    """Choose the model, and only then look at the test rows."""
    setting, parameters = family.choose()
    problem, y, held = family.problem, family.training.y, family.validation
    counts = np.bincount(y, minlength=family.K + 1)[1:] if family.K else None
    guess: Any = y.mean() if counts is None else counts.argmax() + 1
    errors = family.errors(parameters, held)
    evidence = Errors(
        family.errors(parameters, family.training).mean(),
        errors.mean(),
        np.mean(held.y != guess if family.K else (held.y - guess) ** 2),
        errors.std() / errors.size**0.5,
    )
    diagnosis, advice = diagnose(evidence, family.K > 0, held.X.shape[1] / len(y))

    truth, predicted = family.tested(parameters)
    rare = int(counts[1] <= counts[0]) + 1 if counts is not None and family.K == 2 else None
    ours, trivial = (
        _figures(truth, each, rare) for each in (predicted, np.full(truth.size, guess))
    )
    answer = repr(problem.classes[guess - 1]) if family.K else "the mean"
    title = "On the test rows" + (f"; positive is {problem.classes[rare - 1]!r}" if rare else "")
    summary: list[Block] = [
        Text(f"Chosen on the validation rows: {_describe(setting)}."),
        Table(
            ("Figure", "Model", f"Always {answer}"), [(k, ours[k], trivial[k]) for k in ours], title
        ),
        Text(advice),
    ]
    test = ours | {f"baseline_{name}": value for name, value in trivial.items()}
    details = [*_curves(family, setting), *_error_analysis(family, parameters, rare)]
    return Learnt(parameters | family.scaling, setting, test, diagnosis, summary, details)


def _figures(y: Any, predicted: Any, positive: int | None) -> dict[str, float]:
    if y.dtype.kind == "f":
        error = float(np.mean((predicted - y) ** 2))
        return {"rmse": error**0.5, "r2": 1 - error / float(y.var()) if y.var() else float("nan")}
    figures = {"accuracy": float(np.mean(predicted == y))}
    if positive:
        found = precision_recall_f1(y == positive, predicted == positive)
        figures |= dict(zip(("precision", "recall", "f1"), found, strict=True))
    return figures


def _describe(setting: Mapping[str, Any]) -> str:
    return ", ".join(f"{_SYMBOLS.get(name, name)} = {value}" for name, value in setting.items())


def _curves(family: Family, setting: dict[str, Any]) -> list[Block]:
    training, held = family.first(_CURVE_ROWS), Rows(*(a[:_CURVE_ROWS] for a in family.validation))
    label, knob = "Wrong (%)" if family.K else "RMSE", family.knob

    def error(parameters: Mapping[str, Any], X: Array, y: Any) -> float:
        mean = float(family.errors(parameters, Rows(X, y)).mean())
        return 100 * mean if family.K else mean**0.5

    def learning(ax: Any) -> None:
        sizes = (
            np.unique(np.linspace(0.1, 1, 6) * len(training.y) // 1).astype(int).clip(2).tolist()
        )
        curve = learning_curve(
            lambda *rows: family.train(Rows(*rows), setting), error, *training, *held, sizes
        )
        plot_errors(sizes, *curve, ax=ax)

    def validation(ax: Any) -> None:
        along = [c for c in family.candidates if c.setting | {knob: 0} == setting | {knob: 0}]
        seen = family.first(min(_CURVE_ROWS, family.selection_rows))
        on_seen, on_held = ([error(c.parameters, *rows) for c in along] for rows in (seen, held))
        plot_errors([c.setting[knob] for c in along], on_seen, on_held, ax=ax, chosen=setting[knob])

    best: dict[str, Any] = {}
    for each in sorted(family.candidates, key=lambda candidate: candidate.loss):
        best.setdefault(_describe({k: v for k, v in each.setting.items() if k != knob}), each)
    symbol = _SYMBOLS.get(knob, knob)
    return [
        Heading("Bias and variance"),
        Plot(
            "learning-curve",
            "Learning curve",
            learning,
            "A gap that is still closing is variance. Curves that meet high up are bias.",
            ("Training rows", label),
        ),
        Plot(
            "validation-curve",
            "Validation curve",
            validation,
            "The choice goes by a smooth loss, which ties less than a count of errors."
            * bool(family.K),
            (symbol, label),
        ),
        Table(
            ("Model", f"Best {symbol}", "Validation loss"),
            [(shape, each.setting[knob], each.loss) for shape, each in best.items()],
            "What was tried. A larger model must win by more than its standard error"
            if knob == "lambda"
            else "What was tried",
        ),
    ]


def _error_analysis(family: Family, parameters: dict[str, Any], rare: int | None) -> list[Block]:
    problem, (X, y) = family.problem, family.validation
    scores, names = family.scores(parameters, X), problem.classes
    predicted = scores.argmax(axis=1) + 1 if family.K else scores
    blocks: list[Block] = [Heading("Errors on the validation rows")]
    if family.K:
        draw = partial(plot_confusion, confusion_matrix(y, predicted, family.K), names)
        blocks.append(Plot("confusion", "Confusion matrix", draw, labels=("Predicted", "True")))
    else:
        draw = partial(plot_predicted, y[:_CURVE_ROWS], predicted[:_CURVE_ROWS])
        blocks.append(
            Plot("predicted", "Predicted against true", draw, labels=(problem.target, "Predicted"))
        )
    if rare:
        lead = scores[:, rare - 1] - scores[:, 2 - rare]
        draw = partial(plot_tradeoff, *threshold_tradeoff(y == rare, lead))
        caption = f"For {names[rare - 1]!r}. A higher threshold buys precision with recall."
        blocks.append(
            Plot("threshold", "The threshold's trade-off", draw, caption, ("Recall", "Precision"))
        )
    worst = [i for i in worst_errors(family.losses(parameters, Rows(X, y))) if predicted[i] != y[i]]
    rows = [
        (
            str(problem.rows[problem.split.validation[i]]),
            *(names[v - 1] if family.K else v for v in (y[i], predicted[i])),
        )
        for i in worst
    ]
    return [
        *blocks,
        Table(("Row", "True", "Predicted"), rows, "The worst errors")
        if rows
        else Text("None is wrong."),
    ]
