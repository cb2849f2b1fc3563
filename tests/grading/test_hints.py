"""The task texts and `ngml hint`."""

import ast

import pytest
from typer.testing import CliRunner

from ngml.cli import app
from ngml.course.hints import tasks
from ngml.course.parts import PARTS

TASKS = [task for number in range(1, 9) for task in tasks(number).values()]


def test_every_graded_function_has_shapes_and_hints_that_end_in_code_with_gaps():
    assert {(t.exercise, t.function) for t in TASKS} == {(p.exercise, p.function) for p in PARTS}
    for task in TASKS:
        assert set(task.shapes) == {*task.arguments, *task.outputs}
        ast.parse(task.python[1])
        for language in ("python", "octave"):
            assert len(task.steps(language)) >= 3
            assert task.steps(language)[-1].count("___") > 1


@pytest.mark.parametrize(
    ("line", "status", "text"),
    [
        ("ex4 nnCostFunction", 0, "ngml hint ex4 nnCostFunction --step 2"),
        ("4 nncostfunction.m --step 4 --octave", 0, "--step 5 --octave"),
        ("ex4 nnCostFunction --step 6", 2, "has 5 hints"),
        ("ex4 cost", 2, "nnCostFunction, sigmoidGradient"),
        ("ex9 pca", 2, "ex1 to ex8"),
    ],
)
def test_the_command_says_what_to_type_next(line, status, text):
    result = CliRunner().invoke(app, ["hint", *line.split()])
    assert result.exit_code == status
    assert text in result.output
