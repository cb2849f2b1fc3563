import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from ngml import ex2
from ngml.errors import InputError
from ngml.scale import DivergenceError, OnlineLearner, click_through, stochastic_descent
from tests.scale.problems import MODELS, problem

VERSION_1 = Path(__file__).with_name("online-version-1.npz")


def taught(learner, X, y):
    for example in zip(X, y, strict=True):
        learner.learn(*example)
    return learner


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("size", [1, 6])
def test_learning_online_is_stochastic_descent_in_the_order_of_arrival(model, size):
    X, y, more = problem(model, 30)
    more |= {"alpha": (2, 20), "rng": 0}
    whole = stochastic_descent(model, X, y, lambda_=3, shuffle=False, batch_size=size, **more)
    learner = OnlineLearner(model, 4, penalty=3 / 30, **more)
    pieces = range(30) if size == 1 else np.arange(30).reshape(-1, size)
    costs = [learner.learn(X[i], y[i]) for i in pieces]
    assert_allclose(learner.theta, whole.theta, rtol=1e-14)  # single steps are compiled
    assert_allclose(costs, whole.costs.reshape(-1, size).mean(axis=1), rtol=1e-14)
    assert learner.examples == 30


def test_predictions_are_the_courses():
    X, y, _ = problem("logistic", 30)
    learner = taught(OnlineLearner("logistic", 4, alpha=0.3), X.tolist(), y.tolist())
    assert_array_equal(learner.predict(X), ex2.predict(learner.theta, X))
    assert learner.hypothesis(X[0]) == pytest.approx(ex2.sigmoid(X[0] @ learner.theta))
    assert np.ndim(learner.predict(X[0])) == 0
    X, y, more = problem("network", 1000)
    network = taught(OnlineLearner("network", 4, alpha=0.3, rng=0, **more), X, y)
    assert np.mean(network.predict(X) == y) > 0.85


@pytest.mark.parametrize("model", MODELS)
def test_a_saved_learner_resumes_exactly(model, tmp_path):
    X, y, more = problem(model, 40)
    learner = OnlineLearner(model, 4, alpha=(1 / 3, 7), penalty=0.1 / 3, **more)
    taught(learner, X[:20], y[:20]).save(tmp_path / "saved")
    resumed = taught(OnlineLearner.load(tmp_path / "saved"), X[20:], y[20:])
    assert resumed.theta.tobytes() == taught(learner, X[20:], y[20:]).theta.tobytes()
    assert resumed.examples == 40
    assert [file.name for file in tmp_path.iterdir()] == ["saved"]


def test_version_1_still_opens():
    """It learned y = 4 at x = (1, 2) with α = 1/(t + 4) and a penalty of ½, so θ = (1, 2)."""
    learner = OnlineLearner.load(VERSION_1)
    assert learner.learn([1, 1], 1) == 2
    assert_allclose(learner.theta, [1 - 2 / 5, 2 - (2 + 1) / 5])


def test_saving_replaces_only_the_learners_own_file(tmp_path):
    file, learner = tmp_path / "notes", OnlineLearner("linear", 2, alpha=0.1)
    file.write_text("mine")
    with pytest.raises(InputError, match="exists"):
        learner.save(file)
    assert file.read_text() == "mine"
    learner.save(file, overwrite=True)
    taught(OnlineLearner.load(file), [[1, 2]], [3]).save(file)
    assert OnlineLearner.load(file).examples == 1


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", VERSION_1.read_bytes()[:300]])
def test_another_kind_of_file_is_refused(content, tmp_path):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match="not a saved online learner"):
        OnlineLearner.load(tmp_path / "file")


def test_a_later_version_is_refused(tmp_path):
    settings = json.dumps({"format": "ngml online learner", "version": 2})
    np.savez(tmp_path / "later.npz", settings=settings, theta=[0.0])
    with pytest.raises(InputError, match="is version 2"):
        OnlineLearner.load(tmp_path / "later.npz")


@pytest.mark.parametrize(
    ("x", "y"), [([1, np.nan], 1), ([1, np.inf], 0), ([1, 2], 2), ([1, 2], np.nan), ([1, 2, 3], 1)]
)
def test_a_bad_example_changes_nothing(x, y):
    learner = OnlineLearner("logistic", 2, alpha=0.1, theta=[1, 2])
    with pytest.raises(InputError):
        learner.learn(np.array(x, float), y)
    assert (learner.theta.tolist(), learner.examples) == ([1, 2], 0)


def test_divergence_is_stopped_long_before_overflow():
    learner = OnlineLearner("linear", 4, alpha=3)
    with pytest.raises(DivergenceError, match="alpha = 3"):
        taught(learner, *problem("linear", 100)[:2])
    assert np.abs(learner.theta).max() < 1e9


def test_the_shop_learns_to_show_the_best_items():
    shown, best, random, learner = click_through(400, rng=0)
    assert (shown <= best + 1e-12).all()
    assert shown[0] < 0.8 * best[0]
    assert shown[-100:].mean() > 0.98 * best[-100:].mean() > 2 * random[-100:].mean()
    assert learner.examples == 4000
