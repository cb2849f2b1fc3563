"""Six functions on the course's data, beside the Octave reference, timed inside Octave."""

import pytest

from ngml.course.cases import CASES

NAMES = "computeCost nnCostFunction fmincg svmTrain findClosestCentroids cofiCostFunc"
TIMED = [case for case in CASES if case.name in NAMES.split()]


def largest(case):
    return [given for label, given in case.inputs().items() if label.startswith("course")][-1]


@pytest.mark.parametrize("case", TIMED, ids=str)
def test_beside_octave(case, benchmark, reference):
    given = largest(case)
    outcomes = reference.outcomes(case, [given] * 3)
    assert not any(outcome.error for outcome in outcomes)
    benchmark.extra_info["octave"] = min(outcome.seconds for outcome in outcomes)
    benchmark(case.function, *given.python)
