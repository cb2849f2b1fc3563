"""Map-reduce on Dask: workers hold the examples and return sums, and the driver does the rest.

with cluster.connect(workers=2) as client:
    cost = cluster.logistic_cost(cluster.Partitions(client, X, y), lambda_=1)
    theta, _, _ = fmincg(cost, np.zeros(cost.size))
"""

from ngml.scale.cluster.connection import ClusterError, connect
from ngml.scale.cluster.costs import SummedCost, linear_cost, logistic_cost, network_cost
from ngml.scale.cluster.fitting import fit
from ngml.scale.cluster.partitions import Partitions
from ngml.scale.cluster.sums import closest_centroids, kmeans, moments, normal_equation, pca

__all__ = [
    "ClusterError",
    "Partitions",
    "SummedCost",
    "closest_centroids",
    "connect",
    "fit",
    "kmeans",
    "linear_cost",
    "logistic_cost",
    "moments",
    "network_cost",
    "normal_equation",
    "pca",
]
