"""What the cases of several exercises share."""

from typing import Any

import numpy as np

from ngml.algorithms.checks import Array
from ngml.algorithms.features import with_ones
from ngml.datasets import Dataset, load
from ngml.parity import Rule

CONVERGED = Rule(
    rtol=1e-6,
    reason="fmincg stops once rounding hides the cost's fall, which fixes θ to about √ε",
)
GRADIENT_CHECK = Rule(rtol=0, atol=1e-9, reason="the result is the rounding error of a difference")


def data(name: str) -> Dataset:
    """Return a course file, or practice data of its shape: parity holds on either."""
    return load(name, practice=True)


def design(name: str) -> tuple[Array, Any]:
    """Return a file's X, ones first, and its y."""
    dataset = data(name)
    return with_ones(dataset.X), dataset.y


def matrix(text: str) -> Array:
    """Return the matrix that Octave writes as [1 2; 3 4] for the text "1 2; 3 4"."""
    return np.array([row.split() for row in text.split(";")], dtype=float)
