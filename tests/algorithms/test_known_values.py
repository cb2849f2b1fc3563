"""Tiny inputs on which ports of the course usually go wrong, with the right values."""

import numpy as np
import pytest

from ngml import ex1, ex2, ex3, ex4, ex5, ex6, ex7, ex8
from ngml.course.cases.common import matrix

NAN = np.nan
A = matrix("1 1; 1 2; 1 3"), [1, 2, 3]
B = [1, 1], matrix("1 0; 1 1"), [0, 1], 2
N = np.arange(1, 13) / 10, 2, 2, 2, [[1, 2]], [1]
CHECK_X = np.c_[np.ones(5), np.arange(1, 16).reshape(3, 5).T / 10]
UINT8 = np.array([0, 1], dtype=np.uint8)

VALUES = {
    "unrolled by columns; one-hot from 1": (lambda: ex4.nnCostFunction(*N, 0)[0], 2.7911446146),
    "gradient unrolled by columns": (
        lambda: ex4.nnCostFunction(*N, 0)[1][:2],
        [0.1357808577, 0.1247823014],
    ),
    "bias columns not regularised": (lambda: ex4.nnCostFunction(*N, 1)[0], 5.4511446146),
    "check data filled by columns": (
        lambda: ex3.lrCostFunction([-2, -1, 1, 2], CHECK_X, [1, 0, 1, 0, 1], 3)[0],
        2.5348193961,
    ),
    "a column y does not broadcast": (lambda: ex1.computeCost(A[0], [[1], [2], [3]], [0, 1]), 0),
    "uint8 labels do not wrap": (
        lambda: ex6.svmTrain([[0], [1]], UINT8, 9, ex6.linearKernel).y,
        [-1, 1],
    ),
    "uint8 ratings do not wrap": (
        lambda: ex8.normalizeRatings(np.full((1, 452), 4, np.uint8), np.ones((1, 452), np.uint8))[
            1
        ],
        [4],
    ),
    "uint8 sizes do not wrap": (
        lambda: ex8.cofiCostFunc(
            np.ones(400), *[np.ones((20, 20))] * 2, *np.uint8([20, 20, 10]), np.uint8(0)
        )[0],
        400 * 81 / 2,
    ),
    "label 10": (lambda: ex3.predictOneVsAll(matrix("0 0;" * 9 + "1 0"), [[0]]), [10]),
    "std divides by m-1": (lambda: ex1.featureNormalize([1, 2, 3]), ([[-1], [0], [1]], [2], [1])),
    "variance divides by m": (lambda: ex8.estimateGaussian([1, 2, 3]), ([2], [2 / 3])),
    "constant feature": (
        lambda: ex1.featureNormalize([0.1, 0.1, 0.1]),
        ([[0], [0], [0]], [0.1], [1]),
    ),
    "bias not regularised": (
        lambda: ex2.costFunctionReg(*B),
        (1.2200948493, [0.3059278283, 0.9403985390]),
    ),
    "integer theta; simultaneous update": (
        lambda: ex1.gradientDescent(*A, np.array([0, 0]), 0.1, 1)[0],
        [0.2, 0.4666666667],
    ),
    "gradient taken afresh": (
        lambda: ex1.gradientDescent(*A, [0, 0], 0.1, 2)[0],
        [0.2866666667, 0.6755555556],
    ),
    "three parameters": (
        lambda: ex5.linearRegCostFunction([[1, 2, 3], [1, 4, 5]], [1, 2], [0.1, 0.2, 0.3], 1),
        (0.1125, [0.4, 1.3, 1.75]),
    ),
    "one example": (
        lambda: ex5.linearRegCostFunction([1, 1], 1, [0.3, 0.2], 1),
        (0.145, [-0.5, -0.3]),
    ),
    "cluster of one point": (
        lambda: ex7.computeCentroids(matrix("1 2; 3 4; 10 20"), [1, 1, 2], 2),
        [[2, 3], [10, 20]],
    ),
    "saturated and right": (lambda: ex2.costFunction([40], [[1]], [1])[0], 4.248354255e-18),
    "saturated and wrong": (lambda: ex2.costFunction([40], [[1]], [0])[0], 40),
    "saturated network": (lambda: ex4.nnCostFunction([0, 0, -900, 0], 1, 1, 1, 0, 1, 0)[0], 900),
    "natural logarithm": (lambda: ex2.costFunction([0], [[1]], [1])[0], 0.6931471806),
    "small-scale feature": (
        lambda: ex1.normalEqn(matrix("1 1e9; 1 2e9; 1 3e9"), [3, 4, 5]),
        [2, 1e-9],
    ),
    "singular system": (lambda: ex1.normalEqn([[1, 2], [1, 2]], [1, 3]), [0.4, 0.8]),
    "singular and small-scale": (
        lambda: ex1.normalEqn(matrix("1 1e9 2e9; 1 2e9 4e9; 1 3e9 6e9"), [3, 4, 5]),
        [2, 0.2e-9, 0.4e-9],
    ),
    "small-scale variance": (
        lambda: ex8.multivariateGaussian([0, 0], [0, 0], np.diag([1e18, 1e-18])),
        [1 / (2 * np.pi)],
    ),
    "pca's order": (lambda: ex7.pca([[1, 1], [-1, -1]])[1].round(12), [[2, 0], [0, 0]]),
    "pca's sign": (
        lambda: ex7.projectData([1, 1], ex7.pca([[1, 1], [-1, -1]])[0], 1),
        [[-1.4142135624]],
    ),
    "pca's sign skips zeros": (lambda: ex7.pca([[0, 3], [1, 0]])[0], [[0, -1], [-1, 0]]),
    "sigma is not gamma": (lambda: ex6.gaussianKernel([1, 2, 1], [0, 4, -1], 2), 0.3246524674),
    "empty cluster": (
        lambda: ex7.computeCentroids([[1, 2], [3, 4]], [1, 1], 2),
        [[2, 3], [NAN, NAN]],
    ),
    "empty cluster stays put": (
        lambda: ex7.runkMeans([[1, 2], [3, 4]], [[0, 0], [99, 99]], 3),
        ([[2, 3], [99, 99]], [1, 1]),
    ),
    "NaN never wins": (lambda: ex7.findClosestCentroids([0, 0], [[NAN, NAN], [1, 1]]), [2]),
    "tied centroids": (lambda: ex7.findClosestCentroids([0, 0], [[1, 0], [-1, 0]]), [1]),
    "tied scores": (lambda: ex3.predictOneVsAll([[0, 1], [0, 1], [0, 0]], 1), [1]),
    "saturated scores": (lambda: ex3.predictOneVsAll([[0, 40], [0, 50]], 1), [2]),
    "unrated entries left out": (
        lambda: ex8.normalizeRatings([[5, 0, 1]], [[1, 0, 1]]),
        ([[2, 0, -2]], [3]),
    ),
    "unrated movie": (
        lambda: ex8.normalizeRatings([[5, 2], [0, 0]], [[1, 1], [0, 0]])[1],
        [3.5] * 2,
    ),
    "mask": (lambda: ex8.cofiCostFunc([1, 2, 3], [[5], [4]], [[1], [0]], 1, 2, 1, 0)[0], 2),
    "last threshold is tried": (lambda: ex8.selectThreshold([1, 1, 0], [0, 999.5, 1e3]), (1e3, 1)),
    "no positive F1": (lambda: ex8.selectThreshold([0, 0, 1], [0.1, 0.2, 0.3]), (0, 0)),
    "randperm": (lambda: ex7.kMeansInitCentroids([1, 2, 3, 4, 5], 5, 42).T, [[4, 2, 3, 1, 5]]),
}


@pytest.mark.parametrize(("compute", "expected"), VALUES.values(), ids=VALUES)
def test_value(compute, expected):
    actual = compute()
    pairs = zip(actual, expected, strict=True) if type(expected) is tuple else [(actual, expected)]
    for got, due in pairs:
        assert np.shape(got) == np.shape(due)
        np.testing.assert_allclose(got, due, rtol=1e-9, atol=0)


def test_a_new_example_is_scaled_with_the_training_values():
    _, mu, sigma = ex1.featureNormalize([1, 2, 3])
    assert (4 - mu) / sigma == [2]


def test_adding_the_mean_back_restores_the_rating():
    Ynorm, Ymean = ex8.normalizeRatings([[5, 0, 1]], [[1, 0, 1]])
    assert Ynorm[0, 0] + Ymean[0] == 5


def test_diverging_descent_warns_and_still_returns_its_history():
    with pytest.warns(RuntimeWarning, match="alpha = 5") as caught:
        _, history = ex1.gradientDescent(*A, [0, 0], 5, 500)
    assert len(caught) == 1
    assert history[1] > history[0]
    assert not np.isfinite(history[-1])


def test_descent_from_the_optimum_does_not_warn(recwarn):
    for seed in range(20):
        X, y = np.random.default_rng(seed).normal(size=(2, 9, 3))
        for target in (y[:, 0], X @ y[0]):
            ex1.gradientDescent(X, target, ex1.normalEqn(X, target), 0.1, 5)
    assert not recwarn
