"""ex5: tell bias from variance, on the water that flows out of a dam."""

from functools import partial
from typing import Any

import numpy as np

from ngml.algorithms.features import with_ones
from ngml.exercises.record import Report
from ngml.plots.canvas import INK
from ngml.plots.regression import plotData
from ngml.plots.supervised import plot_errors

TITLE = "Bias and variance"
DAM = ("Change in water level", "Water flowing out of the dam")
CURVE = ("Training examples", "Error")
DEGREE = 8
LESSONS = {
    0: ("The curve chases every example.", "High variance: a gap between the two errors."),
    1: ("The curve follows the trend.", "Both errors end low, and close together."),
    100: ("The penalty flattens the curve.", "High bias: both errors end high."),
}


def run(ex: Any, report: Report, rng: np.random.Generator) -> None:
    data = report.load("ex5data1")
    _fit_line(ex, report, data)

    X_poly, mu, sigma = ex.featureNormalize(ex.polyFeatures(data.X, DEGREE))
    X, y, yval = with_ones(X_poly), data.y, data.yval
    Xval, Xtest = (
        with_ones((ex.polyFeatures(x, DEGREE) - mu) / sigma) for x in (data.Xval, data.Xtest)
    )

    def fit(theta: Any, ax: Any) -> None:
        plotData(data.X, y, ax=ax)
        ex.plotFit(data.X.min(), data.X.max(), mu, sigma, theta, DEGREE, ax=ax)
        ax.set_ylim(y.min() - 0.6 * np.ptp(y), y.max() + 0.6 * np.ptp(y))

    report.section(
        "A polynomial of degree 8",
        "More features cure bias. Take the powers of x up to 8, and scale every set with the "
        "training set's means and deviations. Now λ decides how much of that freedom is used.",
    )
    for lambda_, (of_fit, of_errors) in LESSONS.items():
        curve = partial(fit, ex.trainLinearReg(X, y, lambda_))
        report.plot(f"fit-lambda-{lambda_}", f"Fit, λ = {lambda_}", curve, of_fit, DAM)
        errors = partial(_learning_curve, ex.learningCurve(X, y, Xval, yval, lambda_))
        title = f"Learning curve, λ = {lambda_}"
        report.plot(f"learning-lambda-{lambda_}", title, errors, of_errors, CURVE)

    report.section(
        "Choosing λ",
        "Train with each λ, and keep the one with the lowest validation error. That error is now "
        "a little too hopeful, since it guided the choice: the untouched test set gives the fair "
        "one. Errors never include the penalty.",
    )
    lambdas, error_train, error_val = ex.validationCurve(X, y, Xval, yval)
    best = np.argmin(error_val)
    theta = ex.trainLinearReg(X, y, lambdas[best])
    report.check(
        best_lambda=lambdas[best],
        validation_error=error_val[best],
        test_error=ex.linearRegCostFunction(Xtest, data.ytest, theta, 0)[0],
    )

    def validation(ax: Any) -> None:
        plot_errors(np.arange(len(lambdas)), error_train, error_val, ax)
        ax.set_xticks(range(len(lambdas)), [f"{lambda_:g}" for lambda_ in lambdas], fontsize=8)
        ax.plot(best, error_val[best], "o", color=INK, mfc="none", ms=12, label="Best")

    caption = "Variance to the left of the best λ, bias to the right."
    report.plot("validation", "Validation curve", validation, caption, ("λ", "Error"))

    orders = [rng.permutation(len(y)) for _ in range(50)]
    curves = [ex.learningCurve(X[order], y[order], Xval, yval, 0.01) for order in orders]
    averaged = partial(_learning_curve, np.mean(curves, axis=0))
    caption = "With so few examples their order matters, so this is the mean over 50 random orders."
    report.plot("learning-averaged", "Mean learning curve, λ = 0.01", averaged, caption, CURVE)


def _fit_line(ex: Any, report: Report, data: Any) -> None:
    X, y = with_ones(data.X), data.y
    report.section(
        "A straight line",
        "A learning curve shows the error on the training set and on a validation set, as the "
        "model is given more and more examples. If the two meet at a high error, the model is too "
        "simple. That is high bias, and more examples will not help.",
    )
    cost, gradient = ex.linearRegCostFunction(X, y, np.ones(2), 1)
    report.check(cost=cost, gradient=gradient)
    theta = ex.trainLinearReg(X, y, 0)

    def line(ax: Any) -> None:
        plotData(data.X, y, ax=ax)
        ax.plot(data.X, X @ theta, label="Fit")

    report.plot("fit-line", "Linear fit", line, "A line cannot follow the bend.", DAM)
    errors = partial(_learning_curve, ex.learningCurve(X, y, with_ones(data.Xval), data.yval, 0))
    caption = "High bias: both errors level off high."
    report.plot("learning-line", "Learning curve of the line", errors, caption, CURVE)


def _learning_curve(errors: Any, ax: Any) -> None:
    error_train, error_val = errors
    plot_errors(np.arange(len(error_train)) + 1, error_train, error_val, ax)
