"""Cases for k-means and PCA."""

import numpy as np

from ngml.algorithms.checks import Array
from ngml.algorithms.features import featureNormalize
from ngml.algorithms.kmeans import findClosestCentroids
from ngml.algorithms.pca import pca
from ngml.course.case import Args, Case
from ngml.course.cases.common import data, matrix
from ngml.course.draw import Draw
from ngml.parity import Rule

_START = matrix("3 3; 6 2; 8 5")


def _points() -> Array:
    return data("ex7data2").X


def _pixels() -> Array:
    return data("bird_small").A.reshape(-1, 3) / 255


def _faces() -> Array:
    return featureNormalize(data("ex7faces").X[:1000, ::4])[0]


def _basis(d: Draw) -> Args:
    return np.linalg.qr(d.normal(d.n, d.n))[0].round(3), min(d.k, max(d.n - 1, 1))


def determined_part(args: Args, outputs: Args) -> Args:
    """Return the columns of U whose variance is clear of the others', and S.

    Equal variances, such as the zeros of a wide X, leave their components free to turn.
    """
    X = np.asarray(args[0])
    variances = np.linalg.eigvalsh(X.T @ X)[::-1]
    apart = np.r_[True, -np.diff(variances) > 1e-4 * variances[0], True]
    return np.atleast_2d(outputs[0])[:, apart[:-1] & apart[1:]], *outputs[1:]


_FAR = 1e9 + np.sin(np.arange(40_000.0) ** 2).reshape(-1, 20)  # |x|² + |c|² − 2x·c cancels here

CASES = (
    Case(
        7,
        "findClosestCentroids",
        lambda d: (d.examples(), d.examples(d.k)),
        lambda: [(_points(), _START), (_pixels(), _pixels()[::1024])],
        edges=[
            (matrix("0 0"), matrix("nan nan; 1 1")),
            (matrix("0 0"), matrix("1 0; -1 0")),
            (_FAR, _FAR[:9]),
        ],
    ),
    Case(
        7,
        "computeCentroids",
        lambda d: (d.examples(), d.labels(), d.k),
        lambda: [(_points(), findClosestCentroids(_points(), _START), 3)],
        edges=[(matrix("1 2; 3 4; 10 20"), [1, 1, 2], 2), (matrix("1 2; 3 4"), [1, 1], 2)],
    ),
    Case(
        7,
        "kMeansInitCentroids",
        lambda d: (d.examples(), min(d.k, d.m)),
        lambda: [(_pixels(), 16)],
        edges=[(matrix("1; 2; 3; 4; 5"), 5)],
        random=True,
    ),
    Case(
        7,
        "runkMeans",
        lambda d: (d.examples(), d.examples(d.k), d.n % 4 + 1),
        lambda: [(_points(), _START, 10), (_pixels(), _pixels()[::1024], 10)],
        edges=[(matrix("1 2; 3 4"), matrix("0 0; 99 99"), 3)],  # an empty cluster
        outputs=2,
    ),
    Case(
        7,
        "pca",
        lambda d: (d.examples(),),
        lambda: [(featureNormalize(data("ex7data1").X)[0],), (_faces(),)],
        edges=[(matrix("1 1; -1 -1"),), (matrix("0 2 1; 0 1 3; 0 0 1"),)],
        outputs=2,
        rule=Rule(up_to_sign=True, reason="a component's sign is a convention"),
        view=determined_part,
    ),
    Case(
        7,
        "projectData",
        lambda d: (d.examples(), *_basis(d)),
        lambda: [(_faces(), pca(_faces())[0], 100)],
        edges=[(matrix("1 1"), matrix("0.6 0.8; 0.8 -0.6"), K) for K in (1, 2)],
    ),
    Case(
        7,
        "recoverData",
        lambda d: (d.normal(d.m, (basis := _basis(d))[1]), *basis),
        lambda: [(_faces() @ (U := pca(_faces())[0])[:, :100], U, 100)],
        edges=[(matrix("2"), matrix("0.6 0.8; 0.8 -0.6"), 1)],
    ),
)
