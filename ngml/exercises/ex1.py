"""ex1: fit a line to a food truck's profits by gradient descent."""

from typing import Any

import numpy as np

from ngml.algorithms.features import with_ones
from ngml.exercises.record import Report
from ngml.plots.canvas import BLUE, RED

TITLE = "Linear regression with one variable"
CITY = ("Population (10,000s)", "Profit ($10,000s)")


def run(ex: Any, report: Report, rng: np.random.Generator) -> None:
    data = report.load("ex1data1")
    x, y = data.X[:, 0], data.y
    X = with_ones(data.X)

    report.section(
        "The cost of a line",
        "Which city should get the next food truck? We know the population and the profit in the "
        "cities that have one, and model the profit as θ₀ + θ₁x. The cost J is half the mean "
        "squared error of that line: the better the fit, the lower the cost.",
    )
    report.check(
        cost_at_zero=ex.computeCost(X, y, np.zeros(2)),
        cost_at_test_theta=ex.computeCost(X, y, np.array([-1.0, 2.0])),
    )

    report.section(
        "Gradient descent",
        "Start from θ = 0 and take 1,500 steps against the gradient of J, each scaled by the "
        "learning rate α = 0.01. The line that results predicts the profit in any city.",
    )
    theta, _ = ex.gradientDescent(X, y, np.zeros(2), 0.01, 1500)
    report.check(
        theta=theta,
        profit_35000=10_000 * np.dot([1, 3.5], theta),
        profit_70000=10_000 * np.dot([1, 7], theta),
    )

    def examples(ax: Any) -> None:
        ex.plotData(x, y, ax=ax)

    def line(ax: Any) -> None:
        examples(ax)
        ax.plot(x, X @ theta, label="Linear regression")

    report.plot("data", "Profit by city", examples, "Each cross is a city.", CITY)
    report.plot("fit", "The fitted line", line, "Larger cities tend to pay better.", CITY)

    report.section(
        "The shape of the cost",
        "Squared error is a bowl with a single lowest point, so descent cannot get trapped. This "
        "bowl is long and narrow: descent soon reaches its floor, then creeps along it.",
    )
    grid = np.meshgrid(np.linspace(-10, 10, 81), np.linspace(-1, 4, 81))
    J = np.vectorize(lambda *point: ex.computeCost(X, y, np.array(point)))(*grid)

    def surface(ax: Any) -> None:
        ax.plot_surface(*grid, J, cmap="viridis", rcount=27, ccount=27)
        ax.locator_params(nbins=5)
        ax.view_init(25, -145)
        ax.zaxis.set_rotate_label(False)
        ax.zaxis.label.set_rotation(90)

    def contours(ax: Any) -> None:
        ax.contour(*grid, J, levels=np.logspace(-2, 3, 20), colors=BLUE, linewidths=1)
        ax.plot(*theta, "X", color=RED, markersize=9)

    report.plot(
        "surface",
        "The cost J",
        surface,
        "Each point is one line and its cost.",
        ("θ₀", "θ₁", "Cost J"),
    )
    caption = "From one contour to the next, J nearly doubles. The cross is where descent ended."
    report.plot("contours", "Contours of J", contours, caption, ("θ₀", "θ₁"))
