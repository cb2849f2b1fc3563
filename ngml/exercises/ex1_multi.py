"""ex1_multi: price a house from its size and rooms, by descent and in closed form."""

import warnings
from typing import Any

import numpy as np

from ngml.algorithms.features import with_ones
from ngml.algorithms.linear import DivergenceWarning
from ngml.exercises.record import Report

TITLE = "Linear regression with several variables"
ALPHAS = (0.01, 0.03, 0.1, 0.3, 1.0, 1.5)
HOUSE = np.array([1650.0, 3.0])


def run(ex: Any, report: Report, rng: np.random.Generator) -> None:
    data = report.load("ex1data2")
    y = data.y

    report.section(
        "Feature scaling",
        "A house has hundreds of times as many square feet as bedrooms, and no one learning "
        "rate suits both. So each feature loses its mean and is divided by its standard deviation.",
    )
    X_norm, mu, sigma = ex.featureNormalize(data.X)
    X = with_ones(X_norm)
    rows = zip(("Size (ft²)", "Bedrooms"), mu, sigma, strict=True)
    report.table("Before scaling", ("Feature", "Mean", "Standard deviation"), rows)

    report.section(
        "Choosing the learning rate",
        "Try rates about three times apart, for 50 steps each. Too small a rate crawls. Too large "
        "a rate jumps over the minimum by more each time, and the cost grows without bound.",
    )
    start = ex.computeCostMulti(X, y, np.zeros(3))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DivergenceWarning)  # seeing it diverge is the point
        sweep = {a: ex.gradientDescentMulti(X, y, np.zeros(3), a, 50)[1] for a in ALPHAS}
    report.check(
        best_alpha=min(ALPHAS, key=lambda alpha: sweep[alpha][-1]),
        diverging_alpha=next((alpha for alpha in ALPHAS if sweep[alpha][-1] > start), np.nan),
    )
    theta, J_history = ex.gradientDescentMulti(X, y, np.zeros(3), 0.1, 400)

    def rates(ax: Any) -> None:
        for alpha, history in sweep.items():
            ax.plot(np.r_[start, history] / 1e9, label=f"α = {alpha:g}")
        ax.set_ylim(0, 1.3 * start / 1e9)

    def convergence(ax: Any) -> None:
        ax.plot(np.r_[start, J_history] / 1e9)

    labels = ("Step", "Cost J (billions)")
    caption = "A curve that leaves by the top has diverged."
    report.plot("learning-rates", "Six learning rates", rates, caption, labels)
    caption = "With a safe rate, the cost falls at every step."
    report.plot("convergence", "400 steps at α = 0.1", convergence, caption, labels)

    report.section(
        "Two ways to one price",
        "What is a house of 1,650 ft² with 3 bedrooms worth? For the θ that descent found, it must "
        "be scaled with the training set's means and deviations. The normal equation, XᵀXθ = Xᵀy, "
        "gives the best θ at once, with no scaling and no learning rate.",
    )
    report.check(
        price_by_descent=np.r_[1, (HOUSE - mu) / sigma] @ theta,
        price_by_normal_equation=np.r_[1, HOUSE] @ ex.normalEqn(with_ones(data.X), y),
    )
