"""The parity page shows each pair's real arithmetic."""

import pytest

from ngml.course.cases import CASES
from ngml.course.sources import octave_files, python_functions, python_source

CASE = {case.name: case for case in CASES}


@pytest.mark.parametrize(
    ("name", "python", "octave"),
    [
        ("sigmoid", "1 / (1 + np.exp(-z))", "1 ./ (1 + exp(-z))"),
        ("lrCostFunction", "np.log1p(np.exp(-np.abs(z)))", "log1p(exp(-abs(z)))"),
        ("nnCostFunction", "a * (1 - a)", "a2 .* (1 - a2)"),
        ("cofiCostFunc", "(X @ Theta.T - Y) *", "(X * Theta' - Y) .*"),
        ("fmincg", "(q @ q - p @ q) / (p @ p)", "(q' * q - grad' * q) / (grad' * grad)"),
        ("fmincg", "6 * (f - fa) / w", "6 * (f - fa) / w"),
        ("svmTrain", "curvature[j]", "/ curvature"),
        ("gradientDescentMulti", "theta -= alpha * grad", "theta - alpha / m"),
    ],
)
def test_both_sides_show_the_formula(name, python, octave):
    assert python in "".join(map(python_source, python_functions(CASE[name])))
    assert octave in "".join(file.read_text(encoding="utf-8") for file in octave_files(CASE[name]))


def test_a_function_with_a_page_of_its_own_is_not_repeated():
    assert "fmincg" not in [each.__name__ for each in python_functions(CASE["oneVsAll"])]
    assert "fmincg" not in [file.stem for file in octave_files(CASE["oneVsAll"])]
