"""The table of cases is complete, and what it says of each function holds without Octave."""

import re
from importlib import import_module
from inspect import Parameter, signature

import numpy as np
import pytest

from ngml.algorithms.gradient_check import gradient_error
from ngml.course.cases import CASES
from ngml.course.checking import call
from ngml.course.draw import Draw
from ngml.course.reference import reference_file
from ngml.parity import Rule, compare

PLOTS = re.compile("plot|display|visualize|draw")
FUNCTIONS = [
    (number, name)
    for number in range(1, 9)
    for name in import_module(f"ngml.ex{number}").__all__
    if not PLOTS.match(name) and name != "optimset"  # it only builds a dict
]


def ours(number, name):
    return getattr(import_module(f"ngml.ex{number}"), name)


@pytest.mark.parametrize(("number", "name"), FUNCTIONS)
def test_every_function_has_a_case_and_a_docstring(number, name):
    function = ours(number, name)
    (case,) = [case for case in CASES if case.name == name and case.function is function]
    assert reference_file(number, name) == reference_file(case.exercise, name)
    assert function.__doc__


@pytest.mark.parametrize("case", [case for case in CASES if case.name != "fminunc"], ids=str)
def test_signatures_are_the_same_in_both_languages(case):
    source = reference_file(case.exercise, case.name).read_text(encoding="utf-8")
    outputs, arguments = re.match(r"function (.*?) = \w+\((.*?)\)", source, re.DOTALL).groups()
    python = [
        "varargin" if each.kind is Parameter.VAR_POSITIONAL else each.name.rstrip("_")
        for each in signature(case.function).parameters.values()
        if each.kind not in (Parameter.KEYWORD_ONLY, Parameter.VAR_KEYWORD)
    ]
    assert python == re.findall(r"\w+", arguments) + ["rng"] * case.random
    assert case.outputs == len(re.findall(r"\w+", outputs))


def test_a_loose_rule_gives_its_reason():
    rules = [case.rule for case in CASES]
    rules += [given.rule for case in CASES for given in case.inputs().values() if given.rule]
    assert all(rule.reason for rule in rules if rule.rtol > Rule().rtol or rule.atol)
    assert Rule().rtol == 1e-10


@pytest.mark.parametrize("case", [case for case in CASES if case.gradient is not None], ids=str)
def test_gradients_match_finite_differences(case):
    at = case.gradient
    for args in (given.python for given in case.drawn()):

        def cost(theta, args=args):
            return case.function(*args[:at], theta, *args[at + 1 :])

        assert gradient_error(cost, args[at]) < 1e-8  # central differences err by about step²


def arrays_of(args, change):
    return [change(arg) if isinstance(arg, np.ndarray) else arg for arg in args]


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


FORMS = {
    "read-only": read_only,
    "lists": np.ndarray.tolist,
    "columns": lambda a: a[:, None] if a.ndim == 1 else a,
    "rows": lambda a: a[None] if a.ndim == 1 else a,
    "Fortran order": np.asfortranarray,
    "strided": lambda a: np.repeat(a, 2, axis=-1)[..., ::2],
    "uint8 labels": lambda a: a.astype(np.uint8) if a.dtype.kind == "i" and a.max() < 256 else a,
}
DRAWN = [
    case
    for case in CASES
    if case.draw and any(isinstance(arg, np.ndarray) for arg in case.draw(Draw(0, 3, 2, 2)))
]


@pytest.mark.parametrize("case", [case for case in DRAWN if case.name != "fmincg"], ids=str)
def test_any_form_of_an_array_gives_the_same_result_and_is_left_unchanged(case):
    for given in case.drawn()[4:7]:
        args, view = given.python, case.view or (lambda _, outputs: outputs)
        before = arrays_of(args, np.copy)
        expected = view(args, call(case, case.function, args))
        for name, form in FORMS.items():
            actual = view(args, call(case, case.function, arrays_of(args, form)))
            assert list(map(np.shape, actual)) == list(map(np.shape, expected)), name
            assert compare(actual, expected, case.rule).ok, name
        for arg, copy in zip(args, before, strict=True):
            assert not isinstance(arg, np.ndarray) or np.array_equal(arg, copy)


# g takes any shape, and ±Inf.
@pytest.mark.parametrize("case", [case for case in DRAWN if "sigmoid" not in case.name], ids=str)
@pytest.mark.parametrize("fault", ["inf", "three dimensions", "text"])
def test_a_bad_array_is_refused_by_name(case, fault):
    args = case.drawn()[6].python
    names = list(signature(case.function).parameters)[: 2 if case.name == "fmincg" else None]
    for at, (name, arg) in enumerate(zip(names, args, strict=False)):
        if isinstance(arg, np.ndarray):
            bad = {"inf": np.full(arg.shape, np.inf), "text": arg.astype(str)}
            broken = *args[:at], bad.get(fault, np.ones((2, 2, 2))), *args[at + 1 :]
            with pytest.raises(ValueError, match=f"^{name}: expected .*; got "):
                case.function(*broken)
