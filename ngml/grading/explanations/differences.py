"""How a learner's outputs differ from ngml's, and the known mistakes that give them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations, permutations
from typing import TYPE_CHECKING

import numpy as np

from ngml.grading.explanations.notation import expected_of, shape_text, typed_element
from ngml.grading.judge import GradedCall, Question
from ngml.grading.outputs import Outputs, outputs_of, same, shaped_like
from ngml.grading.trials import trial_of
from ngml.parity import compare

if TYPE_CHECKING:
    from ngml.course.mistakes import Mistake

_BY_ROWS = 'by rows, but the course goes by columns (order="F" in NumPy)'
CAUSES = {  # what to tell a learner, for those kinds of `Cause` that their code can show
    "transposed": "It is transposed.",
    "unrolled": f"It is unrolled {_BY_ROWS}.",
    "left unrolled": "It is still unrolled: reshape it.",
    "reshaped": f"It is reshaped {_BY_ROWS}.",
    "one unrolled": f"A {{shape}} matrix is unrolled {_BY_ROWS}.",
    "several unrolled": f"The matrices in it ({{shapes}}) are unrolled {_BY_ROWS}.",
    "broadcast": "A row and a column of {size} were broadcast to a matrix.",
    "one more": "It has one {unit} too many, at the {end}.",
    "one fewer": "It has one {unit} too few, at the {end}.",
    "sign": "Its sign is flipped.",
    "column signs": "The sign is flipped in some of its columns.",
    "one too low": "Every value is 1 too low: the course counts from 1.",
    "one too high": "Every value is 1 too high.",
    "factor": "Yours is the expected one times {factor}.",
    "mix-up": "Yours is the expected one times {factor}: did you use {used} in place of {due}?",
    "divisor": "Yours is the expected one times {factor}, with m = {m}: divide by m, or by m−1?",
    "any factor": "Yours is the expected one times {factor:.6g}.",
    "offset": "Yours is the expected one plus {offset:.6g}.",
    "single": "It is right only to single precision.",
    "wrapped": "Its values wrap round as {type} does: convert to float first.",
    "truncated": "Its fractions are cut off: is it an array of integers?",
    "floored": "Its values are rounded down to whole numbers.",
    "reversed": "Its {unit}s are in reverse order.",
    "late": "Each {unit} comes one place too late.",
    "early": "Each {unit} comes one place too early.",
    "shuffled": "It has the right values in the wrong order.",
    "first only": "Only its first {unit} is wrong.",
}


def difference(call: GradedCall, at: int) -> str:
    """Say how an output differs, for when no known mistake gives it."""
    trial = trial_of(call.question.part)
    name, actual, expected = trial.names[at], call.returned[at], expected_of(call, at)
    if actual is None:
        return f"{name} should be {shape_text(expected)}, but no numbers were returned for it."
    found = compare(shaped_like(actual, expected), expected, trial.rule(at))
    if found.what == "shape":
        fault = f"{name} should be {shape_text(expected)}, but is {shape_text(actual)}."
    elif np.isfinite(expected).all() and not np.isfinite(actual).all():
        fault = f"{name} holds NaN, Inf or a complex number."
    elif not actual.any():
        return f"{name} is {'all zeros' if actual.size > 1 else 0}: is it set to what you compute?"
    elif trial.updates is not None and np.array_equal(actual, call.question.args[trial.updates]):
        return f"{name} is returned as it came: is it set to what you compute?"
    elif expected.size > 1 and found.index and not found.cause:
        worst = typed_element(name, found.index, call.language)
        fault = f"{name} is not the expected value. The largest error is at {worst}."
    else:
        fault = f"{name} is not the expected value."
    sentence = CAUSES.get(found.cause.kind, "") if found.cause else ""
    if found.cause and sentence and not (call.reading.convention.said and "course" in sentence):
        fault += f" {sentence.format(**found.cause.facts)}"
    return fault


def swapped(call: GradedCall, wrong: Sequence[int]) -> tuple[int, int] | None:
    """Return the places of two wrong outputs, if each is right for the other's place."""
    part, args, expected = call.question.part, call.question.args, call.question.expected
    for pair in combinations(wrong, 2):
        if all(same(part, a, args, call.actual[b], expected[a]) for a, b in permutations(pair)):
            return pair
    return None


def known_mistakes(calls: Iterable[GradedCall], places: Sequence[int]) -> dict[int, str]:
    """Return, by place, the message of a known mistake that gives this output on every input.

    Of several such, it is the one that gives most of the other outputs too.
    """
    from ngml.course.mistakes import MISTAKES  # only a failure needs them

    fits: dict[int, list[int]] | None = None
    for call in (each for each in calls if not each.answer.error):
        case = call.question.part.case
        if fits is None:
            own = (number for number, each in enumerate(MISTAKES) if each.case is case)
            fits = dict.fromkeys(own, list(range(case.outputs)))  # noqa: RUF024
        for number, equal in fits.items():
            outputs = _outputs(MISTAKES[number], call.question)
            fits[number] = [at for at in equal if outputs and call.equals(outputs, at)]
        fits = {number: equal for number, equal in fits.items() if set(equal) & set(places)}
        if not fits:
            break
    ranked = sorted((fits or {}).items(), key=lambda fit: -len(fit[1]))
    return {
        at: MISTAKES[numbers[0]].message
        for at in places
        if (numbers := [number for number, equal in ranked if at in equal])
    }


def _outputs(mistake: Mistake, question: Question) -> Outputs:
    if mistake.message not in question.mistaken:
        try:
            outputs = outputs_of(question.part, mistake, question.args)
        except ValueError, IndexError:  # it cannot take this corner, so it is not this one
            outputs = []
        question.mistaken[mistake.message] = outputs
    return question.mistaken[mistake.message]
