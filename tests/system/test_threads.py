"""Work that is shared among threads gives the same bits with any number of them."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from ngml import ex7
from ngml.algorithms.recommender import RatingCost, as_ratings
from ngml.system.threads import in_parallel
from tests.shared import posix_only


def threaded_work(_=None):
    """Each of these is large enough to be shared among threads."""
    rng = np.random.default_rng(0)
    points, R = rng.random((9000, 70)), rng.random((300, 200)) < 0.5
    return np.concatenate(
        [
            ex7.runkMeans(points, points[:9], 2)[0].ravel(),
            ex7.runkMeans(points.reshape(-1, 3), points[:9, :3], 2)[0].ravel(),
            RatingCost(as_ratings(3.0 * R, R), 3, 1, evaluations=10**9)(rng.random(1500))[1],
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
@posix_only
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
