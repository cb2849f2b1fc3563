"""ex7_pca: principal components of points, of faces and of colours."""

from functools import partial
from typing import Any

import numpy as np

from ngml.exercises.common import sample
from ngml.exercises.ex7 import cluster_colours
from ngml.exercises.record import Report
from ngml.plots.canvas import RED

TITLE = "Principal component analysis"


def run(ex: Any, report: Report, rng: np.random.Generator) -> None:
    _points(ex, report)
    _faces(ex, report)
    _colours(ex, report, rng)


def _points(ex: Any, report: Report) -> None:
    report.section(
        "From two dimensions to one",
        "The principal components are the directions in which the normalised data varies most: "
        "the eigenvectors of its covariance. Projecting onto the first keeps one number for each "
        "example. Recovery puts the example back on that line, as near as it can get.",
    )
    X = report.load("ex7data1").X
    X_norm, mu, sigma = ex.featureNormalize(X)
    U, S = ex.pca(X_norm)
    Z = ex.projectData(X_norm, U, 1)
    X_rec = ex.recoverData(Z, U, 1)
    report.check(first_component=U[:, 0], first_projection=Z[0], first_recovered=X_rec[0])

    def components(ax: Any) -> None:
        ax.plot(*X.T, "o", mfc="none", markersize=5)
        for u, variance in zip(U.T, np.diag(S), strict=True):
            ex.drawLine(mu, mu + 1.5 * np.sqrt(variance) * sigma * u, linewidth=2.5, ax=ax)
        ax.set_aspect("equal", "datalim")

    def projection(ax: Any) -> None:
        for example, recovered in zip(X_norm, X_rec, strict=True):
            ex.drawLine(example, recovered, color="0.6", linewidth=0.8, ax=ax)
        ax.plot(*X_norm.T, "o", mfc="none", markersize=5, label="Normalised")
        ax.plot(*X_rec.T, "o", color=RED, markersize=3.5, label="Recovered")
        ax.set_aspect("equal", "datalim")

    caption = "Each line is 1.5 standard deviations long."
    report.plot("components", "The two components", components, caption)
    caption = "The grey distances are what is lost."
    report.plot("projection", "Projection onto the first", projection, caption)


def _faces(ex: Any, report: Report) -> None:
    report.section(
        "Eigenfaces",
        "A face of 32 × 32 pixels is a point in 1,024 dimensions, so each component is itself a "
        "picture. A hundred of them describe a face with a tenth of the numbers.",
    )
    X = report.load("ex7faces").X
    X_norm, mu, sigma = ex.featureNormalize(X)
    U, S = ex.pca(X_norm)
    X_rec = ex.recoverData(ex.projectData(X_norm[:100], U, 100), U, 100) * sigma + mu
    kept = 100 * np.cumsum(np.diag(S)) / np.trace(S)

    def variance(ax: Any) -> None:
        ax.plot(np.arange(len(kept)) + 1, kept)
        ax.plot(100, kept[99], "o", color=RED)

    eigenfaces = partial(ex.displayData, U[:, :36].T)
    caption = "The first hold lighting and broad shape; later ones add detail."
    report.plot("eigenfaces", "The first 36 components", eigenfaces, caption)
    caption, labels = f"100 components keep {kept[99]:.1f}%.", ("Components", "Variance kept (%)")
    report.plot("variance", "How many are enough?", variance, caption, labels)
    faces = partial(ex.displayData, X[:100].copy())  # a view would keep all of X alive
    report.plot("faces", "The first 100 faces", faces, "1,024 numbers each.")
    report.plot("recovered", "Recovered", partial(ex.displayData, X_rec), "100 numbers each.")


def _colours(ex: Any, report: Report, rng: np.random.Generator) -> None:
    report.section(
        "PCA for looking at data",
        "The picture's pixels, clustered by K-means, form a cloud in three dimensions. Its first "
        "two components show that cloud from the side on which it looks widest.",
    )
    pixels, palette, idx = cluster_colours(ex, report.load("bird_small").A / 255, rng)
    normalised = ex.featureNormalize(pixels)[0]
    Z = ex.projectData(normalised, ex.pca(normalised)[0], 2)
    shown = sample(np.arange(len(pixels)), 1000, rng)

    def cloud(points: Any, ax: Any) -> None:
        colours = palette[idx[shown] - 1].clip(0, 1)
        ax.scatter(*points[shown].T, c=colours, s=16, edgecolors="0.3", linewidths=0.25, alpha=1)
        ax.locator_params(nbins=5)

    caption, rgb = "Each has the colour of its cluster.", ("Red", "Green", "Blue")
    report.plot(
        "pixels-3d", "1,000 pixels in three dimensions", partial(cloud, pixels), caption, rgb
    )
    caption, labels = "Most of the cloud's shape survives.", ("First component", "Second component")
    report.plot("pixels-2d", "The same pixels in two", partial(cloud, Z), caption, labels)
