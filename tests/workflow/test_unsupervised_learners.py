"""The choices and diagnoses of kmeans, pca, anomaly and recommend."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score, f1_score

from ngml.datasets import load
from ngml.errors import InputError
from ngml.report.blocks import Plot
from ngml.report.drawing import to_png
from ngml.workflow.learners import anomaly, kmeans, pca, recommend
from ngml.workflow.learners.contract import Problem
from ngml.workflow.recommendations import Recommendations
from tests.shared import needs_course_data


def problem(kind, X, y=None, seed=0, **options):
    m, n = X.shape
    split = kind.split(m, y, np.random.default_rng(seed))
    items = range(int(X[:, 1].max()) + 1 if kind is recommend else 0)
    names, classes = [f"x{j}" for j in range(n)], [f"item {i}" for i in items]
    return Problem(X, y, split, names, [False] * n, "y", classes, range(m), seed, options)


def noise(*shape):
    return np.random.default_rng(1).normal(size=shape)


def machines():
    """Two columns that move together but for the anomalies, a skewed one and a constant one."""
    a, b, c = noise(3, 1500)
    y = (np.arange(1500) < 30).astype(float)
    return np.c_[a, a + 0.05 * b + 0.8 * y, np.exp(c), np.ones(1500)], y


def ratings():
    users, items = np.nonzero(noise(120, 40) < 0.5)
    tastes = noise(160, 2)
    y = (tastes[users] * tastes[120 + items]).sum(axis=1) + 0.1 * noise(users.size)
    return np.c_[users, items].astype(float), y


@pytest.mark.parametrize(
    "centres",
    [[[0, 0], [9, 9]], [[0, 0], [8, 8], [90, 90]], 12 * np.indices((4, 4)).reshape(2, -1).T],
    ids=["two", "two near and one far", "sixteen"],
)
def test_kmeans_finds_separated_clusters(centres):
    X, truth = make_blobs(100 * len(centres), centers=centres, random_state=0)
    X *= [1, 1000]
    learnt = kmeans.fit(problem(kmeans, X))
    assert (learnt.chosen["k"], learnt.diagnosis) == (len(centres), "well-separated clusters")
    found = kmeans.predict(learnt.parameters, X).values
    assert (found.min(), adjusted_rand_score(truth, found)) == (1, 1)
    shown = np.array(learnt.summary[1].rows)[0, 2:]
    assert np.allclose(shown, X[found == 1].mean(axis=0), atol=[0.5, 500])


def test_kmeans_says_when_k_or_the_data_is_wrong():
    X, _ = make_blobs(300, centers=[[0, 0], [10, 0], [0, 10]], random_state=0)
    assert kmeans.fit(problem(kmeans, X, k=2)).diagnosis == "too few clusters"
    assert kmeans.fit(problem(kmeans, X, k=12)).diagnosis == "too many clusters"
    assert kmeans.fit(problem(kmeans, noise(300, 3))).diagnosis == "overlapping clusters"
    with pytest.raises(InputError, match="at most 2, the distinct"):
        kmeans.fit(problem(kmeans, np.sign(noise(40, 1)), k=3))


@pytest.mark.parametrize(
    ("X", "k", "diagnosis"),
    [
        (noise(200, 3) @ noise(3, 20), None, "good fit"),
        (noise(200, 3) @ noise(3, 20), 1, "high bias"),
        (noise(30, 300), None, "high variance"),
        (noise(300, 4), None, "little to compress"),
    ],
)
def test_pca_diagnoses(X, k, diagnosis):
    assert pca.fit(problem(pca, X, k=k)).diagnosis == diagnosis


def test_anomalies_that_only_a_full_covariance_sees():
    X, y = machines()
    task = problem(anomaly, X, y)
    learnt, test = anomaly.fit(task), task.split.test
    assert (y[task.split.train].sum(), y[test].sum()) == (0, 15)
    assert (learnt.chosen["covariance"], learnt.chosen["transforms"]) == ("full", 1)
    flagged = anomaly.predict(learnt.parameters, X[test]).values
    assert learnt.test["f1"] == f1_score(y[test], flagged) > 0.95
    assert anomaly.fit(problem(anomaly, X, y, covariance="diagonal")).diagnosis == "high bias"


def test_without_labels_no_f1_is_claimed():
    learnt = anomaly.fit(problem(anomaly, noise(5000, 3)))
    assert learnt.test == pytest.approx({"flagged": 0.01, "baseline_flagged": 0.01}, abs=0.009)


def test_movielens():
    needs_course_data("ex8_movies")
    data = load("ex8_movies")
    items, users = np.nonzero(data.R)
    task = problem(recommend, np.c_[users, items].astype(float), data.Y[items, users], k=10)
    learnt = recommend.fit(replace(task, options={"k": 10, "lambda_": 20}))
    assert learnt.test["rmse"] <= 0.93
    predicted = recommend.predict(learnt.parameters, task.X).values
    assert (predicted.min(), predicted.max()) == (1, 5)


@pytest.mark.parametrize(
    ("kind", "X", "y"),
    [
        (kmeans, noise(100, 1), None),
        (pca, noise(100, 5), None),
        (anomaly, *machines()),
        (recommend, *ratings()),
    ],
    ids=["kmeans", "pca", "anomaly", "recommend"],
)
def test_test_rows_change_nothing_but_the_test_figure(kind, X, y):
    task = problem(kind, X, y)
    field = "y" if kind is recommend else "X"
    changed = getattr(task, field).copy()
    changed[task.split.test] = 3 * changed[task.split.test] ** 2
    first, second = kind.fit(task), kind.fit(replace(task, **{field: changed}))
    np.testing.assert_equal(first.parameters, second.parameters)
    assert (first.chosen, first.diagnosis) == (second.chosen, second.diagnosis)
    assert first.test != second.test
    plots = [block for block in first.details if isinstance(block, Plot)]
    assert {to_png(plot)[1:4] for plot in plots} == {b"PNG"}


def test_one_wild_row_does_not_hide_other_anomalies():
    task = problem(anomaly, noise(200, 2))
    task.X[task.split.validation[0]] = 1e9
    parameters = anomaly.fit(task).parameters
    assert anomaly.predict(parameters, np.array([[0.0, 0], [9, 9]])).values.tolist() == [0, 1]


def test_lists_use_the_users_own_names():
    X, y = ratings()
    task = problem(recommend, X, y, k=2, lambda_=1)
    parameters = recommend.fit(task).parameters
    lists = Recommendations(parameters, range(1000, 1120), task.classes)
    own = {task.classes[int(i)]: stars for (j, i), stars in zip(X, y, strict=True) if j == 7}
    known, new = dict(lists.for_user(1007, 99)), dict(lists.for_new_user(own, 99))
    assert set(known) == set(task.classes) - set(own)
    assert new == pytest.approx(known, abs=0.3)
    assert lists.similar_to("item 3", 1)[0][1] > 0.9
    with pytest.raises(InputError, match="no item 'itm 3'; closest: 'item 3'"):
        lists.similar_to("itm 3")
