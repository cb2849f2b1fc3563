"""Octave's own library against NumPy and SciPy, written as a user of the plugin would."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, linalg, signal, sparse

from ngml.parity import Handle, ParityError, Twin

pytestmark = pytest.mark.usefixtures("session")
RNG = np.random.default_rng(0)
X, Y, A = np.linspace(0, 3, 12), RNG.normal(size=12), RNG.normal(size=(6, 4))


def test_polyfit(parity):
    parity().check_many(np.polyfit, [(X, Y, degree) for degree in range(5)])


def test_interp1(parity):
    def interp1(x, y, at):
        return np.interp(at, x, y, left=np.nan, right=np.nan)

    parity().check(interp1, X, Y, np.linspace(-1, 4, 30))


def test_cov(parity):
    parity().check(lambda a: np.cov(a, rowvar=False), A, name="cov")


@given(st.lists(st.integers(-99, 99), min_size=1))
def test_filter(parity, x):
    parity().check(signal.lfilter, [1, 0.5], [1, -0.25], x, name="filter")


def test_svd(parity):
    def svd(a, economy):
        u, s, vt = np.linalg.svd(a, full_matrices=not economy)
        return u, np.diag(s), vt.T

    parity().check(svd, A, Twin(True, "econ"), up_to_sign=(True, False, True))


def test_unique(parity):
    def unique(x):
        values, first = np.unique(x, return_index=True)
        return values, first + 1

    parity().check(unique, [3, 1, 3, 2, 1], name=Handle("@(x) unique(x, 'first')"))
    parity().check(np.unique, ["é", "b", "é", "a"])


def test_complex_and_sparse_values(parity):
    parity().check(np.fft.fft, Y)
    parity().check(np.roots, [1, 2, 3, 4], up_to_order=True)
    parity().check(linalg.expm, A[:4])
    parity().check(sparse.kron, sparse.eye_array(3), sparse.csr_array(A))


def test_a_function_as_an_argument(parity):
    bell = Twin(lambda x: np.exp(-(x**2)), Handle("@(x) exp(-x.^2)"))
    parity().check(integrate.quad, bell, 0, 2, nout=1)


@pytest.mark.parametrize(
    ("function", "args", "message"),
    [
        (np.var, ([1, 2, 3, 6],), "expected 4.66"),  # m, not m − 1
        (np.round, (2.5,), "expected 3.0, got 2.0"),  # halves go to the even neighbour
        (np.cov, (A,), r"expected shape \(4, 4\); got shape \(6, 6\)"),  # variables in rows
    ],
)
def test_real_disagreements(parity, function, args, message):
    with pytest.raises(ParityError, match=message):
        parity().check(function, *args)
