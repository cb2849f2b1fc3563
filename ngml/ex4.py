"""Exercise 4: training a neural network."""

from ngml.algorithms.fmincg import fmincg
from ngml.algorithms.fminunc import optimset
from ngml.algorithms.gradient_check import computeNumericalGradient
from ngml.algorithms.logistic import sigmoid
from ngml.algorithms.network import (
    checkNNGradients,
    debugInitializeWeights,
    nnCostFunction,
    predict,
    randInitializeWeights,
    sigmoidGradient,
)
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
