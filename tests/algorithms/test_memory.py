import tracemalloc
from functools import partial

import numpy as np
from scipy.sparse import random_array

from ngml import ex6, ex7, ex8
from ngml.algorithms import gram


def peak_megabytes(function, *args):
    function(*args)  # compilation is not what is measured
    tracemalloc.start()
    function(*args)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def test_memory_follows_the_job(monkeypatch):
    rng = np.random.default_rng(0)
    wide, tall = rng.random((3, 20_000)), rng.random((20_000, 50))
    assert peak_megabytes(ex8.multivariateGaussian, wide, wide[0], wide[1] + 1) < 5  # n×n: 3,200
    assert peak_megabytes(ex7.findClosestCentroids, tall, tall[:500]) < 40  # m×K: 80

    R = random_array((50_000, 40_000), density=1e-5, rng=rng, format="csr").ceil()
    params = rng.random(90_000)
    assert peak_megabytes(ex8.cofiCostFunc, params, 4 * R, R, 40_000, 50_000, 1, 1) < 10

    monkeypatch.setattr(gram, "CACHE_BYTES", 10_000_000)
    X, kernel = tall[:5000, :2], partial(ex6.gaussianKernel, sigma=0.3)
    assert peak_megabytes(ex6.svmTrain, X, X[:, 0] > X[:, 1], 1, kernel) < 20  # m×m: 200
