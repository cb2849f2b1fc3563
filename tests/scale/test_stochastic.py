import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal

from ngml.algorithms.fmincg import fmincg
from ngml.errors import InputError
from ngml.scale import DivergenceError, Schedule, plot_convergence, stochastic_descent
from tests.scale.problems import MODELS, course_cost, problem


@given(st.sampled_from(MODELS), st.integers(1, 40), st.floats(0, 5))
def test_one_full_batch_is_a_step_on_the_courses_gradient(model, m, lambda_):
    X, y, more = problem(model, m)
    start = np.random.default_rng(m).normal(size=43 if model == "network" else 4)
    settings = {"alpha": 0.01, "batch_size": m, "lambda_": lambda_, "theta": start.copy()}
    theta, costs, path = stochastic_descent(model, X, y, rng=0, **settings, **more)
    assert_allclose(theta, start - 0.01 * course_cost(model, start, X, y, lambda_)[1], atol=1e-14)
    assert costs.mean() == pytest.approx(course_cost(model, start, X, y, 0)[0], rel=1e-12)
    assert_array_equal(settings["theta"], start)
    assert path is None


@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_a_decaying_alpha_reaches_the_minimum_from_sorted_rows(model):
    X, y, _ = problem(model, 2000)
    X, y = X[np.argsort(y)], np.sort(y)
    best = fmincg(lambda theta: course_cost(model, theta, X, y, 5), np.zeros(4))[0]
    alpha = Schedule(100, 2000)  # 1/t decay is slow unless c1 times the least curvature exceeds 1
    found = stochastic_descent(model, X, y, alpha=alpha, epochs=50, lambda_=5, rng=0)
    assert_allclose(found.theta, best, atol=0.02)


def test_a_deep_network_with_one_output_learns_exclusive_or():
    X = np.random.default_rng(0).standard_normal((500, 2))
    start = np.random.default_rng(0).standard_normal(65)
    settings = {"layers": (2, 8, 4, 1), "theta": start, "batch_size": 10, "epochs": 20}
    costs = stochastic_descent("network", X, X.prod(axis=1) > 0, alpha=1, rng=0, **settings).costs
    assert costs[-500:].mean() < 0.2


def test_a_seed_repeats_and_each_epoch_is_shuffled_anew():
    X, y, _ = problem("linear", 50)
    first, again = (stochastic_descent("linear", X, y, alpha=1e-30, epochs=2, rng=3) for _ in "ab")
    assert_array_equal(first.costs, again.costs)
    assert_allclose(np.sort(first.costs.reshape(2, 50)), [np.sort(y**2 / 2)] * 2)
    assert not np.allclose(first.costs[:50], first.costs[50:])
    assert_allclose(stochastic_descent("linear", X, y, alpha=1e-30, shuffle=False).costs, y**2 / 2)


@pytest.mark.parametrize(
    ("model", "m", "alpha", "named"),
    [
        ("linear", 5000, 3, "3"),
        ("linear", 20, 3, "3"),
        ("linear", 500, (900, 100), r"900/\(t \+ 100\)"),
        ("logistic", 500, 1000, "1000"),
        ("network", 200, 1000, "1000"),
    ],
)
def test_divergence_names_alpha(model, m, alpha, named):
    X, y, more = problem(model, m)
    with pytest.raises(DivergenceError, match=f"alpha = {named}:"):
        stochastic_descent(model, X, y, alpha=alpha, rng=0, **more)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_bad_entry_is_not_taken_for_divergence(model, value):
    X, y, more = problem(model, 20)
    X[7, 2] = value
    with pytest.raises(InputError, match=r"X: expected finite numbers; got .* at \[7, 2\]"):
        stochastic_descent(model, X, y, alpha=0.1, **more)


@pytest.mark.parametrize(
    "wrong",
    [
        {"model": "svm"},
        {"alpha": 0},
        {"alpha": (1, 0)},
        {"order": [0, 20]},
        {"order": [-1]},
        {"order": []},
        {"theta": [0, 0]},
        {"y": np.full(20, 2)},
        {"layers": (4, 1)},
        {"layers": (3, 2, 1), "model": "network"},
        {"layers": None, "model": "network"},
        {"batch_size": 0},
        {"keep_path": True, "epochs": 10**7},
    ],
)
def test_a_wrong_argument_is_named(wrong):
    X, y, _ = problem("logistic", 20)
    with pytest.raises(InputError, match=f"^{next(iter(wrong))}"):
        stochastic_descent(**{"model": "logistic", "X": X, "y": y, "alpha": 0.1, **wrong})


@pytest.mark.parametrize(
    ("count", "points"),
    [
        (2500, [[1000, 499.5], [2000, 1499.5], [2500, 1999.5]]),
        (1000, [[1000, 499.5]]),
        (3, [[3, 1]]),
    ],
)
def test_the_plot_shows_the_mean_of_the_last_thousand(count, points):
    ax = plot_convergence(np.arange(count), ax=Figure().subplots())
    assert ax.lines[0].get_xydata().tolist() == points
