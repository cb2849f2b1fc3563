"""A support vector machine on a user's table, with a chosen kernel, C and σ."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ngml.algorithms.checks import Array, mismatch
from ngml.algorithms.kernels import Gaussian, Kernel, Linear
from ngml.algorithms.logistic import g
from ngml.errors import InputError
from ngml.lectures.svm import MulticlassSvm, label_pairs, svm_path
from ngml.workflow.learners.account import account
from ngml.workflow.learners.contract import Learnt, Predicted, Problem
from ngml.workflow.learners.preparing import scaled, split
from ngml.workflow.learners.probabilities import best_labels
from ngml.workflow.learners.supervised import Candidate, Family, Rows, grid

__all__ = ["fit", "predict", "split"]

CS, LINEAR_CS = (0.1, 1, 3, 10, 100), (0.01, 0.1, 1)
WIDTHS = (2, 1, 0.5, 0.25, 0.1)  # σ, as a multiple of the examples' distance from their mean
MOST_WORK = 1.5e11  # training rows² × (columns + 20): about a minute or two


def _kernel(width: float | None) -> Kernel:
    return Gaussian(width) if width else Linear()


def _machine(parameters: Mapping[str, Any]) -> MulticlassSvm:
    X, beta, b, labels = (parameters[name] for name in ("X", "beta", "b", "num_labels"))
    return MulticlassSvm(X, beta, b, labels, _kernel(parameters["width"]))


class Svm(Family):
    knob, selection_rows = "C", 3000

    def path(
        self, rows: Rows, shape: dict[str, Any], knobs: Sequence[float]
    ) -> Iterator[dict[str, Any]]:
        width = shape.get("sigma")
        for each in svm_path(*rows, self.K, knobs, _kernel(width)):
            yield {
                "X": each.X,
                "beta": each.beta,
                "b": each.b,
                "num_labels": self.K,
                "width": width,
            }

    @staticmethod
    def scores(parameters: Mapping[str, Any], X: Array) -> Array:
        return _machine(parameters).scores(X)

    def losses(self, parameters: Mapping[str, Any], rows: Rows) -> Array:
        """A softened count of errors, from the narrowest margin of each row's own label."""
        if self.rare:  # that count would favour flagging nothing, so judge the order of the rows
            decisions = _machine(parameters).decisions(rows.X)[:, 0]
            ranks = decisions.argsort().argsort() / decisions.size
            return np.where(rows.y == 2, 1 - ranks, ranks)
        low, high = np.array(label_pairs(self.K)).T
        side = (rows.y[:, None] == high) * 1.0 - (rows.y[:, None] == low)
        margins = np.where(side, side * _machine(parameters).decisions(rows.X), np.inf).min(axis=1)
        return g(-8 * margins)

    def search(self) -> Candidate:
        kernel = self.options.get("kernel") or ("gaussian" if self.options.get("sigma") else None)
        found = []
        if kernel != "gaussian":
            found.append(self.best_along({"kernel": "linear"}, grid(self.options, "C", LINEAR_CS)))
        if kernel != "linear":
            radius = float(np.sqrt(self.training.X.var(axis=0).sum())) or 1.0
            widths = grid(self.options, "sigma", [float(f"{radius * w:.2g}") for w in WIDTHS])
            Cs = grid(self.options, "C", CS)
            found += [self.best_along({"kernel": "gaussian", "sigma": w}, Cs) for w in widths]
        return min(found, key=lambda candidate: candidate.loss)


def check_size(m: int, n: int, options: Mapping[str, Any]) -> None:
    """Refuse m training rows of n columns if they would take too long."""
    if m * m * (n + 20) > MOST_WORK * (10 if options.get("kernel") == "linear" else 1):
        raise InputError(
            f"an SVM on {m:,} training rows of {n} columns would take too long, since its work "
            "grows with the square of the rows. Use `network` for a curved boundary, `logistic` "
            "for a straight one, or a sample of the rows."
        )


def fit(problem: Problem) -> Learnt:
    """Choose the kernel, C and σ on the validation rows."""
    if (kernel := problem.options.get("kernel")) not in (None, "linear", "gaussian"):
        raise mismatch("kernel", "linear or gaussian", repr(kernel))
    check_size(len(problem.split.train), problem.X.shape[1], problem.options)
    return account(Svm(problem))


def predict(parameters: Mapping[str, Any], X: Array) -> Predicted:
    """Return each row's label."""
    return Predicted(best_labels(parameters, Svm.scores(parameters, scaled(parameters, X))))
