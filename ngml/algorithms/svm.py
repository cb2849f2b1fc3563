"""Support vector machines (ex6)."""

from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import (
    Array,
    Indices,
    Matrix,
    as_array,
    as_count,
    as_data,
    as_matrix,
    as_positive,
    as_split,
    is_sparse,
    mismatch,
    refuse,
)
from ngml.algorithms.gram import CachedGram, LinearGram
from ngml.algorithms.kernels import Kernel, KernelFunction, Linear, as_kernel, gaussianKernel
from ngml.algorithms.smo import solve_dual
from ngml.system.threads import slices

GRID = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)
_PAIRS_AT_ONCE = 1 << 21  # bounds the memory of a prediction


@dataclass(eq=False)
class SvmModel:
    """A trained SVM. Its fields can also be read by name, as in `model["w"]`."""

    X: Matrix
    """The support vectors, (s, n)."""
    y: Array
    """Their labels, ±1, (s,)."""
    alphas: Array
    """Their multipliers, each in (0, C], (s,)."""
    b: float
    w: Array
    """Σ αᵢyᵢxᵢ, (n,): the normal of the boundary, if the kernel is linear."""
    kernelFunction: KernelFunction
    kernel: Kernel
    """`kernelFunction` as it was in training: a lambda's sigma may have been rebound since."""

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]


def svmTrain(
    X: Matrix,
    Y: ArrayLike,
    C: float,
    kernelFunction: KernelFunction,
    tol: float = 1e-3,
    max_passes: int = 5,
) -> SvmModel:
    """Train a soft-margin SVM by sequential minimal optimisation, and return the model (ex6).

    It maximises Σαᵢ − ½ ΣΣ αᵢαⱼyᵢyⱼ k(xᵢ, xⱼ), with 0 ≤ αᵢ ≤ C and Σαᵢyᵢ = 0, until the optimality
    conditions hold within `tol`, or `max_passes` sweeps in a row have made no progress.

    X is (m, n), without ones, and may be SciPy sparse; Y is (m,), of 0 and 1 or of −1 and 1.
    `kernelFunction` is any function of two vectors. `linearKernel` and
    `lambda x1, x2: gaussianKernel(x1, x2, sigma)` are recognised, and computed for whole matrices.
    """
    X, Y = as_data(X, Y, sparse=True, target="Y")
    y, kernel = as_signs("Y", Y), as_kernel(kernelFunction)
    if abs(y.sum()) == y.size:
        raise mismatch("Y", "examples of both classes", f"only one class, {Y[0]:g}")
    limits = as_positive("C", C), as_positive("tol", tol), as_count("max_passes", max_passes)

    gram = LinearGram(X) if isinstance(kernel, Linear) else CachedGram(X, kernel)
    beta, b = solve_dual(gram, y, *limits)
    support = np.flatnonzero(beta)
    beta, vectors = beta[support], X[support]
    if isinstance(gram, LinearGram):
        w = beta @ gram.X[support]
        b -= float(w @ gram.origin)
    else:
        w = beta @ vectors
    return SvmModel(vectors, y[support], np.abs(beta), b, w, kernelFunction, kernel)


def as_signs(name: str, labels: Array) -> Array:
    """Return labels of 0 and 1, or of −1 and 1, as −1 and 1."""
    wrong = (labels != 1) & (labels != (-1 if labels.min() == -1 else 0))
    if wrong.any():
        raise refuse(name, "labels 0 and 1, or -1 and 1", labels, wrong)
    return np.where(labels == 1, 1.0, -1.0)


def svmPredict(model: SvmModel, X: Matrix) -> Indices:
    """Return pred (m,): 1 where Σ αᵢyᵢ k(xᵢ, x) + b ≥ 0, else 0 (ex6).

    X is (m, n), or one example's n features; the model's n decides which.
    """
    return (decision_values(model, X) >= 0).astype(np.int64)


def decision_values(model: SvmModel, X: Matrix) -> Array:
    """Return Σ αᵢyᵢ k(xᵢ, x) + b for each example x: 0 on the boundary, ±1 on the margins."""
    if not isinstance(model, SvmModel):
        raise mismatch("model", "what svmTrain returns", type(model).__name__)
    n = model.w.size
    if not is_sparse(X) and (X := as_array("X", X)).shape == (n, 1):
        X = X.T  # one example, as a column
    X = as_matrix("X", X, columns=n, why="the features that the model was trained on", sparse=True)
    if isinstance(model.kernel, Linear):
        return X @ model.w + model.b
    return kernel_sums(model.kernel, model.X, model.alphas * model.y, X) + model.b


def kernel_sums(kernel: Kernel, vectors: Matrix, beta: Array, X: Matrix) -> Array:
    """Return Σ βᵢ k(vectorᵢ, x) for each row x of X, and each column of `beta`."""
    parts = slices(X.shape[0], _PAIRS_AT_ONCE // max(vectors.shape) + 1)
    return np.concatenate([kernel.matrix(vectors, X[rows]).T @ beta for rows in parts])


def dataset3Params(X: Matrix, y: ArrayLike, Xval: Matrix, yval: ArrayLike) -> tuple[float, float]:
    """Return the C and sigma whose Gaussian SVM errs least on the validation set (ex6).

    Both run over 0.01, 0.03, 0.1, 0.3, 1, 3, 10 and 30, C in the outer loop, and the first best
    pair wins. X is (m, n) and Xval (k, n); y is (m,) and yval (k,), of 0 and 1.
    """
    X, y, Xval, yval = as_split(X, y, Xval, yval)
    y, positive = as_signs("y", y), as_signs("yval", yval) > 0

    def errors(pair: tuple[float, ...]) -> int:
        C, sigma = pair
        model = svmTrain(X, y, C, partial(gaussianKernel, sigma=sigma))
        return int(np.count_nonzero(svmPredict(model, Xval) != positive))

    C, sigma = min(product(GRID, GRID), key=errors)
    return C, sigma
