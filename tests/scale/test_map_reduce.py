"""Map-reduce gives the answers of one process, on two real workers."""

import json
import os
import pickle
from itertools import count

import dask.array as da
import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from typer.testing import CliRunner

import ngml
from ngml import ex1, ex2, ex4, ex5, ex7, ex8
from ngml.algorithms.linear import DivergenceWarning
from ngml.cli import app
from ngml.errors import InputError
from ngml.exercises import large_scale
from ngml.scale import batch_descent, cluster
from ngml.scale.cluster import fitting


@pytest.fixture(scope="module")
def client():
    with cluster.connect(workers=2) as client:
        yield client


def examples(m, n=3, seed=0):
    rng = np.random.default_rng(seed)
    X = np.column_stack([np.ones(m), rng.normal(size=(m, n))])
    return X, (X[:, 1] + rng.normal(size=m) > 0).astype(float)


def close(actual, expected, tolerance=1e-12):
    for got, due in zip(actual, expected, strict=True):
        assert_allclose(got, due, rtol=tolerance, atol=tolerance, strict=True)


@settings(max_examples=12, deadline=None)
@given(
    sizes=st.lists(st.sampled_from([0, 1, 2, 7, 60]), min_size=1, max_size=6).filter(any),
    lambda_=st.sampled_from([0.0, 3.0]),
    seed=st.integers(0, 99),
)
def test_any_partitions_give_the_answers_of_one_process(client, sizes, lambda_, seed):
    X, y = examples(sum(sizes), seed=seed)
    chunked = da.from_array(X, chunks=(tuple(sizes), (1, 3)))
    data = cluster.Partitions(client, chunked, da.from_array(y, chunks=5))
    params = np.random.default_rng(seed).normal(size=16)
    theta = params[:4]
    close(
        cluster.linear_cost(data, lambda_)(theta), ex5.linearRegCostFunction(X, y, theta, lambda_)
    )
    close(cluster.logistic_cost(data, lambda_)(theta), ex2.costFunctionReg(theta, X, y, lambda_))
    network = cluster.network_cost(cluster.Partitions(client, chunked, y + 1), 2, 2, lambda_)
    close(network(params), ex4.nnCostFunction(params, 4, 2, 2, X, y + 1, lambda_))
    close([cluster.normal_equation(data)], [ex1.normalEqn(X, y)], 1e-10)
    close(cluster.moments(data)[1:], ex8.estimateGaussian(X))
    close([cluster.moments(data, full=True).Sigma2], [np.cov(X, rowvar=False, bias=True)])
    start = params.reshape(4, 4)
    centroids = cluster.kmeans(data, start, 4)
    close([centroids], ex7.runkMeans(X, start, 4)[:1])
    assert_array_equal(cluster.closest_centroids(data, start), ex7.findClosestCentroids(X, start))


def test_optimisers_take_the_path_of_one_process(client):
    X, y = examples(501)
    data, start, options = cluster.Partitions(client, X, y), np.zeros(4), {"MaxIter": 6}
    alone = ex4.fmincg(lambda theta: ex2.costFunctionReg(theta, X, y, 2), start, options)
    close(ex4.fmincg(cluster.logistic_cost(data, 2), start, options), alone, 1e-9)
    cost = cluster.linear_cost(data)
    close(batch_descent(cost, start, 0.1, 9), ex1.gradientDescent(X, y, start, 0.1, 9))
    with pytest.warns(DivergenceWarning, match=r"alpha = 1e\+200"):
        batch_descent(cost, start, 1e200, 3)


@pytest.mark.parametrize("normalize", [False, True])
def test_pca(client, normalize):
    X = examples(200)[0] * [2, 1, 3, 9]
    expected = ex7.pca(ex7.featureNormalize(X)[0] if normalize else X)
    close(cluster.pca(cluster.Partitions(client, X), normalize), expected, 1e-10)


def test_sums_are_stable_far_from_the_origin(client):
    X = np.sort(examples(300)[0], axis=0) * [0.1, 1, 1, 1] + 1e12
    data = cluster.Partitions(client, da.from_array(X, chunks=((3, 200, 97), 4)))
    Sigma = cluster.moments(data, full=True).Sigma2
    close([Sigma], [np.cov(X - X[0], rowvar=False, bias=True)])
    assert Sigma[0, 0] == 0


def test_the_normal_equation_does_not_square_the_condition_number(client):
    X = np.vander(np.linspace(0, 1, 300), 11)
    data = cluster.Partitions(client, da.from_array(X, chunks=(70, 11)), X.sum(axis=1))
    assert_allclose(cluster.normal_equation(data), 1, atol=1e-7)  # XᵀX would leave about 1e-2


def test_chunks_of_unknown_size_and_other_types(client):
    X, y = examples(100)
    X, kept = (10 * X).astype(np.int32), da.from_array(np.arange(100) > 40, chunks=30)
    lazy = da.from_array(X, chunks=30)[kept], da.from_array(y > 0, chunks=30)[kept]
    data = cluster.Partitions(client, *lazy)
    close([cluster.normal_equation(data)], [ex1.normalEqn(X[41:], y[41:])])


def test_only_parameters_travel(client, monkeypatch):
    X, y = examples(100_000)
    cost = cluster.logistic_cost(cluster.Partitions(client, X, y), 1)
    run, sizes = client.run, []

    def between_workers():
        return run(lambda dask_worker: dask_worker.transfer_outgoing_bytes_total)

    def counted(*args, **options):
        replies = run(*args, **options)
        sizes.append(len(pickle.dumps((args, replies))))
        return replies

    before = between_workers()
    monkeypatch.setattr(client, "run", counted)
    for other_way in ("scatter", "compute", "submit", "gather"):
        monkeypatch.setattr(client, other_way, None)
    ex4.fmincg(cost, np.zeros(4), {"MaxIter": 5})
    assert len(sizes) > 5
    assert max(sizes) < 2000
    assert between_workers() == before
    assert all(client.has_what().values())


@pytest.mark.parametrize("lazy", [False, True])
def test_a_worker_killed_in_mid_run_changes_nothing(client, lazy):
    X, y = examples(4000)
    client.wait_for_workers(2, timeout=30)
    data = cluster.Partitions(client, da.from_array(X, chunks=(500, 4)) if lazy else X, y)
    cost = cluster.logistic_cost(data, 1)
    victim = data.map(lambda _: os.getpid())[0]

    searches = count(1)

    def kill(*_):
        if next(searches) == 2:
            psutil.Process(victim).kill()

    calm, disturbed = (
        ex4.fmincg(cost, [0] * 4, {"MaxIter": 6}, stop=stop) for stop in (None, kill)
    )
    assert victim not in data.map(lambda _: os.getpid())
    assert_array_equal(disturbed[0], calm[0])
    assert_array_equal(disturbed[1], calm[1])
    client.wait_for_workers(2, timeout=30)


def test_a_worker_that_dies_in_its_sum_changes_nothing(client, tmp_path):
    X, y = examples(100)

    def total(part):
        if part.first and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            psutil.Process().kill()
        return part.y.sum()

    assert sum(cluster.Partitions(client, X, y).map(total)) == y.sum()
    assert (tmp_path / "died").exists()
    client.wait_for_workers(2, timeout=30)


def test_bad_data_is_named_with_its_place(client):
    X, y = examples(40)
    holed = X.copy()
    holed[33, 2] = np.nan

    def lazy(array):
        return da.from_array(array, chunks=10)

    for arrays, message in [
        ((holed, y), r"X: expected finite numbers; got nan at \[33, 2\]$"),
        ((lazy(holed), y), r"X: expected finite numbers; got nan at \[3, 2\], .* row 30"),
        ((lazy(X), y[1:]), r"y: expected shape \(40,\), one entry per row of X; got \(39,\)"),
        ((lazy(X.astype(str)), y), "X: expected real numbers; got text"),
        ((lazy(X)[:0], None), "at least one row"),
        ((X, np.r_[y[:-1], 2]), r"y: expected only 0 and 1; got 2 at \[19\], .* row 20"),
        ((X, None), "partitions of X and y; got X alone"),
    ]:
        with pytest.raises(InputError, match=message):
            cluster.logistic_cost(cluster.Partitions(client, *arrays))
    with pytest.raises(InputError, match=r"theta: expected shape \(4,\)"):
        cluster.linear_cost(cluster.Partitions(client, X, y))(np.zeros(3))


def test_a_cluster_that_was_joined_runs_on(client):
    X, y = examples(50)
    with cluster.connect(address=client.scheduler.address) as guest:
        theta = cluster.normal_equation(cluster.Partitions(guest, X, y))
    close([theta], [cluster.normal_equation(cluster.Partitions(client, X, y))])


@pytest.mark.parametrize("kind", fitting.KINDS)
def test_ngml_fit_gives_the_model_of_one_process(client, kind, monkeypatch, tmp_path):
    # Hundreds of iterations on a cost that is not convex would amplify the rounding.
    monkeypatch.setattr("ngml.workflow.learners.network.FIRST_ITERATIONS", 8)
    X, y = examples(150)
    y = {"linear": X[:, 1] ** 2 + y, "logistic": y + (X[:, 2] > 1), "network": y}.get(kind)
    options = {"logistic": {"degree": 2, "lambda_": 1}, "network": {"hidden": [3], "lambda_": 1}}
    arguments, options = (kind, X[:, 1:], y), options.get(kind, {})
    rounds, each_round = [], cluster.Partitions.map
    monkeypatch.setattr(cluster.Partitions, "map", lambda *a: rounds.append(a) or each_round(*a))
    shared = cluster.fit(*arguments, address=client.scheduler.address, **options)
    alone = ngml.fit(*arguments, **options)
    assert rounds
    # The threshold is no choice from a grid, so is compared below, among the parameters.
    assert shared.chosen | {"log_epsilon": 0} == alone.chosen | {"log_epsilon": 0}
    close(shared.parameters.values(), alone.parameters.values(), 1e-9)
    if kind == "linear":
        shared.save(tmp_path / "model")  # its learning curve is trained after the cluster is left


def test_the_command_fits_on_a_cluster_and_refuses_other_kinds(client, tmp_path):
    np.savetxt(file := tmp_path / "table.csv", examples(60)[0][:, 1:], delimiter=",")
    rest = [str(file), "--out", str(tmp_path / "model"), "--cluster", client.scheduler.address]
    for arguments, status, text in [
        (["svm", *rest], 2, "but not svm"),
        (["pca", *rest, "--workers", "2"], 2, "not both"),
        (["pca", *rest], 0, "k = 3"),
    ]:
        result = CliRunner().invoke(app, ["fit", *arguments])
        assert (result.exit_code, text in result.output) == (status, True), result.output


def test_large_scale_measures_map_reduce(client, monkeypatch):
    monkeypatch.setattr(large_scale, "JOBS", (100, 20_000))  # the second has several blocks
    arguments = ["run", "large_scale", "--no-plots", "--json", "--cluster"]
    result = CliRunner().invoke(app, [*arguments, client.scheduler.address])
    (script,) = json.loads(result.stdout)["scripts"]
    assert (result.exit_code, script["figures"], script["data"]) == (0, [], "practice")
    gains = script["tables"][-1]
    assert "Workers: 2" in gains["columns"]
    assert [float(row[-1]) < 1e-13 for row in gains["rows"]] == [True, True]
