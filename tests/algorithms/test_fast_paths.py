"""The fast paths give the plain ones' answers, with any number of threads and in bounded memory."""

import multiprocessing
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array
from threadpoolctl import threadpool_info, threadpool_limits

from ngml import ex2, ex3, ex4, ex5, ex6, ex7, ex8
from ngml.algorithms import gram
from ngml.algorithms.cost import FunctionCost
from ngml.algorithms.course_costs import as_cost
from ngml.algorithms.thin_products import each_times, times_each
from ngml.course.cases import CASES
from ngml.course.draw import Draw
from ngml.system.threads import in_parallel

d = Draw(0, 30, 3, 2)
X, y, theta = d.design(), d.classes(), d.theta()


@pytest.mark.parametrize("case", [case for case in CASES if case.gradient is not None], ids=str)
def test_a_split_cost_takes_the_plain_path(case):
    args, at = case.draw(Draw(0, 40, 6, 3)), case.gradient
    start = args[at]

    def plain(x):
        return case.function(*args[:at], x, *args[at + 1 :])

    if at:
        f, extra = (
            lambda t, X, y, weight: ex5.linearRegCostFunction(X, y, t, weight),
            args[:2] + args[3:],
        )
    else:
        f, extra = case.function, args[1:]
    # On a quadratic, the pull-back (r − B)/A is 0/0 up to rounding, so two paths soon part.
    options = {"MaxIter": 1 if case.name == "linearRegCostFunction" else 6}
    assert isinstance(as_cost(plain, start), FunctionCost)
    assert not isinstance(as_cost(f, start, extra), FunctionCost)
    fast, slow = (
        ex3.fmincg(f, start, options, *extra),
        ex3.fmincg(plain, start, options),
    )
    assert fast[0] == pytest.approx(slow[0], rel=1e-9)
    assert fast[1] == pytest.approx(slow[1], rel=1e-11)


def test_the_courses_ways_of_writing_a_handle_are_seen_through():
    weight, cost = 2, ex2.costFunctionReg

    def named(t):
        """A docstring is no obstacle."""
        return cost(t, X, y, weight)

    for f in (
        named,
        lambda t: ex2.costFunctionReg(t, X, y, 2),
        lambda t, weight=2: cost(t, X, y, weight),
        partial(cost, X=X, y=y, lambda_=2),
    ):
        assert as_cost(f, theta).lambda_ == 2


def test_a_handle_that_does_anything_more_is_called_each_time():
    calls = []

    def logged(t, *rest):
        calls.append(t)
        return ex2.costFunction(t, *rest)

    for f in (
        lambda t: ex2.costFunction(2 * t, X, y),
        lambda t: ex2.costFunction(theta, X, y),
        lambda t: ex2.costFunctionReg(t, X, y, len(calls)),
        lambda t: ex5.linearRegCostFunction(X[:4], t, theta, 1),
        lambda t: logged(t, X, y),
    ):
        assert isinstance(as_cost(f, theta), FunctionCost)
    assert not calls


def test_a_start_of_the_wrong_size_is_still_named():
    with pytest.raises(ValueError, match=r"theta: expected shape \(4,\)"):
        ex3.fmincg(lambda t: ex2.costFunction(t, X, y), [0, 0])


@given(st.integers(0, 7), st.integers(1, 16))
def test_thin_products_are_matrix_products(extra, count):
    rng = np.random.default_rng(0)
    A = rng.random((2600 + extra, 200 - extra))
    V, W = rng.random((count, A.shape[1])), rng.random((count, len(A)))
    np.testing.assert_allclose(times_each(A, V), V @ A.T, rtol=1e-13)
    np.testing.assert_allclose(each_times(W, A), W @ A, rtol=1e-13)


def threaded_work(_=None):
    """Each of these is large enough to be shared among threads."""
    rng = np.random.default_rng(0)
    points, R = rng.random((9000, 70)), rng.random((300, 200)) < 0.5
    return np.concatenate(
        [
            ex7.runkMeans(points, points[:9], 2)[0].ravel(),
            ex7.runkMeans(points.reshape(-1, 3), points[:9, :3], 2)[0].ravel(),
            ex8.cofiCostFunc(rng.random(1500), 3 * R, R, 200, 300, 3, 1)[1],
            each_times(points[:, :4].T.copy(), points).ravel(),
        ]
    )


def test_results_do_not_depend_on_threads():
    with threadpool_limits(1):
        alone = threaded_work()
    with threadpool_limits(2), ThreadPoolExecutor(4) as pool:
        assert all(np.array_equal(alone, each) for each in pool.map(threaded_work, range(8)))
        blas = [each for each in threadpool_info() if each["user_api"] == "blas"]
        assert {each["num_threads"] for each in blas} == {2}


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_after_threads_have_run_is_safe():
    with threadpool_limits(2):
        before = threaded_work()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert np.array_equal(pool.apply_async(threaded_work).get(60), before)


def test_an_error_in_any_thread_reaches_the_caller():
    with threadpool_limits(2):
        for bad in range(4):
            with pytest.raises(ZeroDivisionError):
                in_parallel(lambda item, bad=bad: 1 / (item - bad), range(4))
        assert in_parallel(abs, range(-9, 0)) == list(range(9, 0, -1))


def peak_megabytes(function, *args):
    function(*args)  # compilation is not what is measured
    tracemalloc.start()
    function(*args)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def test_memory_follows_the_job(monkeypatch):
    rng = np.random.default_rng(0)
    wide, tall = rng.random((3, 20_000)), rng.random((20_000, 50))
    assert peak_megabytes(ex8.multivariateGaussian, wide, wide[0], wide[1] + 1) < 5  # n×n: 3,200
    assert peak_megabytes(ex7.findClosestCentroids, tall, tall[:500]) < 40  # m×K: 80

    R = random_array((50_000, 40_000), density=1e-5, rng=rng, format="csr").ceil()
    params = rng.random(90_000)
    assert peak_megabytes(ex8.cofiCostFunc, params, 4 * R, R, 40_000, 50_000, 1, 1) < 10

    monkeypatch.setattr(gram, "CACHE_BYTES", 10_000_000)
    X, kernel = tall[:5000, :2], partial(ex6.gaussianKernel, sigma=0.3)
    assert peak_megabytes(ex6.svmTrain, X, X[:, 0] > X[:, 1], 1, kernel) < 20  # m×m: 200


def test_the_network_is_trained_alike_through_a_lambda():
    labels, start = y + 1, d.normal(3 * 5 + 2 * 4)
    through = ex4.fmincg(lambda p: ex4.nnCostFunction(p, 4, 3, 2, X, labels, 1), start)
    assert list(through[1]) == list(
        ex4.fmincg(ex4.nnCostFunction, start, None, 4, 3, 2, X, labels, 1)[1]
    )
