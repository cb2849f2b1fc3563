"""The plot helpers draw the right geometry, where they are told to, and change nothing else."""

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from ngml import ex1, ex2, ex3, ex5, ex6, ex7, ex8
from ngml.errors import InputError

X = np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1], [0.2, 0], [-0.2, 0]])
Y = np.array([0, 0, 1, 1, 1, 0])
ONES_X = np.column_stack([np.ones(6), X])


def linear_svm():
    return ex6.svmTrain(X, Y, 100, ex6.linearKernel)


def new_axes():
    return Figure().add_subplot()


def contours(ax):
    return [path.vertices for path in ax.collections[-1].get_paths()]


CALLS = {
    "ex1.plotData": lambda **to: ex1.plotData(X[:, :1], Y.tolist(), **to),
    "ex2.plotData": lambda **to: ex2.plotData(X, 2 * Y - 1, **to),
    "plotDecisionBoundary": lambda **to: ex2.plotDecisionBoundary([0, 1, 0], ONES_X, Y, **to),
    "displayData": lambda **to: ex3.displayData(np.eye(4), **to),
    "plotFit": lambda **to: ex5.plotFit(0, 1, [0], [1], [1, 2], 1, **to),
    "visualizeBoundaryLinear": lambda **to: ex6.visualizeBoundaryLinear(X, Y, linear_svm(), **to),
    "visualizeBoundary": lambda **to: ex6.visualizeBoundary(X, Y, linear_svm(), **to),
    "plotDataPoints": lambda **to: ex7.plotDataPoints(X, Y + 1, 2, **to),
    "plotProgresskMeans": lambda **to: ex7.plotProgresskMeans(X, X[:2], X[2:4], Y + 1, 2, 1, **to),
    "drawLine": lambda **to: ex7.drawLine([0, 0], [1, 2], "--k", linewidth=2, **to),
    "visualizeFit": lambda **to: ex8.visualizeFit(X, [0, 0], [1, 1], **to),
}


@pytest.fixture
def svg_backend():
    before = matplotlib.get_backend()
    plt.switch_backend("svg")
    yield
    plt.close("all")
    plt.switch_backend(before)


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_draws_on_given_or_current_axes_and_changes_no_setting(call, svg_backend):
    settings = dict(matplotlib.rcParams)
    ax = new_axes()
    assert call(ax=ax) is ax
    assert ax.has_data()
    assert not plt.get_fignums()
    assert call() is plt.gca()
    assert plt.gca().has_data()
    assert dict(matplotlib.rcParams) == settings


def test_labels_are_given_but_the_users_own_stay():
    ax = new_axes()
    ax.set_xlabel("Exam")
    ex2.plotData(X, Y, ax=ax)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Exam", "x₂")


def test_classes_differ_in_marker():
    positive, negative = ex2.plotData(X, Y, ax=new_axes()).lines
    np.testing.assert_array_equal(positive.get_xydata(), X[Y == 1])
    np.testing.assert_array_equal(negative.get_xydata(), X[Y == 0])
    assert positive.get_marker() != negative.get_marker()


@pytest.mark.parametrize("theta", [(0.1, 1, 2), (0.3, 1, 0), (0.3, 0, 1)])
def test_linear_boundary_is_where_the_score_is_zero_even_if_upright(theta):
    (points,) = contours(ex2.plotDecisionBoundary(theta, ONES_X, Y, ax=new_axes()))
    assert len(points) > 50
    np.testing.assert_allclose(theta[0] + points @ theta[1:], 0, atol=1e-12)


def test_curved_boundary_is_not_transposed():
    theta = np.zeros(28)
    theta[[0, 3, 5]] = -1, 1, 4  # x1² + 4 x2² = 1
    ax = ex2.plotDecisionBoundary(theta, ex2.mapFeature(*X.T), Y, ax=new_axes())
    np.testing.assert_allclose(np.abs(contours(ax)[0]).max(axis=0), [1, 0.5], atol=1e-3)


def test_boundary_outside_the_data_leaves_just_the_examples():
    ax = ex2.plotDecisionBoundary([5, 0, 0], ONES_X, Y, ax=new_axes())
    assert sum(map(len, contours(ax))) == 0


@pytest.mark.parametrize("helper", [ex6.visualizeBoundaryLinear, ex6.visualizeBoundary])
def test_svm_boundary_lies_midway_between_the_classes(helper):
    model = ex6.svmTrain(X + np.array([3, 0]), Y, 100, ex6.linearKernel)
    (points,) = contours(helper(X + np.array([3, 0]), Y, model, ax=new_axes()))
    np.testing.assert_allclose(points[:, 0], 3, atol=0.01)


def test_fit_is_the_polynomial_of_normalised_powers():
    x, y = ex5.plotFit(0, 10, [1, 2], [2, 4], [1, 2, 3], 2, ax=new_axes()).lines[0].get_data()
    np.testing.assert_allclose(y, 1 + 2 * (x - 1) / 2 + 3 * (x**2 - 2) / 4)
    assert x[0] < 0 < 10 < x[-1]


@given(m=st.integers(1, 12), height=st.integers(1, 4), width=st.integers(1, 4))
def test_each_tile_is_its_row_by_columns_and_scaled(m, height, width):
    rows = np.random.default_rng(m).normal(size=(m, height * width))
    sheet = ex3.displayData(rows, width, ax=new_axes()).images[0].get_array()
    for i, row in enumerate(rows):
        down, across = divmod(i, sheet.shape[1] // (width + 1))
        tile = sheet[1 + down * (height + 1) :, 1 + across * (width + 1) :][:height, :width]
        np.testing.assert_allclose(tile, row.reshape(height, width, order="F") / abs(row).max())


def test_a_blank_vector_is_one_grey_tile():
    sheet = ex3.displayData(np.zeros(9), ax=new_axes()).images[0].get_array()
    np.testing.assert_array_equal(sheet, np.pad(np.zeros((3, 3)), 1, constant_values=-1))


def test_progress_keeps_the_paths_and_draws_each_point_once():
    ax = new_axes()
    for i in (1, 2, 3):
        ex7.plotProgresskMeans(X, X[:2] * (i + 1), X[:2] * i, Y + 1, 2, i, ax=ax)
    assert sorted(len(line.get_xdata()) for line in ax.lines) == [2] * 6 + [3] * 2
    assert ax.get_title() == "Iteration 3"


@pytest.mark.parametrize("sigma2", [[0.04, 0.09], [[0.04, 0.03], [0.03, 0.09]]])
def test_gaussian_contours_lie_at_whole_deviations(sigma2):
    precision = np.linalg.inv(sigma2 if np.ndim(sigma2) == 2 else np.diag(sigma2))
    rings = contours(ex8.visualizeFit(X, [0, 0], sigma2, ax=new_axes()))
    for points, deviations in zip(rings[:2], (1, 3), strict=True):
        distance = np.sqrt(np.sum(points @ precision * points, axis=1))
        np.testing.assert_allclose(distance, deviations, atol=0.01)


@pytest.mark.parametrize(
    ("helper", "arguments", "named"),
    [
        (ex1.plotData, ([1, 2], [1]), "y"),
        (ex1.plotData, ([1, np.nan], [1, 2]), "x"),
        (ex2.plotData, (ONES_X, Y), "X"),
        (ex2.plotData, (X, Y + 1), "y"),
        (ex2.plotDecisionBoundary, ([1, 2], X, Y), "X"),
        (ex2.plotDecisionBoundary, ([1, 2], ONES_X, Y), "theta"),
        (ex3.displayData, (np.ones((2, 401)),), "example_width"),
        (ex5.plotFit, (1, 0, [0], [1], [1, 2], 1), "max_x"),
        (ex5.plotFit, (0, 1, [0], [1], [1], 1), "theta"),
        (ex6.visualizeBoundary, (X, Y, None), "model"),
        (ex7.plotDataPoints, (X, Y, 2), "idx"),
        (ex7.plotProgresskMeans, (X, X[:2], X[:3], Y + 1, 2, 1), "previous"),
        (ex7.drawLine, ([0, 0], [1, 2, 3]), "p2"),
        (ex8.visualizeFit, (X, [0, 0, 0], [1, 1]), "mu"),
    ],
)
def test_bad_input_is_named_and_nothing_is_drawn(helper, arguments, named):
    ax = new_axes()
    with pytest.raises(InputError, match=f"^{named}: expected"):
        helper(*arguments, ax=ax)
    assert not ax.has_data()
