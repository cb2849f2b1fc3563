"""ex7: K-means, on points in the plane and on the colours of a picture."""

from functools import partial
from typing import Any

import numpy as np

from ngml.exercises.record import Report

TITLE = "K-means clustering"
ITERATIONS, COLOURS = 10, 16


def run(ex: Any, report: Report, rng: np.random.Generator) -> None:
    X = report.load("ex7data2").X
    start = np.array([[3.0, 3], [6, 2], [8, 5]])

    report.section(
        "Assign, then move",
        "K-means finds groups in data that has no labels. It repeats two steps: give each point to "
        "its closest centroid, then move each centroid to the mean of its points. Neither step can "
        "raise the total squared distance, so the centroids settle.",
    )
    idx = ex.findClosestCentroids(X, start)
    first, second, third = ex.computeCentroids(X, idx, 3)
    report.check(first_assignments=idx[:3], centroid_1=first, centroid_2=second, centroid_3=third)

    steps, previous = [], start
    for _ in range(ITERATIONS):
        centroids, idx = ex.runkMeans(X, previous, 1)
        steps.append((centroids, previous, idx))
        previous = centroids

    def paths(count: int, ax: Any) -> None:
        for i, step in enumerate(steps[:count], 1):
            ex.plotProgresskMeans(X, *step, 3, i, ax=ax)

    caption = "The centroids start at (3, 3), (6, 2) and (8, 5)."
    report.plot("first-step", "After one iteration", partial(paths, 1), caption)
    caption = "The crosses mark each centroid's path."
    report.plot("paths", f"After {ITERATIONS} iterations", partial(paths, ITERATIONS), caption)

    report.section(
        "Compressing a picture",
        "A pixel is a point in the space of red, green and blue. Cluster the pixels into 16 groups "
        "and paint each with its centroid: a pixel then needs 4 bits instead of 24.",
    )
    A = report.load("bird_small").A / 255
    pixels, palette, idx = cluster_colours(ex, A, rng)
    compressed = palette[idx - 1].reshape(A.shape)
    caption = f"{24 * len(pixels):,} bits."
    report.plot("original", "The original", partial(_picture, A), caption)
    caption = f"{4 * len(pixels) + 24 * COLOURS:,} bits, with the table of colours."
    report.plot("compressed", f"In {COLOURS} colours", partial(_picture, compressed), caption)


def cluster_colours(ex: Any, A: Any, rng: np.random.Generator) -> tuple[Any, Any, Any]:
    """Return a picture's pixels as rows, 16 colours for it, and each pixel's colour number."""
    pixels = A.reshape(-1, 3)
    palette, _ = ex.runkMeans(pixels, ex.kMeansInitCentroids(pixels, COLOURS, rng), ITERATIONS)
    return pixels, palette, ex.findClosestCentroids(pixels, palette)


def _picture(A: Any, ax: Any) -> None:
    ax.imshow(A.clip(0, 1))
    ax.set_axis_off()
