"""Cases for the SVM and the spam features."""

from typing import Any

import numpy as np

from ngml.algorithms.kernels import Pairwise, gaussianKernel, linearKernel
from ngml.algorithms.svm import svmPredict, svmTrain
from ngml.course.case import Args, Case, Twin
from ngml.course.cases.common import data, matrix
from ngml.course.draw import Draw
from ngml.datasets import processEmail
from ngml.installation import bundled
from ngml.parity import Handle, Rule

_SAMPLES = ("emailSample1", "emailSample2", "spamSample1", "spamSample2")
_WORDS = (  # noqa: SIM905
    "Click HERE removing offers guaranteed the and dying days money possibly analogy businesses "
    "universities hoping news relational 1,000 3rd $$45.99 http://a.example/x?y=1 https://b "
    "me@c.example @home <b> </p> <> e-mail don't under_score (free) 50% a\tb \r\n Café zzyzx"
).split(" ")
_ENDINGS = ("", "s", "ies", "ed", "ing", "y", "ly", "ational", "ization", "fulness", "bli", "logi")

_LINEAR = Twin(linearKernel, Handle("@linearKernel"))
# tol and max_passes. With its defaults, simplified SMO can stop several per cent short.
_THOROUGH = 1e-6, 200
_SQUARE = matrix("0 0; 1 1; 0 1; 1 0"), [0, 0, 1, 1]


def _gaussian(sigma: float) -> Twin:
    handle = Handle("@(x1, x2) gaussianKernel(x1, x2, sigma)", sigma=sigma)
    return Twin(lambda x1, x2: gaussianKernel(x1, x2, sigma), handle)


_DOUBLED = Twin(
    lambda x1, x2: 2 * gaussianKernel(x1, x2, 1),
    Handle("@(x1, x2) 2 * gaussianKernel(x1, x2, 1)"),
)


def _problem(d: Draw, m: int) -> Args:
    """Two classes that overlap a little."""
    y = d.classes(m)
    return d.examples(m) + 2.0 * y[:, None] / np.sqrt(d.n).round(3), y


def _training(d: Draw) -> Args:
    return *_problem(d, min(d.m + 3, 25)), d.between(0.3, 3), _LINEAR if d.k % 2 else _gaussian(1.5)


def _dual(args: Args, outputs: Args) -> Args:
    """Return a model's dual objective."""
    model: Any = outputs[0]
    beta = np.ravel(model["alphas"]) * np.ravel(model["y"])
    vectors = np.reshape(model["X"], (beta.size, -1))
    return (np.abs(beta).sum() - beta @ Pairwise(args[3]).matrix(vectors, vectors) @ beta / 2,)


def _course_training(name: str, kernel: Twin) -> Args:
    """Sixty examples at most: simplified SMO takes long to converge so far."""
    return data(name).X[:60], data(name).y[:60], 1, kernel, *_THOROUGH


def _trained(X: Any, y: Any, C: float, kernel: Twin) -> Twin:
    """Return one model in both languages."""
    model = svmTrain(X, y, C, kernel.python)
    fields = {name: model[name] for name in ("X", "y", "alphas", "b", "w")}
    return Twin(model, fields | {"kernelFunction": kernel.octave})


def _predictions() -> list[Args]:
    line, curve = data("ex6data1"), data("ex6data2")
    return [
        (_trained(line.X, line.y, 1, _LINEAR), line.X),
        *((_trained(curve.X, curve.y, 1, _gaussian(s)), curve.X + 0.003) for s in (0.01, 0.1, 1)),
        (_trained(*_SQUARE, 10, _DOUBLED), curve.X[::40]),
        (_trained(line.X, line.y, 1, _LINEAR), line.X[0]),  # one example, as a vector
    ]


def validation_error(args: Args, outputs: Args) -> Args:
    """Return the share of the validation set that the SVM with the chosen C and σ gets wrong."""
    (X, y, Xval, yval), (C, sigma) = args, outputs
    model = svmTrain(X, y, C, _gaussian(sigma).python)
    return (np.mean(svmPredict(model, Xval) != yval),)


def _grid_search() -> Args:
    """A quarter of the training set: on the whole, the reference takes most of a minute."""
    split = data("ex6data3")
    return split.X[::4], split.y[::4], split.Xval, split.yval


def _word(d: Draw) -> str:
    return "".join(d.rng.choice(list("aeiouybcdlmnrstz"), d.k + 1)) + d.rng.choice(_ENDINGS)


CASES = (
    Case(
        6,
        "linearKernel",
        lambda d: (d.normal(d.n), d.normal(d.n)),
        lambda: [tuple(data("ex6data1").X[:2])],
        edges=[([0, 0], [1, 2])],
    ),
    Case(
        6,
        "gaussianKernel",
        lambda d: (d.normal(d.n), d.normal(d.n), d.between(1.2, 3)),
        lambda: [([1, 2, 1], [0, 4, -1], 2), (*data("ex6data2").X[:2], 0.1)],
        edges=[([1, 2], [1, 2], 0.01), ([0], [0.02], 0.01), ([0], [100], 0.01)],
    ),
    Case(
        6,
        "svmTrain",
        lambda d: (*_training(d), *_THOROUGH),
        lambda: [
            _course_training("ex6data1", _LINEAR),
            _course_training("ex6data3", _gaussian(0.1)),
        ],
        edges=[
            (*_SQUARE, 10, _DOUBLED, *_THOROUGH),
            (_SQUARE[0] / 100, _SQUARE[1], 10, _gaussian(0.01), *_THOROUGH),
            (matrix("0; 1; 3"), [-1, -1, 1], 0.01, _LINEAR, *_THOROUGH),
        ],
        rule=Rule(rtol=1e-6, reason="the two choose different pairs: their duals are compared"),
        view=_dual,
    ),
    Case(
        6,
        "svmPredict",
        lambda d: (_trained(*_training(d)), d.examples() + 0.5),
        _predictions,
    ),
    Case(
        6,
        "dataset3Params",
        course=lambda: [_grid_search()],
        edges=[(matrix("0; 1; 10; 11"), [0, 0, 1, 1], matrix("0.5; 2; 9; 12"), [0, 0, 1, 1])],
        outputs=2,
        rule=Rule(
            rtol=0,
            atol=0.01,
            reason="simplified SMO may pick another pair: their validation errors are compared",
        ),
        view=validation_error,
    ),
    Case(6, "getVocabList", course=lambda: [()]),
    Case(6, "readFile", edges=[(str(bundled("octave_reference") / "README.md"),)]),
    Case(
        6,
        "porterStemmer",
        lambda d: (_word(d),),
        lambda: [(word,) for word in data("emailSample2").text.lower().split() if word.isalpha()],
        edges=[(word,) for word in ("", "is", "dying", "days", "money", "possibly", "analogy")],
    ),
    Case(
        6,
        "processEmail",
        lambda d: (" ".join(d.rng.choice(_WORDS, 3 * d.m + 6)),),
        lambda: [(data(name).text,) for name in _SAMPLES],
        edges=[("",), ("aa ab zip",), ("the\tand",), (" ".join(_WORDS),), ("@@a a@ @a@b <<the>>",)],
    ),
    Case(
        6,
        "emailFeatures",
        lambda d: (d.rng.integers(1, 1900, d.m).repeat(2)[: 3 * d.m // 2],),
        lambda: [(processEmail(data(_SAMPLES[0]).text, vocab=data("vocab").words),)],
        edges=[(np.empty(0),), ([1, 1899, 1],)],
    ),
)
