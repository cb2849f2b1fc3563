"""Grading a file, a folder or a function."""

import os
import secrets
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from inspect import signature
from typing import Any

from ngml.course.parts import PARTS, Part
from ngml.errors import InputError
from ngml.grading.judge import Judge
from ngml.grading.results import Grades, Result
from ngml.grading.solutions.opening import open_solutions
from ngml.grading.solutions.python_calling import FunctionSolution
from ngml.grading.solutions.solution import Solution
from ngml.grading.svm_search import judge_search
from ngml.grading.vocabulary import shared_vocabulary, vocabulary_near
from ngml.system.progress import track

_FUNCTIONS = list(dict.fromkeys((part.exercise, part.function) for part in PARTS))


def fresh_seed() -> int:
    return secrets.randbelow(1_000_000)


def exercise_numbers(names: Sequence[str]) -> list[int]:
    """Read names such as "4" and "ex4"."""
    known = {str(number): number for number, _ in _FUNCTIONS}
    for name in names:
        if name.lower().removeprefix("ex") not in known:
            raise InputError(f"there is no exercise {name!r}. Choose from 1 to 8.")
    return [known[name.lower().removeprefix("ex")] for name in names]


def grade_path(path: str | os.PathLike[str], seed: int, exercises: Sequence[int] = ()) -> Grades:
    """Grade the exercises named or, by default, all for which there is work at `path`."""
    results: list[Result] = []
    with open_solutions(path) as solutions:
        numbers = exercises or solutions.exercises
        for key in track([key for key in _FUNCTIONS if key[0] in numbers], "Grading"):
            results += grade_solution(*key, solutions.find(*key), seed)
    results.sort(key=lambda result: PARTS.index(result.part))
    return Grades(results, seed, solutions.warnings)


def grade(function: Callable[..., Any], *, seed: int | None = None) -> Grades:
    """Grade one function, such as `computeCost`, in this process. A notebook shows the result.

    The function's name says which parts it is for. The same `seed` gives the same inputs.
    """
    name = getattr(function, "__name__", None)
    keys = [key for key in _FUNCTIONS if key[1] == name]
    if not (keys and callable(function)):
        got = f"one named {name}" if name else f"a {type(function).__name__}"
        raise InputError(
            f"function: expected one of the graded functions, as in grade(computeCost); got {got}"
        )
    if name == "predict":  # ex2's takes theta and X; ex3's takes Theta1, Theta2 and X
        required = [
            each for each in signature(function).parameters.values() if each.default is each.empty
        ]
        keys = keys[len(required) > 2 :]
    seed = fresh_seed() if seed is None else seed
    return Grades(grade_solution(*keys[0], FunctionSolution(function), seed), seed)


def grade_solution(exercise: int, name: str, solution: Solution | None, seed: int) -> list[Result]:
    """Return the verdict on each part of one function."""
    parts = [part for part in PARTS if (part.exercise, part.function) == (exercise, name)]
    if solution is None:
        return [Result(part, "todo", f"No function {name} was found.") for part in parts]
    judge: Callable[[Part], Result] = Judge(solution, seed)
    if name == "dataset3Params":
        judge = lambda part: judge_search(part, solution)  # noqa: E731
    file = str(solution.file)
    reads_words = name == "processEmail"
    with shared_vocabulary(vocabulary_near(solution.file)) if reads_words else nullcontext():
        results = [judge(part) for part in parts]
    note = (solution.note,) if solution.note else ()
    return [replace(result, notes=result.notes + note, file=file) for result in results]
