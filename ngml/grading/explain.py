"""Saying what is wrong with a learner's outputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ngml.course.case import Args
from ngml.course.parts import Part
from ngml.grading.notation import shape_text, typed_call, typed_element, typed_output
from ngml.grading.outputs import Outputs, as_outputs, outputs_of, same, shaped_like
from ngml.grading.solutions.solution import Answer
from ngml.grading.trials import trial_of
from ngml.parity import compare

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


@dataclass(frozen=True)
class GradedCall:
    """One call of a learner's function, beside ngml's."""

    part: Part
    args: Args
    answer: Answer
    language: str
    columns: bool = False

    @cached_property
    def actual(self) -> Outputs:
        return as_outputs(self.part, self.answer.outputs, self.language)

    @cached_property
    def expected(self) -> Outputs:
        return outputs_of(self.part, self.part.case.function, self.args)

    def equals(self, outputs: Outputs, at: int) -> bool:
        return same(self.part, at, self.args, self.actual[at], outputs[at])

    def wrong(self, places: Sequence[int]) -> list[int]:
        """Return those of the outputs' places that do not hold the right value."""
        return [at for at in places if not self.equals(self.expected, at)]

    def example(self, places: Sequence[int] = ()) -> str:
        """Return the call in the learner's language, and the outputs in `places` on both sides."""
        trial = trial_of(self.part)
        lines = typed_call(self.part.case, self.args, trial.outputs, self.language, self.columns)
        for at in places:
            actual, expected = self.actual[at], self.expected[at]
            assert expected is not None
            got = "nothing"
            if actual is not None:
                got = typed_output(shaped_like(actual, expected), self.language)
            lines.append(f"expected {trial.names[at]}: {typed_output(expected, self.language)}")
            lines.append(f"    your {trial.names[at]}: {got}")
        return "\n".join(lines)

    def difference(self, at: int) -> str:
        """Say how an output differs, for when no known mistake gives it."""
        name, actual, expected = trial_of(self.part).names[at], self.actual[at], self.expected[at]
        assert expected is not None
        if actual is None:
            return f"{name} should be {shape_text(expected)}, but no numbers were returned for it."
        found = compare(shaped_like(actual, expected), expected, trial_of(self.part).rule(at))
        if found.what == "shape":
            fault = f"{name} should be {shape_text(expected)}, but is {shape_text(actual)}."
        elif np.isfinite(expected).all() and not np.isfinite(actual).all():
            fault = f"{name} holds NaN, Inf or a complex number."
        elif expected.size > 1 and found.index and not found.cause:
            worst = typed_element(name, found.index, self.language)
            fault = f"{name} is not the expected value. The largest error is at {worst}."
        else:
            fault = f"{name} is not the expected value."
        if found.cause and found.cause.kind in CAUSES:
            fault += f" {CAUSES[found.cause.kind].format(**found.cause.facts)}"
        return fault


def known_mistakes(attempts: Sequence[GradedCall], places: Sequence[int]) -> dict[int, str]:
    """Return, by place, the message of a known mistake that gives this output on every input.

    Of several such, it is the one that gives most of the other outputs too.
    """
    from ngml.course.mistakes import MISTAKES  # only a failure needs them

    part, fits = attempts[0].part, {}
    for mistake in (each for each in MISTAKES if each.case is part.case):
        equal = list(range(part.case.outputs))
        for attempt in attempts:
            try:
                outputs = outputs_of(part, mistake, attempt.args)
            except (ValueError, IndexError):  # it cannot take this corner, so it is not this one
                equal = []
            equal = [at for at in equal if attempt.equals(outputs, at)]
            if not set(equal) & set(places):
                break
        fits[mistake.message] = equal
    ranked = sorted(fits, key=lambda message: -len(fits[message]))
    named = {at: next((each for each in ranked if at in fits[each]), "") for at in places}
    return {at: message for at, message in named.items() if message}
