from importlib.util import find_spec

import numpy as np
import pytest

from ngml.datasets import DataNotFoundError, digits, load, path


def test_rebuilt_digits_equal_the_course_file(course, cache, monkeypatch):
    if find_spec("mlxtend") is None:
        pytest.skip("needs the digits extra")
    due = load("ex3data1")
    monkeypatch.setenv("NGML_DATA", "")
    monkeypatch.setattr(digits, "find_spec", find_spec)
    got = load("ex4data1")
    assert got.origin == "rebuilt"
    np.testing.assert_allclose(got.X, due.X, rtol=0, atol=1e-13)
    np.testing.assert_array_equal(got.y, due.y)
    assert [file for file in cache.rglob("*") if file.is_file()] == [path("ex3data1")]


def test_without_mlxtend_the_error_names_the_extra():
    with pytest.raises(DataNotFoundError, match=r"\[digits\]"):
        load("ex3data1")
