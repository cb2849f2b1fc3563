"""Exercise 8: anomaly detection and recommender systems."""

from ngml.algorithms.anomaly import estimateGaussian, multivariateGaussian, selectThreshold
from ngml.algorithms.fmincg import fmincg
from ngml.algorithms.fminunc import optimset
from ngml.algorithms.gradient_check import computeNumericalGradient
from ngml.algorithms.recommender import checkCostFunction, cofiCostFunc, normalizeRatings
from ngml.datasets import loadMovieList
from ngml.plots.anomaly import visualizeFit

__all__ = [
    "checkCostFunction",
    "cofiCostFunc",
    "computeNumericalGradient",
    "estimateGaussian",
    "fmincg",
    "loadMovieList",
    "multivariateGaussian",
    "normalizeRatings",
    "optimset",
    "selectThreshold",
    "visualizeFit",
]
