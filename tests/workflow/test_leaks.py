"""A column that gives the target away is named, and an honest one is not."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets

import ngml
from ngml.report.blocks import Notice
from ngml.system.shell import quote


def leaks(kind, frame, y):
    summary = ngml.fit(kind, frame, y, degree=1, lambda_=1).summary
    return [b.text for b in summary if isinstance(b, Notice) and "the target away" in b.text]


def table(m=300, seed=0):
    """Two honest columns, and a positive number that they explain in part."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"size": rng.normal(size=m), "town": rng.choice(["x", "y", "z"], m)})
    return frame, np.exp(frame["size"].to_numpy() + rng.normal(size=m)), rng


@pytest.mark.parametrize(
    "leak",
    [
        lambda y: y,
        lambda y: (1000 - 1.19 * y).round(2),
        np.log,
        lambda y: np.where(np.arange(y.size) % 10, y, np.nan),
        lambda y: np.where(np.arange(y.size) == y.argmax(), 0, y),
        lambda y: y.argsort().argsort() / 7,
        lambda y: np.array(["cheap", "fair", "dear"])[np.digitize(y, [0.5, 2])],
    ],
    ids=["copy", "rescaled", "logarithm", "with gaps", "with a slip", "rank", "bands"],
)
def test_a_number_is_given_away(leak):
    frame, y, _ = table()
    [text] = leaks("linear", frame.assign(**{"my leak": leak(y)}), y)
    assert text.startswith("'my leak' gives the target away")
    assert text.endswith(f"--ignore {quote('my leak')}")


@pytest.mark.parametrize(
    "leak",
    [
        lambda k, y: np.array(["no", "maybe", "yes"])[k],
        lambda k, y: np.array([7, 2, 5])[k],
        lambda k, y: y,
        lambda k, y: np.where(np.arange(k.size) % 5, np.array(["a", "b", "c"])[k], ""),
        lambda k, y: np.where(np.arange(k.size) == 5, 2 - k, k) * 10,
    ],
    ids=["words", "codes", "the number that was cut", "with gaps", "with a slip"],
)
def test_a_class_is_given_away(leak):
    frame, y, _ = table()
    k = np.digitize(y, [0.5, 2])
    [text] = leaks("logistic", frame.assign(leak=leak(k, y)), k)
    assert text.startswith("'leak' gives")


def test_a_cell_that_only_one_class_fills():
    frame, y, rng = table()
    refund = np.where(y > 2, rng.uniform(5, 50, y.size), np.nan)
    [text] = leaks("logistic", frame.assign(refund=refund), y > 2)
    assert text.startswith("'refund' gives")


@pytest.mark.parametrize(
    ("formula", "words"),
    [(np.add, "weighted sum"), (np.subtract, "weighted sum"), (np.multiply, "product")],
)
def test_the_parts_of_a_total(formula, words):
    frame, a, rng = table()
    b = rng.integers(1, 9, a.size)
    [text] = leaks("linear", frame.assign(a=a, b=b), formula(a, b))
    assert text.startswith("'a', 'b' give the target away")
    assert words in text


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "diabetes"])
def test_honest_public_tables(name):
    frame, y = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
    assert leaks("linear" if name == "diabetes" else "logistic", frame, y) == []


def test_a_strong_cause_is_no_leak():
    frame, _, rng = table()
    noise = rng.normal(size=len(frame))
    assert leaks("linear", frame, 10 * frame["size"] + noise) == []
    assert leaks("linear", frame, 500 * (frame["town"] == "x") + noise) == []


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(10, 80), st.integers(1, 60), st.integers(1, 3), st.booleans())
def test_noise_is_no_leak_however_short_wide_or_repeated(m, n, copies, classes):
    rng = np.random.default_rng(m * n)
    X, y = rng.normal(size=(m, n)).round(1), rng.permutation(m) % 2 if classes else rng.random(m)
    kind = "logistic" if classes else "linear"
    assert leaks(kind, np.tile(X, (copies, 1)), np.tile(y, copies)) == []
