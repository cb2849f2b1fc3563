"""Holding a Python function to the reference's answers for a case."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ngml.algorithms.linear import DivergenceWarning
from ngml.course.case import SEED, Args, Case, Input
from ngml.parity import Comparison, Outcome, compare


def call(case: Case, function: Callable[..., Any], args: Args) -> Args:
    """Return the outputs of a Python implementation of the case, as a tuple."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DivergenceWarning)  # some inputs are meant to diverge
        result = function(*args, rng=SEED) if case.random else function(*args)
    return tuple(result[: case.outputs]) if case.outputs > 1 else (result,)


def check(case: Case, function: Callable[..., Any], given: Input, outcome: Outcome) -> Comparison:
    """Compare what `function` returns for an input with what Octave returned."""
    if outcome.error:
        raise outcome.error
    args = given.python
    actual, expected = call(case, function, args), outcome.outputs
    if view := given.view or case.view:
        actual, expected = view(args, actual), view(args, expected)
    rule = given.rule or case.rule
    verdict = compare(actual, expected, rule)
    if rule.rtol or not verdict.ok:
        return verdict
    # The tolerance is absolute, so the error that stands beside it is too.
    return replace(verdict, error=float(np.abs(np.subtract(actual, expected)).max()))
