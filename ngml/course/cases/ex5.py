"""Cases for bias and variance."""

from dataclasses import replace

from ngml.algorithms.features import with_ones
from ngml.course.case import Args, Case
from ngml.course.cases.common import CONVERGED, data, design, matrix
from ngml.course.draw import Draw

_CURVE = replace(
    CONVERGED, atol=1e-12, reason=CONVERGED.reason + "; an error below 1e-12 is an exact fit's 0"
)


def _dam() -> Args:
    dam = data("ex5data1")
    return with_ones(dam.X), dam.y, with_ones(dam.Xval), dam.yval


def _split(d: Draw) -> Args:
    m = min(d.m, 30)
    return d.design(m), d.targets(m), d.design(d.k + 2), d.targets(d.k + 2)


def _tall_split(d: Draw) -> Args:
    """Enough examples that the fit with λ = 0 is well determined."""
    m = d.m + 2 * d.n + 2
    return d.design(m), d.targets(m), d.design(d.k + 2), d.targets(d.k + 2)


_ONE_TO_VALIDATE = matrix("1 1; 1 2; 1 4"), [1, 3, 4], matrix("1 3"), [2]

CASES = (
    Case(
        5,
        "linearRegCostFunction",
        lambda d: (d.design(), d.targets(), d.theta(), d.lambda_()),
        lambda: [(*design("ex5data1"), [1, 1], 1)],
        edges=[
            (matrix("1 1"), [1], [0.3, 0.2], 1),
            (matrix("1 2 3; 1 4 5"), [1, 2], [0.1, 0.2, 0.3], 1),
        ],
        outputs=2,
        gradient=2,
    ),
    Case(
        5,
        "trainLinearReg",
        lambda d: (d.design(), d.targets(), d.lambda_()),
        lambda: [(*design("ex5data1"), lambda_) for lambda_ in (0, 100)],
        edges=[(matrix("1 2"), [5], 0), (matrix("1 2; 1 3"), [0, 0], 1)],
        rule=CONVERGED,
    ),
    Case(
        5,
        "learningCurve",
        lambda d: (*_split(d), d.lambda_()),
        lambda: [(*_dam(), 0)],
        edges=[(*_ONE_TO_VALIDATE, 0)],
        outputs=2,
        rule=_CURVE,
    ),
    Case(
        5,
        "polyFeatures",
        lambda d: (d.targets(), d.k + 1),
        lambda: [(data("ex5data1").X, 8)],
        edges=[([0, -1, 2], 1), (3, 4)],
    ),
    Case(
        5,
        "validationCurve",
        _tall_split,
        lambda: [_dam()],
        edges=[_ONE_TO_VALIDATE],
        outputs=3,
        rule=_CURVE,
    ),
)
