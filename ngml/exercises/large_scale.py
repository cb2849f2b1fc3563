"""large_scale: stochastic, mini-batch and online learning, and map-reduce (week 10)."""

from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from ngml.algorithms.features import with_ones
from ngml.algorithms.linear import computeCost, gradientDescent, normalEqn
from ngml.algorithms.logistic import logistic_cost
from ngml.errors import MissingExtraError
from ngml.exercises.record import Report
from ngml.lectures.optimisers import batch_descent
from ngml.plots.canvas import INK, PALETTE, over_grid
from ngml.scale import Schedule, click_through, cluster, plot_convergence, stochastic_descent
from ngml.system.threads import cores

TITLE = "Large-scale learning"
EXAMPLES, PASSES = 20_000, 20
STOCHASTIC = {  # the examples in a step, and α
    "Stochastic": (1, 0.03),
    "Decaying α": (1, Schedule(6, 200)),
    "Mini-batch": (10, 0.03),
}
JOBS, FEATURES, STEPS = (1_000, 500_000), 50, 20


def run(
    report: Report, rng: np.random.Generator, workers: int | None = None, address: str | None = None
) -> None:
    _descents(report, rng)
    _clicks(report, rng)
    asked = workers is not None or address is not None
    try:
        with cluster.connect(workers if asked else min(cores(), 4), address) as client:
            _map_reduce(report, rng, client)
    except MissingExtraError as error:
        if asked:
            raise
        report.notices.append(f"Map-reduce is left out: {error}")


def _descents(report: Report, rng: np.random.Generator) -> None:
    report.section(
        "Three kinds of descent",
        f"Fit a line to {EXAMPLES:,} simulated examples. Batch descent reads them all for each "
        "step. Stochastic descent steps after every example: it is near the minimum long before "
        "one pass ends, and then wanders, unless α decays. Mini-batches of 10 wander less.",
    )
    X = with_ones(rng.normal(0.5, 1, (EXAMPLES, 1)))
    y = X @ [1.0, 3.0] + rng.normal(size=EXAMPLES)
    best, steps = normalEqn(X, y), [np.zeros(2)]
    for _ in range(PASSES):
        steps.append(gradientDescent(X, y, steps[-1], 0.3, 1)[0])
    runs = {
        name: stochastic_descent("linear", X, y, alpha=a, batch_size=b, rng=rng, keep_path=True)
        for name, (b, a) in STOCHASTIC.items()
    }
    paths: dict[str, Any] = {"Batch": np.array(steps)} | {n: r.path for n, r in runs.items()}
    J = partial(computeCost, X, y)
    ends = [("Batch", 1, steps[:2]), ("Batch", PASSES, steps), *((n, 1, paths[n]) for n in runs)]
    report.table(
        f"Linear regression: the least cost is {J(best):.4f}",
        ("Descent", "Passes", "Steps", "Cost"),
        [(name, passes, f"{len(p) - 1:,}", f"{J(p[-1]):.4f}") for name, passes, p in ends],
    )

    def contours(name: str, ax: Any) -> None:
        corners = np.array([[-0.2, -0.2], [2.6, 3.7]])
        u, v, costs = over_grid(corners, lambda grid: np.array([*map(J, grid)]), 30)
        ax.contour(u, v, costs, J(best) + np.arange(1, 12) ** 2 / 16, colors="0.8", linewidths=0.8)
        style = ".-" if name == "Batch" else "-"
        ax.plot(*paths[name].T, style, color=colours[name], linewidth=0.8, label="Path from 0")
        ax.plot(*best, "x", color=INK, markersize=9, markeredgewidth=2, label="Minimum")

    colours = dict(zip([*runs, "Batch"], PALETTE, strict=False))  # as in the convergence plots
    for number, name in enumerate(paths, 1):
        passes = f"{PASSES} passes" if name == "Batch" else "one pass"
        caption = f"{len(paths[name]) - 1:,} steps in {passes}, over the contours of the cost."
        report.plot(f"path-{number}", name, partial(contours, name), caption, ("θ₀", "θ₁"))

    def convergence(window: int, seen: int, ax: Any) -> None:
        for name, each in runs.items():
            plot_convergence(each.costs[:seen], window, name, ax)

    def batch(ax: Any) -> None:
        ax.plot([J(theta) for theta in steps], ".-", color=colours["Batch"])
        ax.locator_params(axis="x", integer=True)

    caption = f"The cost falls at every step, but a step reads all {EXAMPLES:,} examples."
    report.plot("convergence-batch", "Batch descent", batch, caption, ("Passes", "Cost"))
    caption = "Each example's cost is taken before its update, so the check costs nothing."
    report.plot(
        "convergence", "The others, in one pass", partial(convergence, 1000, EXAMPLES), caption
    )
    caption = "A shorter average shows more of the start, and more noise."
    report.plot(
        "convergence-start", "The start of that pass", partial(convergence, 50, 2000), caption
    )


def _clicks(report: Report, rng: np.random.Generator) -> None:
    report.section(
        "Online learning",
        "A simulated shop shows the 10 of its 100 items that a visitor is most likely to click, "
        "learns from those 10 examples, and throws them away.",
    )
    shown, best, random, _ = click_through(1000, rng)
    rates = {"The learner's choice": shown, "The best 10": best, "Any 10": random}
    report.table(
        "Online learning: the expected share of clicks",
        ("Items shown", "First 10 searches", "Last 500"),
        [(name, f"{r[:10].mean():.1%}", f"{r[-500:].mean():.1%}") for name, r in rates.items()],
    )

    def curves(ax: Any) -> None:
        searches = np.arange(1, shown.size + 1)
        for (name, rate), style in zip(rates.items(), ("-", "--", ":"), strict=True):
            ax.semilogx(searches, 100 * rate.cumsum() / searches, style, label=name)

    labels = ("Searches", "Expected clicks so far (%)")
    report.plot("clicks", "Click-through rate", curves, "The learner starts at chance.", labels)


def _map_reduce(report: Report, rng: np.random.Generator, client: Any) -> None:
    report.section(
        "Map-reduce",
        "A gradient is a sum over examples. Each worker keeps some of them and returns its part "
        "of the sum, so only parameters travel. The round trip pays once the sum takes much "
        "longer than it does. Workers also gain by summing in blocks that fit the cache. These "
        "times were measured in this run, and vary with the load.",
    )
    rows = []
    for m in JOBS:
        X = rng.random((m, FEATURES))
        X[:, 0], y = 1.0, X[:, 1] > rng.random(m)
        summed = cluster.logistic_cost(cluster.Partitions(client, X, y), 1)
        with threadpool_limits(1):
            (alone, due), (shared, theta) = _timed(logistic_cost(X, y, 1)), _timed(summed)
        times = f"{alone * 1000:.2f}", f"{shared * 1000:.2f}", f"{alone / shared:.2f}×"
        rows.append((f"{m:,}", *times, f"{np.abs(theta - due).max():.0e}"))
    report.table(
        f"Map-reduce: milliseconds for a step of logistic regression on {FEATURES} features",
        (
            "Examples",
            "One thread",
            f"Workers: {len(client.nthreads())}",
            "Speed-up",
            "θ differs by",
        ),
        rows,
    )


def _timed(cost: Any) -> tuple[float, Any]:
    """Return the seconds for one evaluation of a cost in batch descent, and the last theta."""
    cost(np.zeros(FEATURES))  # the first call is slower
    start = perf_counter()
    theta, _ = batch_descent(cost, np.zeros(FEATURES), 0.1, STEPS)
    return (perf_counter() - start) / (STEPS + 1), theta
