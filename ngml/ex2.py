"""Exercise 2: logistic regression."""

from ngml.algorithms.features import mapFeature
from ngml.algorithms.fminunc import fminunc, optimset
from ngml.algorithms.logistic import costFunction, costFunctionReg, predict, sigmoid
from ngml.plots.classification import plotData, plotDecisionBoundary

__all__ = [
    "costFunction",
    "costFunctionReg",
    "fminunc",
    "mapFeature",
    "optimset",
    "plotData",
    "plotDecisionBoundary",
    "predict",
    "sigmoid",
]
