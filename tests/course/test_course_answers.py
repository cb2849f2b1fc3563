"""Both sides against what the course's own code returned."""

from importlib import import_module

import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der

from ngml.parity import Call, Handle, Rule, compare
from tests.shared import OBJECTIVES, course_answers, needs_course_data, shared_file


def arrays(values):
    return [np.array(value, dtype=float) if isinstance(value, list) else value for value in values]


def in_python(answer, _reference):
    exercise = import_module(f"ngml.ex{answer['ex']}")
    args = answer["args"]  # plain lists, as a user may pass them
    if objective := answer.get("objective"):
        f = getattr(exercise, objective["function"], lambda x: (rosen(x), rosen_der(x)))
        args = [f, args[0], {"MaxIter": args[1]}, *objective["rest"]]
    result = getattr(exercise, answer["function"])(*args)
    return result if isinstance(result, tuple) else (result,)


def in_octave(answer, reference):
    args, folder = arrays(answer["args"]), reference.folder(answer["ex"], OBJECTIVES)
    if objective := answer.get("objective"):
        f = Handle("@" + objective["function"])
        args = [f, args[0], {"MaxIter": args[1]}, *arrays(objective["rest"])]
    (outcome,) = folder.call_many([Call(answer["function"], args, len(answer["outputs"]))])
    assert outcome.error is None
    return outcome.outputs


@pytest.mark.parametrize("side", [in_python, in_octave])
@pytest.mark.parametrize("uses_vocabulary", [False, True])
def test_recorded_answers(side, uses_vocabulary, request):
    if uses_vocabulary:
        needs_course_data("vocab")
    answers = [a for a in course_answers() if (a["function"] == "processEmail") == uses_vocabulary]
    assert len(answers) == (4 if uses_vocabulary else 140)
    reference = request.getfixturevalue("reference") if side is in_octave else None
    for answer in answers:
        actual = [np.squeeze(each) for each in side(answer, reference)][: len(answer["outputs"])]
        rule = Rule(rtol=answer["rtol"], up_to_sign=answer["function"] == "pca")
        verdict = compare(tuple(actual), tuple(arrays(answer["outputs"])), rule)
        assert verdict.ok, f"{answer['function']}: {verdict.message}"


def test_both_stemmers_give_the_courses_stems(reference):
    from ngml.ex6 import porterStemmer

    lines = shared_file("stems.tsv").read_text(encoding="utf-8").splitlines()
    words, stems = zip(*(line.split("\t") for line in lines), strict=True)
    assert tuple(map(porterStemmer, words)) == stems
    outcomes = reference.folder(6).call_many([Call("porterStemmer", [word]) for word in words])
    assert tuple(outcome.outputs[0] for outcome in outcomes) == stems
