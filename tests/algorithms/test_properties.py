"""What must hold for any input."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse, special, stats

from ngml import ex1, ex2, ex3, ex4, ex5, ex6, ex7, ex8
from ngml.algorithms.text import _REPLACEMENTS, word_indices
from ngml.course.draw import Draw

draws = st.builds(
    Draw, st.integers(0, 999), st.integers(2, 30), st.integers(1, 6), st.integers(1, 4)
)


@given(arrays(float, (3, 2), elements=st.floats(allow_nan=False)))
def test_sigmoid_is_scipys(z):
    for form in (z, z.T):
        np.testing.assert_allclose(ex2.sigmoid(form), special.expit(form), rtol=1e-15, atol=1e-300)


@given(draws, st.integers(-12, 12))
def test_the_normal_equation_does_not_depend_on_units(d, power):
    X, y = d.design(d.m + d.n + 2), d.targets(d.m + d.n + 2)
    units = np.r_[np.ones(d.n), 10.0**power]
    expected = np.linalg.lstsq(X, y)[0]
    assert ex1.normalEqn(X * units, y) * units == pytest.approx(expected, rel=1e-9, abs=1e-11)


@given(draws)
def test_of_many_solutions_the_normal_equation_gives_the_shortest(d):
    X, y = d.design(), d.targets()
    X = np.c_[X, 2 * X[:, -1], 0 * y]
    assert ex1.normalEqn(X, y) == pytest.approx(np.linalg.pinv(X, 1e-12) @ y, rel=1e-8, abs=1e-10)


@given(draws, st.sampled_from([2, 40]), st.sampled_from([0, 1e8, 1e14]))
def test_the_closest_centroid_is_exact_anywhere(d, n, offset):
    X, centroids = (d.rng.integers(0, 3, (rows, n)) + offset for rows in (1500, d.m))  # many ties
    expected = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1) + 1
    assert np.array_equal(ex7.findClosestCentroids(X, centroids), expected)


@given(draws)
def test_all_components_recover_the_data(d):
    X = d.examples()
    U, S = ex7.pca(X)
    assert pytest.approx(X.T @ X / d.m, abs=1e-12) == U @ S @ U.T
    assert ex7.recoverData(ex7.projectData(X, U, d.n), U, d.n) == pytest.approx(X, abs=1e-12)


@given(draws)
def test_the_density_is_scipys(d):
    A, X, mu = d.normal(d.n, d.n), d.examples(), d.normal(d.n)
    Sigma2 = A @ A.T + np.eye(d.n)
    expected = stats.multivariate_normal(mu, Sigma2).pdf(X)
    np.testing.assert_allclose(ex8.multivariateGaussian(X, mu, Sigma2), expected, rtol=1e-11)


@given(draws, st.sampled_from([sparse.csr_array, sparse.csc_matrix, sparse.coo_array]))
def test_sparse_input_gives_what_dense_input_does(d, form):
    X, y, theta = d.design() * (d.rng.random((d.m, d.n + 1)) < 0.6), d.classes(), d.theta()
    R, params = X != 0, d.normal((d.m + d.n + 1) * d.k)
    weights = d.normal(2 * (d.n + 2) + 6)
    for compute in (
        lambda as_: ex1.gradientDescent(as_(X), y, theta, 0.01, 3),
        lambda as_: [ex1.normalEqn(as_(X), y), ex2.predict(theta, as_(X))],
        lambda as_: ex2.costFunctionReg(theta, as_(X), y, 1),
        lambda as_: [ex3.oneVsAll(as_(X), y + 1, 2, 1)],
        lambda as_: ex4.nnCostFunction(weights, d.n + 1, 2, 2, as_(X), y + 1, 1),
        lambda as_: ex5.linearRegCostFunction(as_(X), y, theta, 1),
        lambda as_: ex8.cofiCostFunc(params, as_(X), as_(R), d.n + 1, d.m, d.k, 1),
        lambda as_: [sparse.csr_array(ex8.normalizeRatings(as_(X), as_(R))[0]).toarray()],
    ):
        for got, due in zip(compute(form), compute(np.asarray), strict=True):
            assert got == pytest.approx(due, abs=1e-6)


@given(st.text("a@ \t", max_size=12))
def test_the_address_pattern_is_the_plain_one_without_its_backtracking(text):
    pattern, replacement = _REPLACEMENTS[3]
    assert pattern.sub(replacement, text) == re.sub(r"\S+@\S+", "emailaddr", text)


def test_words():
    words = ["dying", "days", "money", "is", "possibly"]
    assert [ex6.porterStemmer(word) for word in words] == ["dy", "dai", "monei", "is", "possibl"]
    vocab = ["aa", "the", "and", "zip"]
    assert list(word_indices("aa the zip, aa", vocab)) == [1, 2, 4, 1]
    assert list(word_indices("the\tand", vocab)) == []
