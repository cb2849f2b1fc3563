"""Exercise 4: training a neural network."""

from ngml.algorithms.fmincg import fmincg
from ngml.algorithms.network import (
    checkNNGradients,
    debugInitializeWeights,
    nnCostFunction,
    predict,
    randInitializeWeights,
)
from ngml.algorithms.numerical_gradient import computeNumericalGradient
from ngml.algorithms.options import optimset
from ngml.algorithms.sigmoid import sigmoid, sigmoidGradient
from ngml.plots.images import displayData

__all__ = [
    "checkNNGradients",
    "computeNumericalGradient",
    "debugInitializeWeights",
    "displayData",
    "fmincg",
    "nnCostFunction",
    "optimset",
    "predict",
    "randInitializeWeights",
    "sigmoid",
    "sigmoidGradient",
]
