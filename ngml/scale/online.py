"""Online learning: learn from each example as it comes, and then forget it."""

import json
import math
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms import checks
from ngml.algorithms.checks import Array
from ngml.algorithms.randomness import Seed
from ngml.errors import InputError
from ngml.lectures.stepping import DivergenceError, Rate, Stepper, as_layers
from ngml.system.files import atomically

FORMAT, VERSION = "ngml online learner", 1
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
        if one and type(y) in _NUMBERS and (not classify or y == 0 or y == 1):
            y = float(y)
            largest = max(self._largest, y * y)
            rule = classify, stepper.rate(stepper.updates), stepper.shrink, _RUNAWAY * largest
            cost = stepper.loops.regress_one(X, y, stepper.theta, *rule)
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
            p = Z[:, 0]
        else:
            p = Z.argmax(axis=1) + 1 if Z.shape[1] > 1 else (Z[:, 0] >= 0).astype(np.int64)
        return p[0] if np.ndim(X) < 2 and len(p) == 1 else p

    def _examples(self, X: ArrayLike) -> Array:
        return checks.as_matrix("X", X, columns=self.features, why="the learner's features")

    def save(self, file: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write the learner, whole or not at all, as NumPy's .npz with settings in JSON.

        It replaces the file that it last loaded or saved, and another only with `overwrite`.
        """
        target, stepper = Path(file).resolve(), self._stepper
        if target.exists() and not overwrite and target != self._file:
            raise InputError(f"{file} exists. Choose another name, or pass overwrite=True.")
        settings = {
            "format": FORMAT,
            "version": VERSION,
            "model": self.model,
            "layers": stepper.layers,
            "alpha": stepper.alpha,
            "penalty": stepper.shrink,
            "updates": stepper.updates,
            "examples": self.examples,
            "largest_square": self._largest,
        }
        with atomically(target) as draft, draft.open("wb") as out:
            np.savez(out, settings=json.dumps(settings), theta=stepper.theta)
        self._file = target

    @classmethod
    def load(cls, file: str | PathLike[str]) -> "OnlineLearner":
        """Return a saved learner, which goes on exactly as if it had never stopped."""
        try:
            with Path(file).open("rb") as source, np.load(source, allow_pickle=False) as arrays:
                saved, theta = json.loads(arrays["settings"].item()), arrays["theta"]
            known = (saved["format"], saved["version"]) == (FORMAT, VERSION)
            learner = cls._restore(saved, theta) if known else None
        except OSError as error:
            raise InputError(f"cannot read {file}: {error.strerror}") from error
        except (BadZipFile, EOFError, LookupError, TypeError, ValueError) as error:
            raise InputError(f"{file} is not a saved online learner, or is damaged") from error
        if learner is None:
            found = f"version {saved['version']} of {saved['format']!r}"
            raise InputError(f"{file} is {found}; this ngml reads version {VERSION} of {FORMAT!r}")
        learner._file = Path(file).resolve()
        return learner

    @classmethod
    def _restore(cls, saved: dict[str, Any], theta: Array) -> "OnlineLearner":
        model, layers = saved["model"], saved["layers"]
        learner = cls(
            model,
            layers[0],
            alpha=saved["alpha"],
            penalty=saved["penalty"],
            layers=layers if model == "network" else None,
            theta=theta,
        )
        learner._stepper.updates, learner.examples = int(saved["updates"]), int(saved["examples"])
        learner._largest = float(saved["largest_square"])
        return learner
