"""Right solutions pass, wrong ones fail, and a failure names its cause."""

from itertools import product

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import ngml
from ngml import ex1, ex2, ex3, ex4, ex6
from ngml.algorithms.svm import GRID
from ngml.course.cases.ex6 import validation_error
from ngml.course.mistakes import MISTAKES
from ngml.course.parts import PARTS
from ngml.datasets import load
from ngml.errors import InputError
from ngml.grading.grader import grade_solution
from ngml.grading.solutions.python_calling import FunctionSolution
from ngml.grading.svm_search import COURSE_LIMIT, COURSE_PAIRS
from tests.grading.styles import PYTHON
from tests.shared import needs_course_data

CASES = list({str(part.case): part.case for part in PARTS}.values())
SEEDS = st.integers(0, 999_999)


def graded(exercise, name, function, seed=0):
    return grade_solution(exercise, name, FunctionSolution(function), seed)


def statuses(*args):
    return [result.status for result in graded(*args)]


@pytest.fixture
def no_data(monkeypatch, tmp_path):
    for name, value in {"NGML_DATA": tmp_path, "NGML_CACHE": tmp_path, "NGML_OFFLINE": 1}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr("ngml.datasets.locate.bundled", lambda _: tmp_path)


def test_every_exercise_has_100_points():
    assert [sum(p.points for p in PARTS if p.exercise == n) for n in range(1, 9)] == [100] * 8


@settings(max_examples=6, phases=[Phase.generate])
@given(SEEDS)
def test_our_own_functions_pass_without_a_note(seed):
    results = [r for c in CASES for r in graded(c.exercise, c.name, c.function, seed)]
    assert [(r.status, r.message) for r in results] == [("pass", "")] * len(PARTS)


@pytest.mark.parametrize("key", PYTHON, ids=lambda key: key[1])
@settings(max_examples=3, phases=[Phase.generate])
@given(seed=SEEDS)
def test_other_styles_pass(key, seed):
    for function in PYTHON[key]:
        assert [r.message for r in graded(*key, function, seed) if r.status != "pass"] == []


def test_every_known_mistake_is_caught_and_nearly_all_are_named():
    planted = [mistake for mistake in MISTAKES if any(mistake.case is case for case in CASES)]
    if load("ex6data3", practice=True).origin == "practice":  # there a wrong pair can be lucky
        planted = [mistake for mistake in planted if mistake.case.name != "dataset3Params"]
    unnamed = []
    for seed, mistake in enumerate(planted):
        results = graded(mistake.case.exercise, mistake.case.name, mistake, seed)
        assert any(r.status == "fail" or r.notes for r in results), str(mistake)
        if not any(mistake.message in result.mistakes for result in results):
            unnamed.append(str(mistake))
    assert len(unnamed) <= len(planted) / 10, unnamed


@pytest.mark.parametrize("rest", [(), (None,), (np.zeros(3),)], ids=["alone", "None", "zeros"])
def test_a_cost_earns_its_points_before_the_gradient_is_written(rest):
    def cost(*args):
        J = ex2.costFunction(*args)[0]
        return (J, *rest) if rest else J

    assert statuses(2, "costFunction", cost) == ["pass", "todo"]


def test_a_network_earns_points_before_regularisation():
    results = graded(4, "nnCostFunction", lambda *args: ex4.nnCostFunction(*args[:-1], 0))
    assert [result.points for result in results] == [30, 0, 40, 0]
    assert results[1].mistakes == ("regularisation is missing",)


def test_each_output_gets_its_own_mistake():
    def cost(theta, X, y, lambda_):
        J, grad = ex2.costFunctionReg(theta, X, y, lambda_)
        return -J, grad * len(y)

    (result,) = graded(3, "lrCostFunction", cost)
    assert (
        result.reason == "J: the cost has the wrong sign. grad: the gradient is not divided by m."
    )


@pytest.mark.parametrize(
    ("exercise", "name", "function"),
    [
        (1, "warmUpExercise", list),
        (1, "computeCost", lambda X, y, theta: 0),
        (1, "gradientDescent", lambda X, y, theta, alpha, steps: (theta, np.zeros(steps))),
        (1, "featureNormalize", lambda X: (X, 0 * X[0], 0 * X[0])),
        (6, "dataset3Params", lambda *_: (1, 0.3)),
        (6, "processEmail", lambda text: []),
        (8, "selectThreshold", lambda *_: (0, 0)),
    ],
)
def test_the_courses_own_starters_are_todo(exercise, name, function):
    assert statuses(exercise, name, function) == ["todo"]


def overwrites_theta(X, y, theta):
    J = ex1.computeCost(X, y, theta)
    theta[0] = 0
    return J


@pytest.mark.parametrize(
    ("function", "status", "words"),
    [
        (lambda X, y, theta: None, "fail", "returns None"),
        (lambda X, y, theta: "cost", "error", "it returned text"),
        (lambda X, y, theta: np.ones((2, 5)), "fail", "one number, but is a 2×5 matrix"),
        (lambda X, y, theta: np.nan, "fail", "NaN"),
        (lambda X, y, theta: 32.07, "fail", "not the expected value"),
        (lambda X, y, t: ex1.computeCost(X[:, :2], y, t[:2]), "fail", "first two parameters"),
        (lambda *args: ex1.computeCost(*args) * 1.0001, "fail", "ngml hint ex1 computeCost"),
        (lambda X, y, theta: 1 / 0, "error", "ZeroDivisionError"),
        (overwrites_theta, "fail", "theta is changed in place"),
    ],
)
def test_a_failure_gets_a_plain_message(function, status, words):
    (result,) = graded(1, "computeCost", function)
    assert (result.status, result.points) == (status, 0)
    assert words in result.message


def test_the_failing_input_can_be_pasted():
    (result,) = graded(1, "computeCost", lambda *args: 2 * ex1.computeCost(*args))
    *code, expected, actual = result.example.splitlines()
    names = {"np": np, "computeCost": ex1.computeCost}
    exec("\n".join(code), names)
    assert len(names["X"]) == 3
    assert expected == f"expected J: {names['J']:.6g}"
    assert actual == f"    your J: {2 * names['J']:.6g}"


def test_the_courses_pairs_are_those_that_do_well_on_its_data():
    needs_course_data("ex6data3")
    data = load("ex6data3")
    args = data.X, data.y, data.Xval, data.yval
    good = [pair for pair in product(GRID, GRID) if validation_error(args, pair)[0] <= COURSE_LIMIT]
    assert good == list(COURSE_PAIRS)


@pytest.mark.usefixtures("no_data")
def test_ex6_is_graded_without_the_courses_data():
    assert load("vocab", practice=True).origin == "practice"
    assert statuses(6, "processEmail", ex6.processEmail) == ["pass"]
    assert statuses(6, "processEmail", lambda text: ex6.processEmail(text) - 1) == ["fail"]
    assert statuses(6, "dataset3Params", ex6.dataset3Params) == ["pass"]
    assert statuses(6, "dataset3Params", lambda *_: (1, 0.1)) == ["pass"]
    assert statuses(6, "dataset3Params", lambda *_: (0.1, 1)) == ["fail"]


def test_a_notebook_tells_the_two_predicts_apart():
    for module, points in (ex2, 5), (ex3, 30):
        assert ngml.grade(module.predict).points == points


def test_a_notebook_shows_the_result_as_text_and_as_html():
    def computeCost(X, y, theta):
        raise ValueError("<b>no</b>")

    grades = ngml.grade(computeCost, seed=7)
    assert "<b>no</b>" in repr(grades)
    assert "0 of 40 points (seed 7)" in repr(grades)
    assert "&lt;b&gt;no" in grades._repr_html_()
    with pytest.raises(InputError, match="one named len"):
        ngml.grade(len)
