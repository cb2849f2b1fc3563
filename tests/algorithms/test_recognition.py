"""Equal kernels are equally quick, and no other is mistaken for them."""

import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from ngml.algorithms.kernels import Gaussian, Linear, Pairwise
from ngml.algorithms.svm import decision_values
from ngml.ex6 import gaussianKernel, linearKernel, svmTrain
from ngml.method import train_multiclass_svm

X = np.random.default_rng(0).normal(size=(120, 2))
X[77] = X[31] + 1e-4  # the one close pair, with unlike labels
y = (X[:, 0] * X[:, 1] > 0) ^ (np.arange(120) == 77)
ODD = X[50]


def unit(a, b):
    return gaussianKernel(a, b, 1)


def with_a_try(a, b):
    try:
        return unit(a + 0, b + 0)
    except TypeError:
        return gaussianKernel(a, b, 3)


@pytest.mark.parametrize(
    "function",
    [
        unit,
        with_a_try,
        partial(gaussianKernel, sigma=1),
        lambda a, b: gaussianKernel(a.ravel(), b.reshape(-1, 1), 1),
        lambda a, b: gaussianKernel(a, b, 1 if isinstance(a, np.ndarray) else 2),
        lambda a, b: np.exp(-(np.linalg.norm(a - b) ** 2) / 2),
        lambda a, b: math.exp(-sum((p - q) ** 2 for p, q in zip(a, b, strict=True)) / 2),
        lambda a, b: np.exp((2 * a @ b - a @ a - b @ b) / 2).reshape(1, 1),
    ],
)
def test_a_gaussian_is_known_however_it_is_written(function):
    calls = []
    model = svmTrain(X, y, 1, lambda a, b: calls.append(1) or function(a, b))
    assert model.kernel.sigma == pytest.approx(1, rel=1e-12)
    assert len(calls) < 5 * len(X)


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("function", [linearKernel, np.dot, lambda a, b: sum(b * a)])
def test_the_linear_kernel_is_known_however_it_is_written(function, form):
    assert svmTrain(form(X), y, 1, function).kernel == Linear()


@given(st.floats(-6, 6), st.floats(-3, 3), st.sampled_from([0, 1e3]), st.sampled_from([1, 2, 40]))
def test_any_width_is_found_at_any_scale(log_sigma, log_scale, offset, n):
    sigma, points = 10**log_sigma, np.random.default_rng(0).normal(offset, 10**log_scale, (12, n))
    model = svmTrain(points, y[:12], 1, lambda a, b: gaussianKernel(a, b, sigma))
    assert model.kernel.sigma == pytest.approx(sigma, rel=1e-12)


LOOKALIKES = {
    "doubled": lambda a, b: 2 * unit(a, b),
    "one feature": lambda a, b: unit(a[:1], b[:1]),
    "constant": lambda a, b: unit(a, a),
    "floored": lambda a, b: max(unit(a, b), 0.2),
    "floored far away": lambda a, b: max(unit(a, b), 1e-5),
    "polynomial": lambda a, b: (linearKernel(a, b) + 1) ** 2,
    "nearly linear": lambda a, b: linearKernel(a, b) + 1e-6,
    "Laplacian": lambda a, b: np.exp(-np.linalg.norm(a - b)),
    "with a ridge": lambda a, b: unit(a, b) + 0.1 * np.array_equal(a, b),
    "doubled for real vectors": lambda a, b: unit(a, b) * (2 if isinstance(a, np.ndarray) else 1),
    "one odd example": lambda a, b: unit(a, b) / (1 + (a[0] == ODD[0])) / (1 + (b[0] == ODD[0])),
    "one close pair": lambda a, b: unit(a, b) / (1 + (0 < np.abs(a - b).max() < 1e-3)),
    "clipped": lambda a, b: unit(a.clip(-3, 2.2), b.clip(-3, 2.2)),
}


@pytest.mark.parametrize("function", LOOKALIKES.values(), ids=LOOKALIKES)
def test_a_lookalike_gets_its_own_answer(function):
    model, due = svmTrain(X, y, 1, function), svmTrain(X, y, 1, Pairwise(function))
    assert (model.kernel, model.kernelFunction) == (Pairwise(function), function)
    assert np.array_equal(model.alphas, due.alphas)
    K = np.array([[function(a, b) for b in X[:9]] for a in X[model.rows]])
    assert decision_values(model, X[:9]) == pytest.approx(model.alphas * model.y @ K + model.b)


def test_several_classes_are_not_trained_on_a_lookalike_either():
    function = LOOKALIKES["one odd example"]
    assert train_multiclass_svm(X, y + 1, 2, 1, function).kernel == Pairwise(function)
    assert isinstance(train_multiclass_svm(X, y + 1, 2, 1, unit).kernel, Gaussian)


def test_a_kernel_that_differs_only_on_new_examples_is_followed_there():
    def function(a, b):
        return np.dot(a.clip(-9, 9), b.clip(-9, 9))

    model = svmTrain(X, X[:, 0] > 0, 1, function)
    assert model.kernel == Linear()
    assert decision_values(model, [[50, 1]]) == pytest.approx(decision_values(model, [[9, 1]]))


def test_a_model_keeps_the_sigma_it_was_trained_with():
    models = []
    for sigma in (1, 9):
        models.append(svmTrain(X, y, 1, lambda a, b: gaussianKernel(a, b, sigma)))  # noqa: B023
    assert list(decision_values(models[0], X)) == list(decision_values(svmTrain(X, y, 1, unit), X))


@pytest.mark.parametrize("others", [0, 1, 500])
def test_a_rows_answer_does_not_depend_on_its_company(others):
    def intersection(a, b):  # linear on zeros and ones
        return np.minimum(a, b).sum()

    model = svmTrain(np.eye(3), [0, 1, 0], 10, intersection)
    rows = [[0, 1, 3]] + [[1, 0, 0]] * others
    assert decision_values(model, rows)[0] == pytest.approx(1 / 3, abs=1e-3)


def test_a_model_outlives_its_lambdas_sigma():
    widths = [1]
    model = svmTrain(X, y, 1, lambda a, b: gaussianKernel(a, b, widths[0]))
    before = decision_values(model, X)
    widths.clear()
    assert np.array_equal(decision_values(model, X), before)


def test_a_kernel_without_its_sigma_is_shown_the_lambda():
    with pytest.raises(ValueError, match="such as lambda x1, x2: gaussianKernel"):
        svmTrain(X, y, 1, gaussianKernel)


@pytest.mark.parametrize("scale", [1e-170, 1e160])
def test_the_gaussian_does_not_depend_on_units(scale):
    assert gaussianKernel([scale], [3 * scale], 2 * scale) == pytest.approx(math.exp(-0.5))
