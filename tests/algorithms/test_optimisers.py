import numpy as np
import pytest
from scipy.optimize import minimize, rosen, rosen_der

from ngml.course.cases.common import design
from ngml.course.draw import Draw
from ngml.ex2 import costFunction, fminunc, optimset, sigmoid
from ngml.ex3 import fmincg, lrCostFunction, oneVsAll
from tests.shared import needs_course_data

START = [-1.2, 1.0, 0.5]


def valley(x):
    return rosen(x), rosen_der(x)


def test_as_a_scipy_method_it_takes_the_same_path():
    X, fX, i = fmincg(valley, START, {"MaxIter": 15})
    seen = []
    for fun, jac in ((valley, True), (rosen, rosen_der)):
        options = {"maxiter": 15}
        result = minimize(fun, START, jac=jac, method=fmincg, options=options, callback=seen.append)
        assert (list(result.x), result.fun, result.nit) == (list(X), fX[-1], i)
        assert not result.success
    assert [rosen(x) for x in seen] == [*fX, *fX]


def test_as_a_scipy_method_it_converges_without_a_gradient_and_passes_args():
    result = minimize(lambda x, c: ((x - c) ** 2).sum(), [0, 0], ([1, 2],), method=fmincg, tol=1e-6)
    assert result.success
    assert result.x == pytest.approx([1, 2])


def test_a_scipy_callback_can_stop_it():
    def callback(intermediate_result):
        if intermediate_result.fun < 1:
            raise StopIteration

    result = minimize(valley, START, jac=True, method=fmincg, callback=callback)
    assert result.status == 99
    assert result.history[-2] >= 1 > result.fun


def test_bounds_are_refused_not_ignored():
    with pytest.raises(ValueError, match="unconstrained"):
        minimize(valley, START, jac=True, method=fmincg, bounds=[(0, 1)] * 3)


def test_a_nan_cost_is_never_accepted():
    def fenced(x):
        return (np.nan, [np.nan]) if x[0] > 0.3 else ((x[0] - 0.25) ** 2, 2 * (x - 0.25))

    X, fX, _ = fmincg(fenced, [-9.0])
    assert np.isfinite(fX).all()
    assert pytest.approx([0.25]) == X


def test_an_objective_may_reuse_its_gradient_and_spoil_its_argument():
    buffer = np.empty(3)

    def careless(x):
        J, buffer[:] = valley(x)
        x[:] = 0
        return J, buffer

    assert list(fmincg(careless, START)[1]) == list(fmincg(valley, START)[1])


def test_one_vs_all_is_fmincg_for_each_label():
    d = Draw(0, 40, 3, 3)
    X, y = d.design(), d.labels()
    alone = [fmincg(lrCostFunction, [0] * 4, {"MaxIter": 50}, X, y == c, 1)[0] for c in (1, 2, 3)]
    assert oneVsAll(X[:, 1:], y, 3, 1) == pytest.approx(np.array(alone), abs=1e-7)


def test_separable_data_end_with_finite_weights():
    assert np.isfinite(oneVsAll([[0], [1], [9]], [1, 1, 2], 3, 0)).all()


@pytest.mark.parametrize("gradient", ["on", "off"])
@pytest.mark.parametrize("naive", [False, True])
def test_fminunc_reaches_the_optimum_even_through_log_of_zero(gradient, naive):
    needs_course_data("ex2data1")
    X, y = design("ex2data1")

    def cost(theta):
        h = sigmoid(X @ theta)
        J, grad = costFunction(theta, X, y)
        return -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h)) if naive else J, grad

    theta, J, info = fminunc(cost, np.zeros(3), optimset("GradObj", gradient, "MaxIter", 400))
    assert pytest.approx(0.2034977, abs=5e-8) == J
    assert theta == pytest.approx([-25.16133, 0.20623, 0.20147], abs=1e-4)
    assert info > 0


@pytest.mark.parametrize("size", [3, 300])
def test_fminunc_says_when_it_ran_out_of_iterations(size):
    start = np.full(size, 1.1)
    assert fminunc(valley, start, optimset(GradObj="on", maxiter=2))[2] == 0
    x, _, info = fminunc(valley, start, optimset(GradObj="on"))
    assert info > 0
    assert x == pytest.approx(np.ones(size))
