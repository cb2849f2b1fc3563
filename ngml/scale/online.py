"""Online learning: learn from each example as it comes, and then forget it."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms import checks
from ngml.algorithms.checks import Array
from ngml.algorithms.randomness import Seed
from ngml.compiled import CAN_COMPILE
from ngml.lectures.stepping import DivergenceError, Rate, Stepper, as_layers
from ngml.system.arrays import ArrayFormat
from ngml.system.files import check_writable, write_file

FORMAT = ArrayFormat("online learner", 1)
_RUNAWAY = 1e12  # an example that costs this many times the largest y² so far shows divergence
_NUMBERS = (float, int, bool, np.float64, np.int64, np.bool_)
_FLOAT = np.dtype(float)


class OnlineLearner:
    """A "linear" or "logistic" regression or a "network" that takes one step for each `learn`.

    `features` counts the columns of X: with the ones for a regression, without for a network.
    y, `alpha`, `layers` and `rng` are as in `stochastic_descent`. A stream has no m, so the penalty
    is given for one example: `penalty` stands for the course's λ/m.
    """

    def __init__(
        self,
        model: str,
        features: int,
        *,
        alpha: Rate,
        penalty: float = 0,
        layers: Sequence[int] | None = None,
        theta: ArrayLike | None = None,
        rng: Seed = None,
    ) -> None:
        self.model, self.features = model, checks.as_count("features", features)
        penalty = checks.as_number("penalty", penalty, least=0)
        layers = as_layers(model, layers, self.features)
        self._stepper = Stepper(model, layers, alpha, penalty, theta, rng)
        self._shape = None if model == "network" else (self.features,)
        self._largest = 1.0  # of y²
        self._file: Path | None = None
        self.examples = 0

    @property
    def theta(self) -> Array:
        """A copy of the parameters."""
        return self._stepper.theta.copy()

    def learn(self, X: ArrayLike, y: Any) -> float:
        """Take one step on an example or on a batch; return its mean cost before that step.

        Bad input or divergence raises an error, and leaves the learner as it was.
        """
        stepper, classify = self._stepper, self.model == "logistic"
        one = type(X) is np.ndarray and X.shape == self._shape and X.dtype is _FLOAT
        if CAN_COMPILE and one and type(y) in _NUMBERS and (not classify or y == 0 or y == 1):
            y = float(y)
            largest = max(self._largest, y * y)
            rule = classify, stepper.rate(stepper.updates), stepper.shrink, _RUNAWAY * largest
            cost = _one_step()(X, y, stepper.theta, *rule)
            if not math.isnan(cost):  # else the long way round says what is wrong
                self._largest = largest
                self.examples += 1
                stepper.updates += 1
                return cost
        return self._learn_batch(self._examples(X), y)

    def _learn_batch(self, X: Array, y: ArrayLike) -> float:
        stepper, before = self._stepper, (self.theta, self._stepper.updates)
        y = stepper.targets(y, len(X))
        peak = float(np.abs(y).max())
        largest = max(self._largest, peak * peak)
        try:
            cost = float(stepper.run(X, y, np.arange(len(X)), len(X)).mean())
            if cost > _RUNAWAY * largest:
                raise stepper.diverged(f"the cost reached {cost:.6g}")
        except DivergenceError:
            stepper.theta, stepper.updates = before
            raise
        self._largest = largest
        self.examples += len(X)
        return cost

    def hypothesis(self, X: ArrayLike) -> Any:
        """Return h(x), a value or a probability, for one example or for each row of X.

        A network with several output units gives a probability for each.
        """
        H = self._stepper.hypothesis(self._examples(X))
        return H[0] if np.ndim(X) < 2 and len(H) == 1 else H

    def predict(self, X: ArrayLike) -> Any:
        """Return the value, the 0 or 1, or the label from 1, for one example or each row of X."""
        Z = self._stepper.scores(self._examples(X), self._stepper.theta)
        if self.model == "linear":
            p: Any = Z[:, 0]
        else:
            p = Z.argmax(axis=1) + 1 if Z.shape[1] > 1 else (Z[:, 0] >= 0).astype(np.int64)
        return p[0] if np.ndim(X) < 2 and len(p) == 1 else p

    def _examples(self, X: ArrayLike) -> Array:
        return checks.as_matrix("X", X, columns=self.features, why="the learner's features")

    def save(self, file: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write the learner, whole or not at all, as NumPy's .npz with settings in JSON.

        It replaces the file that it last loaded or saved, and another only with `overwrite`.
        """
        target, stepper = Path(file), self._stepper
        replace = overwrite or target.resolve() == self._file
        advice = "Choose another name, or pass overwrite=True."
        check_writable(target, replace=replace, advice=advice)
        content = FORMAT.pack(
            {"theta": stepper.theta},
            model=self.model,
            layers=stepper.layers,
            alpha=stepper.alpha,
            penalty=stepper.shrink,
            updates=stepper.updates,
            examples=self.examples,
            largest_square=self._largest,
        )
        write_file(target, content, replace=replace)
        self._file = target.resolve()

    @classmethod
    def load(cls, file: str | PathLike[str]) -> OnlineLearner:
        """Return a saved learner, which goes on exactly as if it had never stopped."""
        with FORMAT.opened(Path(file)) as (arrays, saved):
            model, layers = saved["model"], saved["layers"]
            learner = cls(
                model,
                layers[0],
                alpha=saved["alpha"],
                penalty=saved["penalty"],
                layers=layers if model == "network" else None,
                theta=arrays["theta"],
            )
            learner._stepper.updates = int(saved["updates"])
            learner.examples = int(saved["examples"])
            learner._largest = float(saved["largest_square"])
        learner._file = Path(file).resolve()
        return learner


@cache
def _one_step() -> Callable[..., float]:
    """Load the compiled step once. Examples that come one at a time have no end in sight."""
    from ngml.compiled.sgd import regress_one

    return regress_one
