"""ex6: support vector machines on three sets of points in the plane."""

from functools import partial
from typing import Any

import numpy as np

from ngml.exercises.record import Report

TITLE = "Support vector machines"
LESSONS = {
    1: "A small C gives up on the outlier, and keeps a wide margin.",
    100: "A large C tilts the line to please a single example.",
}


def run(ex: Any, report: Report, rng: np.random.Generator) -> None:
    def load(number: int, caption: str) -> Any:
        data = report.load(f"ex6data{number}")
        examples = partial(ex.plotData, data.X, data.y)
        report.plot(f"data-{number}", f"Data set {number}", examples, caption)
        return data

    def gaussian_svm(data: Any, C: float, sigma: float, name: str, caption: str) -> Any:
        model = ex.svmTrain(data.X, data.y, C, lambda x1, x2: ex.gaussianKernel(x1, x2, sigma))
        boundary = partial(ex.visualizeBoundary, data.X, data.y, model)
        report.plot(name, f"Gaussian kernel, C = {C:g}, σ = {sigma:g}", boundary, caption)
        return model

    report.section(
        "The price of a mistake",
        "An SVM looks for the line with the widest margin between the classes. C is what it pays "
        "for an example inside the margin or beyond it, so C acts like 1/λ.",
    )
    data = load(1, "One positive example lies far from the others.")
    for C, lesson in LESSONS.items():
        model = ex.svmTrain(data.X, data.y, C, ex.linearKernel)
        boundary = partial(ex.visualizeBoundaryLinear, data.X, data.y, model)
        report.plot(f"linear-C-{C}", f"Linear kernel, C = {C}", boundary, lesson)

    report.section(
        "The Gaussian kernel",
        "The kernel exp(−‖x − x′‖²/2σ²) says how alike two examples are: 1 if they coincide, and "
        "nearly 0 a few σ apart. With it in place of the dot product, the boundary can curve.",
    )
    report.check(kernel=ex.gaussianKernel(np.array([1.0, 2, 1]), np.array([0.0, 4, -1]), 2))
    data = load(2, "No line can separate these classes.")
    gaussian_svm(data, 1, 0.1, "gaussian", "The boundary winds between them.")

    report.section(
        "Choosing C and σ",
        "Try eight values of each, from 0.01 to 30. Of those 64 machines, keep the one that makes "
        "the fewest mistakes on a validation set.",
    )
    data = load(3, "The classes overlap, so some mistakes are right to make.")
    C, sigma = ex.dataset3Params(data.X, data.y, data.Xval, data.yval)
    model = gaussian_svm(data, C, sigma, "selected", "The pair that the validation set chose.")
    error = np.mean(ex.svmPredict(model, data.Xval) != data.yval)
    report.check(best_C=C, best_sigma=sigma, validation_error=error)
