"""Every function beside the reference: on a tiny input, and on ten times a course-sized one."""

from pathlib import Path
from time import perf_counter

import numpy as np
import pytest

from ngml.course.case import Input
from ngml.course.cases import CASES
from ngml.course.draw import Draw
from tests.benchmarks.clock import CLOCK, record

TINY, LARGE = (7, 3, 2), (50_000, 100, 10)
ORDERS = {"tiny": np.asarray, "large-C": np.ascontiguousarray, "large-F": np.asfortranarray}
# Each of these calls its argument, or a trainer, again and again; the workloads time them.
REPEATERS = {"computeNumericalGradient", "fminunc", "validationCurve", "learningCurve", "svmTrain"}
REPEATERS |= {"processEmail"}  # the reference would take minutes
RUNS = [
    pytest.param(case, size, id=f"{case}-{size}")
    for case in CASES
    for size in ORDERS
    if size == "tiny" or (case.draw and case.name not in REPEATERS)
]


def seconds(function, args, options):
    start = perf_counter()
    function(*args, **options)
    return perf_counter() - start


@pytest.mark.benchmark(timer=CLOCK)
@pytest.mark.usefixtures("same_files")
@pytest.mark.parametrize(("case", "size"), RUNS)
def test_function(case, size, benchmark, reference):
    tiny = size == "tiny"
    given = Input(case.draw(Draw(0, *TINY if tiny else LARGE))) if case.draw else None
    given = given or list(case.inputs().values())[-1]
    args = [ORDERS[size](a) if isinstance(a, np.ndarray) else a for a in given.python]
    function, options = case.function, {"rng": np.random.default_rng(0)} if case.random else {}
    seconds(function, args, options)
    rounds = int(np.clip(0.02 / seconds(function, args, options), 3, 100))
    ours = [seconds(function, args, options) for _ in range(rounds)]
    octave = reference.folder(case.exercise, Path(__file__).parent)
    theirs = octave.call("fastestCall", case.name, given.octave, case.outputs, rounds, timeout=600)
    assert theirs > 0
    benchmark.group = f"sweep, {size}"
    benchmark.extra_info["octave"] = theirs
    record(benchmark, ours)
