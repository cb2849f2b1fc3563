"""The reference's 14 scripts reach the published figures. tests/exercises does so for Python."""

from dataclasses import replace

import pytest

from ngml.course.published import PUBLISHED
from tests.shared import needs_course_data

SEEN_IN = {  # the files behind each script's figures
    "ex1": ["ex1data1"],
    "ex1_multi": ["ex1data2"],
    "ex2": ["ex2data1"],
    "ex2_reg": ["ex2data2"],
    "ex3": ["ex3data1"],
    "ex3_nn": ["ex3data1", "ex3weights"],
    "ex4": ["ex4data1", "ex4weights"],
    "ex5": ["ex5data1"],
    "ex6": ["ex6data3"],
    "ex6_spam": ["spamTrain", "spamTest", "vocab", "emailSample1"],
    "ex7": ["ex7data2"],
    "ex7_pca": ["ex7data1"],
    "ex8": ["ex8data1", "ex8data2"],
    "ex8_cofi": ["ex8_movies", "ex8_movieParams"],
}


@pytest.mark.parametrize("script", PUBLISHED)
def test_published_figures_in_octave(script, reference):
    needs_course_data(*SEEN_IN[script])
    figures, published = reference.figures(script), dict(PUBLISHED[script])
    assert figures.keys() == published.keys()
    if script == "ex6":  # simplified SMO may pick another pair, with an error of up to 0.04
        del published["best_C"], published["best_sigma"]
        published["validation_error"] = replace(published["validation_error"], margin=0.005)
    misses = {key: figures[key] for key, due in published.items() if not due.accepts(figures[key])}
    assert not misses
