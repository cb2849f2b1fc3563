"""Exercise 1: linear regression."""

from ngml.algorithms.features import featureNormalize
from ngml.algorithms.linear import (
    computeCost,
    computeCostMulti,
    gradientDescent,
    gradientDescentMulti,
    normalEqn,
    warmUpExercise,
)
from ngml.plots.regression import plotData

__all__ = [
    "computeCost",
    "computeCostMulti",
    "featureNormalize",
    "gradientDescent",
    "gradientDescentMulti",
    "normalEqn",
    "plotData",
    "warmUpExercise",
]
