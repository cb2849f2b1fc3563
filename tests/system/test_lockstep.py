import os
import signal
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngml.ex3 import oneVsAll
from ngml.system import lockstep
from ngml.system.lockstep import in_step
from tests.shared import posix_only

X = np.random.default_rng(0).random((30, 4))


@pytest.fixture(autouse=True, scope="module")
def _every_matrix_is_large():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lockstep, "LARGE", 0)
        yield


def wander(X, sides):
    total = float(len(sides))
    for right in sides:
        total += np.sin(X @ np.full(4, total) if right else np.full(30, total) @ X).mean() / 50
    return total


@given(st.lists(st.lists(st.booleans(), max_size=5), min_size=4, max_size=40))
def test_jobs_of_any_length_and_order_get_their_own_products(jobs):
    assert in_step(wander, X, jobs) == pytest.approx([wander(X, job) for job in jobs], rel=1e-10)


def test_one_vs_all_is_the_same_in_step(monkeypatch):
    y = np.arange(30) % 5 + 1
    together = oneVsAll(X, y, 5, 1)
    assert np.array_equal(together, oneVsAll(X, y, 5, 1))
    monkeypatch.setattr(lockstep, "LARGE", np.inf)
    assert together == pytest.approx(oneVsAll(X, y, 5, 1), abs=1e-7)


@pytest.mark.parametrize(
    ("error", "fail"),
    [
        (ZeroDivisionError, lambda: 1 / 0),
        pytest.param(
            KeyboardInterrupt, lambda: os.kill(os.getpid(), signal.SIGINT), marks=posix_only
        ),
    ],
)
def test_an_error_or_ctrl_c_ends_all_the_jobs(error, fail):
    def job(X, place):
        for step in range(10**9):
            X @ np.ones(4)
            if (place, step) == (2, 3):
                fail()

    before = threading.active_count()
    with pytest.raises(error):
        in_step(job, X, range(5))
    assert threading.active_count() == before
