"""The lectures' example of online learning: a shop's search learns which items to show."""

from typing import NamedTuple

import numpy as np

from ngml.algorithms.checks import Array, as_count
from ngml.algorithms.features import with_ones
from ngml.algorithms.logistic import g
from ngml.algorithms.randomness import Seed, as_stream
from ngml.lectures.stepping import Schedule
from ngml.scale.online import OnlineLearner

ITEMS, SHOWN, TRAITS = 100, 10, 8
_RELUCTANCE = -3.0  # the score of an item that has nothing to do with the query


class ClickThrough(NamedTuple):
    """Each round's expected share of clicks on 10 items: those shown, the best, and any."""

    shown: Array
    best: Array
    random: Array
    learner: OnlineLearner


def click_through(rounds: int = 1000, rng: Seed = None) -> ClickThrough:
    """Simulate searches: show the 10 of 100 items most likely to be clicked, and learn from those.

    An example's features say how well the item matches the query in each of 8 traits. Visitors
    click by a logistic rule that the learner is not told.
    """
    stream = as_stream(rng)
    items = stream.standard_normal((ITEMS, TRAITS))
    tastes = np.append(_RELUCTANCE, stream.uniform(0, 1, TRAITS))
    learner = OnlineLearner("logistic", 1 + TRAITS, alpha=Schedule(50, 100))
    rates = np.empty((3, as_count("rounds", rounds)))
    for rate in rates.T:
        X = with_ones(items * stream.standard_normal(TRAITS))
        chances = g(X @ tastes)
        shown = np.argsort(-learner.hypothesis(X), kind="stable")[:SHOWN]
        learner.learn(X[shown], stream.random(SHOWN) < chances[shown])
        rate[:] = chances[shown].mean(), np.sort(chances)[-SHOWN:].mean(), chances.mean()
    return ClickThrough(rates[0], rates[1], rates[2], learner)
