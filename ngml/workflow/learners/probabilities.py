"""Logistic scores (m, K) as probabilities: each label's g(z), over their sum."""

import numpy as np

from ngml.algorithms.checks import Array, Indices
from ngml.workflow.learner import Predicted


def _log_probabilities(Z: Array) -> Array:
    logs = -np.logaddexp(0, -Z)
    return logs - np.logaddexp.reduce(logs, axis=1, keepdims=True)


def log_loss(Z: Array, y: Indices) -> Array:
    """Return −log of each row's probability of its true label."""
    return -_log_probabilities(Z)[np.arange(len(y)), y - 1]


def most_probable(Z: Array) -> Predicted:
    """Return each row's most probable label, with that probability."""
    return Predicted(
        Z.argmax(axis=1) + 1, {"probability": np.exp(_log_probabilities(Z).max(axis=1))}
    )
