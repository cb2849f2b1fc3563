"""Large-scale learning (week 10): stochastic, mini-batch and online learning, and map-reduce."""

from importlib import import_module
from typing import Any

_HOMES = {
    "DivergenceError": "ngml.lectures.stepping",
    "OnlineLearner": "ngml.scale.online",
    "Schedule": "ngml.lectures.stepping",
    "click_through": "ngml.scale.clicks",
    "batch_descent": "ngml.lectures.optimisers",
    "fit_stream": "ngml.scale.stream.fitting",
    "plot_convergence": "ngml.plots.convergence",
    "stochastic_descent": "ngml.lectures.stochastic",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    """Import a name on first use."""
    if name not in _HOMES:
        raise AttributeError(f"module 'ngml.scale' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
