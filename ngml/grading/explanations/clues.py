"""Where to look, when no small edit mends a function."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from ngml.algorithms.features import with_ones
from ngml.course.case import Args
from ngml.grading.conventions.forms import WITHOUT_ONES
from ngml.grading.conventions.signatures import signature_of
from ngml.grading.judge import GradedCall, Judge, Mark, Question
from ngml.grading.solutions.files import place
from ngml.grading.solutions.solution import Source, WithGradient
from ngml.grading.solutions.written import code_lines
from ngml.parity.source.parser import definitions

_LAMBDA = r"(?i)(?<![a-z])(?:my)?(?:lambda?|lmb?da?|lam|lbd)(?![a-z]{2})(?! +\w+ *:)"
_RETURN = re.compile(r"\s*return\b[ (]*([\w, ]*)\)?\s*$")
_STARTER = re.compile(
    r"(?<![<>=!~])= *(?:0|\[\]|(?:np\.)?zeros\([^-+*/]*\)|\w+\.copy\(\)) *;?\s*$"
    r"|concatenate|\(:\) *;"
)
# By whether the gradient of each matrix is right.
_HALVES = {
    "nnCostFunction": {
        (False, True): "Theta2's gradient is right, so look at δ₂ and at Theta1's.",
        (True, False): "Theta1's gradient is right, so look at the line for Theta2's.",
        (False, False): "Even Theta2's gradient is wrong, so begin with δ₃ = a₃ − Y.",
    },
    "cofiCostFunc": {
        (False, True): "Theta's gradient is right, so look at X's.",
        (True, False): "X's gradient is right, so look at Theta's.",
    },
}
_MOST_LINES = 4


def clue(judge: Judge, mark: Mark) -> str:
    """Return the first thing that narrows a failure down, if there is any."""
    assert mark.call
    return next(_clues(judge, mark, mark.call), "")


def _clues(judge: Judge, mark: Mark, call: GradedCall) -> Iterator[str]:
    part, args = mark.part, call.question.args
    given = dict(zip(signature_of(part.case).arguments, args, strict=True))

    def right_on(question: Question, args: Args) -> bool:
        readings = islice(judge.readings(call.reading.convention), 2)
        return any(not judge.call(question, each, args).wrong(part.outputs) for each in readings)

    if str(part.case) in WITHOUT_ONES:
        if right_on(call.question, (*(given | {"X": with_ones(given["X"])}).values(),)):
            yield "X comes without the column of ones here: add it."
    elif bare := {name: X[:, 1:] for name, X in given.items() if _has_ones(X)}:  # noqa: SIM102
        if right_on(call.question, (*(given | bare).values(),)):
            yield "X has its column of ones already: do not add another."
    if mark.status == "error":
        return
    solution, apart = judge.solution, False
    if isinstance(solution, WithGradient) and not call.wrong([0]):
        solution, apart = solution.gradient, True
    for own in solution.sources()[:1]:
        unregularised = Question(part, (*args[:-1], 0.0))
        if given.get("lambda_") and right_on(unregularised, unregularised.args):
            yield f"It is right if λ = 0, so look at how λ is used{_at(own, _LAMBDA)}."
        loops = re.search(r"^\s*(?:for|while)\b", "\n".join(code_lines(own.text)), re.MULTILINE)
        if part.function == "predict" and not loops and (where := _at(own, r"^\s*if\b.*[<>]")):
            yield f"`if` decides once for all the examples: use the comparison itself{where}."
        if part.outputs == (1,):
            yield from _wrong_half(call)
        for at in call.wrong(part.outputs)[:1]:
            name = _returned_as(own, 0 if apart else at, call.language)
            sets = rf"^\s*(?:\[[^=]*)?\b{name}\b(?:[^=]*=(?!=)|\.append)"
            if name and (where := _at(own, sets)):
                yield f"Look at how {name} is computed{where}."


def _wrong_half(call: GradedCall) -> Iterator[str]:
    """Say which of two unrolled matrices has a wrong gradient."""
    name, args = call.question.part.function, call.question.args
    actual, expected = call.actual[1], call.question.expected[1]
    if name not in _HALVES or actual is None or expected is None or actual.size != expected.size:
        return
    split = args[2] * (args[1] + 1) if name == "nnCostFunction" else args[4] * args[5]
    halves = np.split(np.isclose(actual.ravel(), expected.ravel(), 1e-4, 1e-8), [split])
    if actual.any() and (told := _HALVES[name].get((all(halves[0]), all(halves[1])))):
        yield told


def _has_ones(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 2 and bool((value[:, 0] == 1).all())


def _returned_as(source: Source, at: int, language: str) -> str:
    """The name of the variable that is the output in place `at`."""
    if language == "octave":
        names = [name for each in definitions(source.text)[:1] for name in each.outputs]
    else:
        returns = [found[1] for found in map(_RETURN.match, code_lines(source.text)) if found]
        names = re.findall(r"\w+", "".join(returns[-1:]))
    return "".join(names[at : at + 1])


def _at(source: Source, pattern: str) -> str:
    """Name the lines that match and do more than a starter's, if they are few."""
    lines = [
        number
        for number, line in enumerate(code_lines(source.text), source.line)
        if re.search(pattern, line) and not _STARTER.search(line)
    ]
    return f" ({place(source.where, *lines)})" if 0 < len(lines) <= _MOST_LINES else ""
