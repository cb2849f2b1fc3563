"""Exercise 3: one-vs-all classification, and a trained network."""

from ngml.algorithms.fmincg import fmincg
from ngml.algorithms.logistic import lrCostFunction, oneVsAll, predictOneVsAll
from ngml.algorithms.network import predict
from ngml.algorithms.options import optimset
from ngml.algorithms.sigmoid import sigmoid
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
