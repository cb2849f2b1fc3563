"""ex8: find the servers that behave unlike the others."""

from typing import Any

import numpy as np

from ngml.exercises.record import Report
from ngml.plots.canvas import RED

TITLE = "Anomaly detection"
SERVER = ("Latency (ms)", "Throughput (Mb/s)")


def run(ex: Any, report: Report, rng: np.random.Generator) -> None:
    report.section(
        "A model of normal servers",
        "Fit a Gaussian to each feature, and flag a server whose density p(x) is below a threshold "
        "ε. A few labelled examples choose ε. Anomalies are so rare that flagging nothing would be "
        "very accurate, so ε is judged by F1, which needs both precision and recall.",
    )
    data = report.load("ex8data1")
    mu, sigma2, epsilon, f1, outliers = _detect(ex, data)
    report.check(epsilon=epsilon, f1=f1, outliers=len(outliers))

    def servers(ax: Any) -> None:
        ax.plot(*data.X.T, "x", markersize=4)

    def ringed(ax: Any) -> None:
        ex.visualizeFit(data.X, mu, sigma2, ax=ax)
        ax.plot(*outliers.T, "o", color=RED, mfc="none", ms=11, mew=1.6, label="p(x) < ε")

    report.plot("data", "The servers", servers, "Most of them behave alike.", SERVER)
    caption = "Contours of equal density, in standard deviations from the mean."
    report.plot("outliers", "The Gaussian and its outliers", ringed, caption, SERVER)

    report.section(
        "Eleven features",
        "The same steps work where nothing can be plotted. The density is now a product of eleven "
        "small numbers, so the threshold is far smaller too.",
    )
    *_, epsilon, f1, flagged = _detect(ex, report.load("ex8data2"))
    report.check(epsilon_large=epsilon, f1_large=f1, outliers_large=len(flagged))


def _detect(ex: Any, data: Any) -> tuple[Any, ...]:
    """Return mu, sigma2, the best ε with its F1, and the training examples below it."""
    mu, sigma2 = ex.estimateGaussian(data.X)
    epsilon, f1 = ex.selectThreshold(data.yval, ex.multivariateGaussian(data.Xval, mu, sigma2))
    return mu, sigma2, epsilon, f1, data.X[ex.multivariateGaussian(data.X, mu, sigma2) < epsilon]
