"""Given the same order of examples, stochastic descent takes the steps of its Octave twin."""

import numpy as np
import pytest

from ngml.course.reference import reference_path
from ngml.installation import bundled
from ngml.scale import stochastic_descent
from tests.scale.problems import LAYERS, MODELS, problem


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("alpha", "batch_size", "lambda_"), [(0.05, 1, 0), ((2, 30), 1, 3), ((2, 10), 7, 3)]
)
def test_both_sides_take_the_same_steps(reference, model, alpha, batch_size, lambda_):
    X, y, given = problem(model, 30)
    order = np.random.default_rng(1).permutation(30)
    settings = {"alpha": alpha, "batch_size": batch_size, "lambda_": lambda_, "order": order}
    ours = stochastic_descent(model, X, y, epochs=2, rng=0, keep_path=True, **settings, **given)
    twin = reference.folder(4, reference_path(5)[0], bundled("octave_reference") / "large_scale")
    args = ours.path[0], np.array(alpha, float), order + 1.0, batch_size, 2, lambda_
    theirs = twin.call("stochasticDescent", model, X, y, *args, np.array(LAYERS, float), nout=3)
    for own, other in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(own, np.squeeze(other), rtol=1e-10, atol=1e-13)
