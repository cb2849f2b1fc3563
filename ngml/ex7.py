"""Exercise 7: k-means and principal component analysis."""

from ngml.algorithms import kmeans
from ngml.algorithms.features import featureNormalize
from ngml.algorithms.kmeans import computeCentroids, findClosestCentroids, kMeansInitCentroids
from ngml.algorithms.pca import pca, projectData, recoverData
from ngml.plots.clusters import drawing_progress, drawLine, plotDataPoints, plotProgresskMeans
from ngml.plots.images import displayData

runkMeans = drawing_progress(kmeans.runkMeans)

__all__ = [
    "computeCentroids",
    "displayData",
    "drawLine",
    "featureNormalize",
    "findClosestCentroids",
    "kMeansInitCentroids",
    "pca",
    "plotDataPoints",
    "plotProgresskMeans",
    "projectData",
    "recoverData",
    "runkMeans",
]
