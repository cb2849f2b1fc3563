"""Exercise 3: one-vs-all classification, and a trained network."""

from ngml.algorithms.fmincg import fmincg
from ngml.algorithms.fminunc import optimset
from ngml.algorithms.logistic import lrCostFunction, oneVsAll, predictOneVsAll, sigmoid
from ngml.algorithms.network import predict
from ngml.plots.images import displayData

__all__ = [
    "displayData",
    "fmincg",
    "lrCostFunction",
    "oneVsAll",
    "optimset",
    "predict",
    "predictOneVsAll",
    "sigmoid",
]
