"""Exercise 6: support vector machines, and a spam classifier."""

from ngml.algorithms.kernels import gaussianKernel, linearKernel
from ngml.algorithms.svm import dataset3Params, svmPredict, svmTrain
from ngml.algorithms.text import emailFeatures, porterStemmer
from ngml.datasets import getVocabList, processEmail, readFile
from ngml.plots.classification import plotData, visualizeBoundary, visualizeBoundaryLinear

__all__ = [
    "dataset3Params",
    "emailFeatures",
    "gaussianKernel",
    "getVocabList",
    "linearKernel",
    "plotData",
    "porterStemmer",
    "processEmail",
    "readFile",
    "svmPredict",
    "svmTrain",
    "visualizeBoundary",
    "visualizeBoundaryLinear",
]
