"""Exercise 5: regularised linear regression, bias and variance."""

from ngml.algorithms.curves import learningCurve, validationCurve
from ngml.algorithms.features import featureNormalize, polyFeatures
from ngml.algorithms.fmincg import fmincg
from ngml.algorithms.fminunc import optimset
from ngml.algorithms.linear import linearRegCostFunction, trainLinearReg
from ngml.plots.regression import plotFit

__all__ = [
    "featureNormalize",
    "fmincg",
    "learningCurve",
    "linearRegCostFunction",
    "optimset",
    "plotFit",
    "polyFeatures",
    "trainLinearReg",
    "validationCurve",
]
