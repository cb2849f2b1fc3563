"""The course's network as a classifier of windows, in float32."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ngml.algorithms.network import NetworkCost, layers_of, output_scores
from ngml.compiled.jit import compiled
from ngml.lectures.network import initial_weights


class Classifier(NamedTuple):
    """A network of logistic units. With two sizes, it is logistic regression."""

    sizes: list[int]
    params: Any

    def scores(self, X: Any) -> Any:
        """Return each output's z (m, sizes[-1]); its probability is g(z)."""
        return output_scores(self.params, self.sizes, X)

    def arrays(self, name: str) -> dict[str, Any]:
        """Return what to save, in half precision."""
        return {f"{name}_sizes": np.array(self.sizes), name: self.params.astype(np.float16)}

    @classmethod
    def from_arrays(cls, arrays: Any, name: str) -> "Classifier":
        """Undo `arrays`."""
        return cls(arrays[f"{name}_sizes"].tolist(), arrays[name].astype(np.float32))


def train_classifier(
    sizes: Sequence[int],
    batch: Callable[[], tuple[Any, Any]],
    steps: int,
    rng: np.random.Generator,
    rate: float = 2e-3,
    shrink: float = 1e-6,
) -> Classifier:
    """Take mini-batch steps on the course's cost; `batch()` gives float32 X and targets Y in 0…1.

    Each weight's step is scaled by its gradient's recent size (Kingma and Ba's Adam), and the
    rate rises briefly, then falls to 0. Inputs should be centred, and of a size near 1.
    """
    theta: Any = initial_weights(sizes, rng).astype(np.float32)
    layers = layers_of(theta, sizes)
    for W in layers[1:]:  # logistic units give about ½ with a slope of ¼: make up for both
        W *= 4 if W is not layers[-1] else 1
        W[0] = -W[1:].sum(axis=0) / 2
    layers[-1][0] -= np.log(sizes[-1])
    mean, square = np.zeros_like(theta), np.zeros_like(theta)
    for step in range(1, steps + 1):
        X, Y = batch()
        gradient = NetworkCost(sizes, X, Y, shrink * len(X))(theta)[1]
        pace = rate * min(1, step / 200, 1.5 * (1 - step / (steps + 1))) * (1 - 0.99**step) ** 0.5
        _step(theta, gradient, mean, square, np.float32(pace))
    return Classifier(list(sizes), theta)


@compiled(fuse=True)
def _step(theta: Any, gradient: Any, mean: Any, square: Any, pace: Any) -> None:
    for i in range(theta.size):
        mean[i] += np.float32(0.1) * (gradient[i] - mean[i])
        square[i] += np.float32(0.01) * (gradient[i] * gradient[i] + np.float32(1e-16) - square[i])
        theta[i] -= pace * mean[i] / (np.sqrt(square[i]) + np.float32(1e-8))
