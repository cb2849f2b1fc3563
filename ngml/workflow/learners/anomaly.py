"""Anomaly detection on a user's table, with labelled anomalies or without."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ngml.algorithms.checks import Array
from ngml.errors import InputError
from ngml.lectures.anomaly import COVARIANCES, Detector, best_threshold, fit_detector
from ngml.lectures.selection import split_rows
from ngml.lectures.transforms import NAMES, apply_transforms, log_slope
from ngml.plots.unsupervised import plot_densities
from ngml.report.blocks import Block, Heading, Plot, Table, Text
from ngml.workflow.learners.contract import Learnt, Predicted, Problem, Split

QUANTILE = 0.01  # without labels, the share of the validation rows that is flagged
Account = tuple[dict[str, float], str, list[Block]]


class Trial(NamedTuple):
    """One detector, and how it does on the validation rows. Without labels, F1 is 0."""

    covariance: str
    transformed: bool
    detector: Detector
    log_p: Array
    likelihood: float
    log_epsilon: float
    F1: float


def split(problem_rows: int, y: Any, rng: np.random.Generator) -> Split:
    """Split the normal rows 60/20/20, and share the anomalies between validation and test."""
    if y is None:
        return Split(*split_rows(problem_rows, None, rng))
    normal, anomalies = np.flatnonzero(y != 1), rng.permutation(np.flatnonzero(y == 1))
    if anomalies.size < 2:
        raise InputError(
            f"choosing and testing a threshold takes at least 2 anomalies, but the target marks "
            f"{anomalies.size}; leave that column out to flag the least likely rows instead"
        )
    train, validation, test = (normal[rows] for rows in split_rows(normal.size, None, rng))
    return Split(train, np.union1d(validation, anomalies[::2]), np.union1d(test, anomalies[1::2]))


def fit(problem: Problem) -> Learnt:
    """Choose the covariance, the transforms and ε on the validation rows."""
    X, Xval, Xtest = (problem.X[rows] for rows in problem.split)
    labelled = problem.y is not None
    yval = problem.y[problem.split.validation] == 1 if labelled else np.zeros(len(Xval), bool)
    fixed = problem.options.get("covariance")
    trials = []
    for covariance in [fixed] if fixed else COVARIANCES[: 1 + (len(X) > X.shape[1])]:
        for transformed in (False, True):
            detector = fit_detector(X, covariance, transformed, problem.hold)
            if not transformed or (detector.transforms[:, 0] != 1).any():
                trials.append(_trial(covariance, transformed, detector, Xval, yval))
    best = max(trials, key=lambda trial: (trial.F1, trial.likelihood))
    log_p = best.detector.log_density(Xtest)
    if labelled:
        test, diagnosis, summary = _with_labels(problem, best, log_p, yval)
    else:
        test, diagnosis, summary = _without_labels(best, log_p)

    powers = zip(problem.features, best.detector.transforms[:, 0], strict=True)
    transforms = {name: NAMES[power] for name, power in powers if power != 1}
    columns = ["Covariance", "Transforms", "Mean log-density", "F1"][: 3 + labelled]
    rows = [[t.covariance, "yes" if t.transformed else "no", t.likelihood, t.F1] for t in trials]
    details: list[Block] = [
        Heading("Choosing the model"),
        Table(columns, [row[: len(columns)] for row in rows], "On the validation rows"),
        Plot(
            "densities",
            "How unlikely each row is",
            partial(plot_densities, best.log_p, yval, best.log_epsilon),
            "Validation rows. Those above the line are flagged.",
            ("Rank, from the least likely", "log p below the likeliest row's"),
        ),
        _least_likely(problem, best, Xval, yval),
    ]
    if transforms:
        details.append(Table(["Column", "Transform"], list(transforms.items()), "Skewed columns"))
    parameters = best.detector._asdict() | {"log_epsilon": best.log_epsilon}
    chosen = {
        "covariance": best.covariance,
        "transforms": len(transforms),
        "log_epsilon": best.log_epsilon,
    }
    return Learnt(parameters, chosen, test, diagnosis, summary, details)


def predict(parameters: Mapping[str, Any], X: Array) -> Predicted:
    """Return 1 for an anomaly and else 0, and each row's log-density."""
    log_p = Detector(*(parameters[name] for name in Detector._fields)).log_density(X)
    return Predicted((log_p < parameters["log_epsilon"]).astype(np.int64), {"log_density": log_p})


def _trial(covariance: str, transformed: bool, detector: Detector, X: Array, y: Any) -> Trial:
    log_p = detector.log_density(X)
    # In the user's units, so that transforms compare; and with no say for the few wildest rows.
    normal = np.sort((log_p + log_slope(X, detector.transforms))[~y])
    likelihood = float(normal[int(2 * QUANTILE * normal.size) :].mean())
    # Not interpolated: one wild row would drag ε far below all the others.
    quantile = float(np.quantile(log_p, QUANTILE, method="higher"))
    threshold = best_threshold(y, log_p) if y.any() else (quantile, 0.0)
    return Trial(covariance, transformed, detector, log_p, likelihood, *threshold)


def _with_labels(problem: Problem, best: Trial, log_p: Array, yval: Any) -> Account:
    y, flagged = problem.y[problem.split.test] == 1, log_p < best.log_epsilon
    caught, anomalies, alarms = int((y & flagged).sum()), int(y.sum()), int(flagged.sum())
    test = {
        "f1": 2 * caught / (anomalies + alarms),
        "precision": caught / max(alarms, 1),
        "recall": caught / anomalies,
        "baseline_f1": 2 * anomalies / (anomalies + y.size),
    }
    result = (
        f"Test F1 {test['f1']:.3f}, against {test['baseline_f1']:.3f} for flagging every row. "
        f"Anomalies caught: {caught} of {anomalies}. False alarms: {alarms - caught}."
    )
    trivial = 2 * yval.sum() / (yval.sum() + yval.size)
    evidence = f"Validation F1 is {best.F1:.3f}, against {trivial:.3f} for flagging every row. "
    m, n = len(problem.split.train), problem.X.shape[1]
    if max(0.7, (1 + trivial) / 2) <= best.F1:
        diagnosis, advice = "good fit", "Most anomalies are less likely than the normal rows."
    elif m < (10 * n if best.covariance == "full" else 30):
        diagnosis = "high variance"
        advice = f"{m} normal rows are few for {n} features: get more, or use fewer columns."
    else:
        diagnosis = "high bias"
        advice = (
            "Many anomalies are as likely as normal rows. Look at those that were missed, and add "
            "a column on which they stand out, such as the ratio of two others."
        )
    if yval.sum() < 10:
        advice += f" ε rests on few anomalies ({yval.sum()}), so it and F1 are rough: label more."
    return test, diagnosis, [Text(result), Text(evidence + advice)]


def _without_labels(best: Trial, log_p: Array) -> Account:
    share = float((log_p < best.log_epsilon).mean())
    result = (
        f"ε is the {QUANTILE:.0%} quantile of the validation rows' densities. It flags "
        f"{(best.log_p < best.log_epsilon).mean():.1%} of them, and {share:.1%} of the test rows."
    )
    advice = (
        "Without labels, nothing shows whether those rows are true anomalies. Look at the least "
        "likely rows, mark the real ones in a column, and fit again with that as the target."
    )
    test = {"flagged": share, "baseline_flagged": QUANTILE}
    return test, "unchecked: no labels", [Text(result), Text(advice)]


def _least_likely(problem: Problem, best: Trial, X: Array, y: Any) -> Table:
    """List the least likely validation rows, and any anomalies that were missed."""
    order = best.log_p.argsort()
    missed = order[y[order] & (best.log_p[order] >= best.log_epsilon)]
    shown = list(dict.fromkeys([*order[:10], *missed[-10:]]))
    transforms, mu, Sigma2 = best.detector
    sigma = np.sqrt(Sigma2.diagonal() if Sigma2.ndim == 2 else Sigma2)
    oddest = np.abs((apply_transforms(X[shown], transforms) - mu) / sigma).argmax(axis=1)
    rows = [
        [
            problem.rows[problem.split.validation[i]],
            best.log_p[i],
            problem.features[j],
            X[i, j],
            "yes" if best.log_p[i] < best.log_epsilon else "no",
            *["anomaly" if y[i] else "normal"] * bool(y.any()),
        ]
        for i, j in zip(shown, oddest, strict=True)
    ]
    columns = ["Row", "log p", "Oddest column", "Its value", "Flagged", "Label"][: len(rows[0])]
    title = "The least likely validation rows" + ", and anomalies missed" * bool(missed.size)
    return Table(columns, rows, title)
