"""`fmincg` evaluation by evaluation: a scripted objective steers it into each branch."""

from math import inf, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngml.ex3 import fmincg
from ngml.parity import Rule, compare
from tests.shared import OBJECTIVES

START = (0, -1)  # cost 0 and gradient −1: the direction is +1, so x is the step, at first 0.5
DONE = (-9, 0)  # a reply that any search accepts

# Each branch: the replies (cost, gradient) after the start, and the points worked out by hand.
BRANCHES = {
    "accepted at once": ([DONE], [0.5]),
    "higher cost: parabola": ([(0.5, 3), DONE], [0.5, 0.125]),
    "steep ascent: cubic": ([(0, 1), DONE], [0.5, 0.25]),
    "pull back no more than 0.9": ([(99, 3), DONE], [0.5, 0.05]),
    "pull back at least 0.1": ([(-0.9, 0.6), DONE], [0.5, 0.45]),
    "NaN cost counts as Inf": ([(nan, nan), DONE], [0.5, 0.05]),
    "infinite slope: halve": ([(-0.1, inf), DONE], [0.5, 0.25]),
    "advance by the cubic": ([(-0.4, -0.6), DONE], [0.5, 1.25]),
    "cubic has no minimum: triple": ([(-0.6, -1.5), DONE], [0.5, 1.5]),
    "advance no more than triple": ([(-0.475, -0.9), DONE], [0.5, 1.5]),
    "advance at least 0.1": ([(-9, -0.6), DONE], [0.5, 0.55]),
    "no minimum, under a ceiling: half way": (
        [(99, 3), (-0.06, -1.5), DONE],
        [0.5, 0.05, 0.275],
    ),
    "past the ceiling: half way": ([(99, 3), (-0.04975, -0.99), DONE], [0.5, 0.05, 0.275]),
    "short of the ceiling: 0.9 of the way": ([(99, 3), (-0.04, -0.6), DONE], [0.5, 0.05, 0.455]),
    "close to the ceiling: as proposed": (
        [(99, 3), (-0.05 + 0.00125 / 0.48, -1 + 0.05 / 0.48), DONE],
        [0.5, 0.05, 0.48],
    ),
}
TURNS = {
    "negative radicand in a pull back": [(-0.001, -2), (-0.002, -3), DONE],
    "uphill direction becomes steepest descent": [(-1, 0.4), (-2, 0.01), DONE],
    "first step grows a hundredfold at most": [(-1, -1e-3), (-2, -1e-4), DONE],
    "always overshooting fails twice": [(1, 1)],
    "never flattening fails twice": [(-1e12, -1)],
    "restart from the last trial's gradient": [*[(1, 2)] * 21, DONE],
    "a success forgives a failure": [*[(1, 2)] * 21, (-1, 0.1), (5, 3)],
}


def in_python(replies, searches):
    points = []

    def reply(x):
        points.append(x[0])
        f, grad = replies[min(len(points), len(replies)) - 1]
        return f, [grad]

    X, fX, i = fmincg(reply, [0], {"MaxIter": searches})
    return np.array(points), X, fX, i


def assert_same_path(reference, replies, searches):
    script = np.array([START, *replies], dtype=float)
    expected = reference.folder(3, OBJECTIVES).call("scriptedRun", script, searches, nout=4)
    actual = in_python(script, searches)
    verdict = compare(actual, expected, Rule(history=True))
    assert verdict.ok, verdict.message
    return actual


@pytest.mark.parametrize(("replies", "points"), BRANCHES.values(), ids=BRANCHES)
def test_each_rule_of_the_line_search(reference, replies, points):
    asked, X, fX, _ = assert_same_path(reference, replies, 1)
    assert asked == pytest.approx([0, *points], rel=1e-12)
    assert (X[0], list(fX)) == (asked[-1], [DONE[0]])


@pytest.mark.parametrize("replies", TURNS.values(), ids=TURNS)
def test_each_turn_between_searches(reference, replies):
    asked, *_ = assert_same_path(reference, replies, 3)
    assert len(asked) > len(replies)


def test_two_failures_of_21_evaluations_end_it_where_it_began(reference):
    asked, X, fX, i = assert_same_path(reference, [(1, 1)], 100)
    assert (len(asked), list(X), list(fX), i) == (43, [0], [], 2)


@given(st.integers(0, 2**32 - 1))
def test_random_replies_lead_both_along_one_path(reference, seed):
    rng = np.random.default_rng(seed)
    costs = np.cumsum(rng.normal(-0.05, 0.15, 120))
    assert_same_path(reference, np.c_[costs, rng.normal(-0.3, 0.8, 120)].tolist(), 4)
