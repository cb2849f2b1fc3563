"""The verdict on each part of one function."""

import numpy as np

from ngml.course.case import Args
from ngml.course.parts import PARTS, Part
from ngml.grading.explain import GradedCall, known_mistakes
from ngml.grading.notation import argument_names
from ngml.grading.results import Result
from ngml.grading.solutions.solution import Answer, Solution
from ngml.grading.trials import core_inputs, corner_inputs, trial_of

NOT_WRITTEN = "Not written yet, or it calls a function that is not."
_COLUMNS = "this works only if vectors are columns, (k, 1); ngml's own are flat, (k,)."
_NONE = "The function returns None, where {} should be. Is `return` missing?"


class Judge:
    """Grades the parts of one solution. Parts that share inputs share the calls too."""

    def __init__(self, solution: Solution, seed: int) -> None:
        self._solution, self._seed = solution, seed
        self._answers: dict[str, list[Answer]] = {}

    def __call__(self, part: Part) -> Result:
        inputs = core_inputs(part, self._seed)
        result, core = self._on_core(part, inputs, columns=False)
        has_vectors = any(np.ndim(arg) == 1 for arg in inputs[0])
        if self._solution.language == "python" and has_vectors and _may_improve(result, core):
            other = self._on_core(part, inputs, columns=True)
            result, core = max((result, core), other, key=lambda each: _standing(each[0]))
        return self._with_notes(core) if result.status == "pass" else result

    def _attempts(self, part: Part, inputs: list[Args], columns: bool) -> list[GradedCall]:
        key = repr((inputs, columns))
        if key not in self._answers:
            self._answers[key] = self._solution.run(inputs, part.case.outputs, columns=columns)
        pairs = zip(inputs, self._answers[key], strict=True)
        return [GradedCall(part, *pair, self._solution.language, columns) for pair in pairs]

    def _on_core(
        self, part: Part, inputs: list[Args], columns: bool
    ) -> tuple[Result, list[GradedCall]]:
        core = self._attempts(part, inputs, columns)
        return _verdict(part, core), core

    def _with_notes(self, core: list[GradedCall]) -> Result:
        """Pass a part, and remark on what is wrong where the course never looked."""
        part, notes, named = core[0].part, [], []
        if core[0].columns:
            notes.append(_COLUMNS)
        notes += [_changed(core[0], at) for at in core[0].answer.changed]

        graded = {at for each in PARTS if each.case is part.case for at in each.outputs}
        others = [at for at in range(part.case.outputs) if at not in graded]
        if first := next((each for each in core if each.wrong(others)), None):
            reason, names = _fault(core, first, others)
            notes.append(f"an output that the course never graded is wrong. {reason}")
            named += names

        inputs = corner_inputs(part)
        for corner in self._attempts(part, inputs, core[0].columns) if inputs else []:
            if wrong := corner.wrong(part.outputs):
                reason, names = corner.answer.error, []
                if not reason:
                    reason, names = _fault([corner, *core], corner, wrong)
                example = corner.example(() if corner.answer.error else wrong).replace("\n", "\n  ")
                notes.append(
                    f"wrong in a corner that the course never tested. {reason}\n  {example}"
                )
                named += names
                break
        return Result(part, "pass", notes=tuple(notes), mistakes=tuple(named))


def _may_improve(result: Result, core: list[GradedCall]) -> bool:
    return result.status != "pass" and not core[0].answer.todo


def _standing(result: Result) -> tuple[int, bool]:
    """Of two readings of a solution, the one that stands higher is the one its author meant."""
    return ["error", "fail", "todo", "pass"].index(result.status), bool(result.mistakes)


def _verdict(part: Part, core: list[GradedCall]) -> Result:
    trial = trial_of(part)
    if any(each.answer.todo for each in core):
        return Result(part, "todo", NOT_WRITTEN)
    first = next((each for each in core if each.wrong(part.outputs)), None)
    if first is None:
        for each in core:
            if changed := [at for at in each.answer.changed if at != trial.updates]:
                return Result(part, "fail", _changed(each, changed[0]), each.example())
        return Result(part, "pass")
    if first.answer.error:
        return Result(part, "error", first.answer.error, first.example())
    if len(first.answer.outputs) < 2 and all(each is None for each in first.answer.outputs):
        return Result(part, "fail", _NONE.format(" and ".join(trial.names)))
    wrong = first.wrong(part.outputs)
    if all(_is_blank(each, at) for each in core for at in wrong):
        names = " and ".join(trial.names[at] for at in wrong)
        return Result(part, "todo", f"Not written yet: nothing is computed for {names}.")
    reason, named = _fault(core, first, wrong)
    return Result(part, "fail", reason, first.example(wrong), mistakes=tuple(named))


def _is_blank(attempt: GradedCall, at: int) -> bool:
    """The course's starters return zeros, an empty matrix, or an argument as it came."""
    value, updates = attempt.actual[at], trial_of(attempt.part).updates
    if value is None:
        return all(each is None for each in attempt.answer.outputs[at : at + 1])
    as_it_came = updates is not None and np.array_equal(value.flat, attempt.args[updates].flat)
    return as_it_came or not value.any()


def _fault(
    attempts: list[GradedCall], shown: GradedCall, places: list[int]
) -> tuple[str, list[str]]:
    """Say what is wrong with the outputs of one attempt, and list the mistakes that this names."""
    wrong, names = shown.wrong(places), trial_of(shown.part).names
    named = known_mistakes([each for each in attempts if not each.answer.error], wrong)
    messages = list(dict.fromkeys(named.values()))
    sentences = [
        f"{' and '.join(names[at] for at in named if named[at] == message)}: {message}."
        for message in messages
    ]
    sentences += [shown.difference(at) for at in wrong if at not in named]
    return " ".join(sentences), messages


def _changed(attempt: GradedCall, at: int) -> str:
    name = argument_names(attempt.part.case, attempt.language)[at]
    return f"{name} is changed in place, so the caller's {name} changes too. Work on {name}.copy()."
