"""K-means, PCA and the recommender."""

from functools import partial
from typing import Any

import numpy as np

from ngml import ex7, ex8
from ngml.bench.workload import InPython, Workload, octave_call
from ngml.course.cases.common import data
from ngml.parity import Handle


def _cloud(m: int, n: int, K: int) -> Any:
    """Uniform points have no clusters to find, so no side can stop before its ten iterations."""
    X = np.random.default_rng(0).random((m, n))
    return X, X[:K].copy(), 10


def _lloyd(problem: Any) -> Any:
    from sklearn.cluster import KMeans

    X, start, iterations = problem
    return KMeans(len(start), init=start, n_init=1, max_iter=iterations, tol=0).fit(X)


def _distortion(problem: Any, centroids: Any) -> dict[str, float]:
    X = problem[0]
    errors = X - centroids[ex7.findClosestCentroids(X, centroids) - 1]
    return {"distortion": np.sum(errors**2) / len(X)}


def _kmeans(name: str, m: int, n: int, K: int, target: float) -> Workload:
    return Workload(
        name,
        f"runkMeans on {m:,} × {n}, K = {K}, 10 iterations",
        partial(_cloud, m, n, K),
        {
            "ngml": InPython(lambda problem: ex7.runkMeans(*problem)[0]),
            "octave": octave_call(7, "runkMeans", tuple),
            "scikit-learn": InPython(
                _lloyd, lambda model: model.cluster_centers_, "sklearn.cluster"
            ),
        },
        _distortion,
        {"scikit-learn": target},
    )


def _components(X: Any) -> Any:
    from sklearn.decomposition import PCA

    return PCA(svd_solver="covariance_eigh").fit(X).components_.T


def _movies() -> Any:
    movies = data("ex8_movies")
    Ynorm, (films, users) = ex8.normalizeRatings(movies.Y, movies.R)[0], movies.Y.shape
    start = np.random.default_rng(0).standard_normal((films + users) * 10)
    return start, Ynorm, movies.R, users, films, 10, 10


def _recommend(problem: Any) -> Any:
    return ex8.fmincg(ex8.cofiCostFunc, problem[0], {"MaxIter": 100}, *problem[1:])[0]


def _many_ratings() -> Any:
    from scipy.sparse import csr_array

    rng, films, users, each = np.random.default_rng(0), 20_000, 100_000, 500
    columns = np.arange(each) * (users // each) + rng.integers(users // each, size=(films, each))
    layout = columns.ravel().astype(np.int32), np.arange(films + 1, dtype=np.int32) * each
    Y = csr_array((rng.integers(1, 6, films * each).astype(float), *layout), (films, users))
    R = csr_array((np.ones(films * each), *layout), (films, users))
    return rng.standard_normal((films + users) * 10), Y, R, users, films, 10, 10


WORKLOADS = (
    _kmeans("kmeans-tall", 10**6, 3, 16, target=2),
    _kmeans("kmeans-wide", 10**5, 100, 64, target=1),
    Workload(
        "pca",
        "the 5,000 faces",
        lambda: ex7.featureNormalize(data("ex7faces").X)[0],
        {
            "ngml": InPython(lambda X: ex7.pca(X)[0]),
            "octave": octave_call(7, "pca", lambda X: (X,)),
            "scikit-learn": InPython(_components, needs="sklearn.decomposition"),
        },
        lambda X, U: {"variance in 100": np.sum((X @ U[:, :100]) ** 2) / np.sum(X**2)},
        {"octave": 2, "scikit-learn": 1},
    ),
    Workload(
        "recommender",
        "ex8_cofi's training by fmincg, 100 iterations",
        _movies,
        {
            "ngml": InPython(_recommend),
            "octave": octave_call(
                8,
                "fmincg",
                lambda problem: (
                    Handle("@cofiCostFunc"),
                    problem[0],
                    {"MaxIter": 100},
                    *problem[1:],
                ),
            ),
        },
        lambda problem, params: {"cost": ex8.cofiCostFunc(params, *problem[1:])[0]},
        {"octave": 2},
    ),
    Workload(
        "ratings-large",
        "one call of cofiCostFunc on ten million sparse ratings",
        _many_ratings,
        {"ngml": InPython(lambda problem: ex8.cofiCostFunc(*problem)[0])},
        lambda _, J: {"cost": J},
    ),
)
