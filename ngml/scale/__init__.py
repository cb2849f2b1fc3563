"""Large-scale learning (week 10): stochastic, mini-batch and online learning, and map-reduce."""

from ngml.installation import on_first_use

_EXPORTS = {
    "ngml.lectures.optimisers": "batch_descent",
    "ngml.lectures.stepping": "DivergenceError Schedule",
    "ngml.lectures.stochastic": "stochastic_descent",
    "ngml.plots.convergence": "plot_convergence",
    ".clicks": "click_through",
    ".online": "OnlineLearner",
    ".stream.fitting": "fit_stream",
}
__all__ = sorted(" ".join(_EXPORTS.values()).split())
__getattr__ = on_first_use(__name__, _EXPORTS)
