"""Single calls, on the largest of each function's inputs from the course."""

from typing import Any

import numpy as np

from ngml.bench.workload import InPython, Side, Workload, octave_call
from ngml.course.case import Case
from ngml.course.cases import CASES

_NAMES = ("computeCost", "fmincg", "nnCostFunction", "findClosestCentroids", "cofiCostFunc")


def _single_call(case: Case) -> Workload:
    def largest() -> Any:
        return [given for label, given in case.inputs().items() if "course" in label][-1]

    def prepare() -> Any:
        given = largest()
        return case.function, given.python, given.octave

    def checksum(_: Any, outputs: Any) -> dict[str, float]:
        return {"sum of the first output": np.sum(outputs[0] if case.outputs > 1 else outputs)}

    sides: dict[str, Side] = {
        "ngml": InPython(lambda prepared: prepared[0](*prepared[1])),
        "octave": octave_call(case.exercise, case.name, lambda prepared: prepared[2], case.outputs),
    }
    return Workload(case.name, "one call on the course's data", prepare, sides, checksum)


WORKLOADS = tuple(_single_call(case) for case in CASES if case.name in _NAMES)
