"""Support vector machines (ex6), trained by sequential minimal optimisation (SMO).

With βᵢ = αᵢyᵢ, the dual is: maximise y·β − ½ βᵀKβ, with Σβ = 0 and each βᵢ between 0 and C·yᵢ.
Its gradient is g = y − Kβ. A step raises one βᵢ and lowers one βⱼ by the same amount, and gains
as long as gᵢ > gⱼ. So β is optimal when the *gap*, from the lowest g that may fall up to the
highest g that may rise, is closed; the bias b lies where the two meet.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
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
    as_vector,
    is_sparse,
    mismatch,
    refuse,
)
from ngml.algorithms.gram import kernel_matrix
from ngml.algorithms.kernels import Gaussian, Kernel, KernelFunction, Linear, Pairwise
from ngml.algorithms.recognition import confirm, for_new_examples, recognise
from ngml.compiled import CAN_COMPILE
from ngml.system.threads import slices

GRID = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)
LARGE = 100  # examples: from here on, the compiled steps are worth loading
WORKING_SET = 256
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
    """What `kernelFunction` was recognised as. A Gaussian keeps its sigma, as a lambda may not."""
    rows: Indices
    """Where the support vectors stood in the training set, from 0."""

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
    `kernelFunction` is any function of two vectors. One that has the values of the linear or of a
    Gaussian kernel, however it is written, is computed for whole matrices at once.
    """
    X, Y = as_data(X, Y, sparse=True, target="Y")
    y, kernel = as_signs("Y", Y), recognise(kernelFunction, X)
    if abs(y.sum()) == y.size:
        raise mismatch("Y", "examples of both classes", f"only one class, {Y[0]:g}")
    C, tol = as_positive("C", C), as_positive("tol", tol)
    max_passes = as_count("max_passes", max_passes)

    take_steps = smo
    if CAN_COMPILE and y.size >= LARGE:
        from ngml.compiled.smo import take_steps  # the same steps, compiled

    K = kernel_matrix(X, kernel)
    low, high = np.minimum(C * y, 0.0), np.maximum(C * y, 0.0)  # the box of β = α·y
    beta, g = np.zeros(y.size), y.copy()  # g = y − Kβ is the dual's gradient
    W = np.empty(0, np.int64)
    best, passes = -np.inf, 0
    while True:
        rising, falling = np.where(beta < high, g, -np.inf), np.where(beta > low, g, np.inf)
        gap, dual = rising.max() - falling.min(), (beta * (y + g)).sum() / 2
        best, passes = (dual, 0) if dual > best else (best, passes + 1)
        if not gap > tol / 2 or passes >= max_passes:
            break

        # SMO on the worst offenders W, but not far beyond where the others stand.
        W = working_set(rising, falling, W)
        goal = tol / 2 if W.size == y.size else max(tol / 2, gap / 10)
        moved = beta[W]
        problem = K.block(W), moved, g[W], low[W], high[W]
        if not take_steps(*problem, goal, 40 * W.size):
            _leap(*problem)
        change, beta[W] = moved - beta[W], moved
        g -= K.combine(W[change != 0], change[change != 0])

    # A free multiplier, which may both rise and fall, has its example on the margin.
    # Without one, b is the middle of its range.
    free, rows = rising == falling, np.flatnonzero(beta)
    b = float(g[free].mean() if free.any() else (rising.max() + falling.min()) / 2)
    w, b = K.plane(rows, beta[rows], b)
    model = SvmModel(X[rows], y[rows], np.abs(beta[rows]), b, w, kernelFunction, kernel, rows)
    if confirm(kernelFunction, kernel, model.X, X):
        return model
    model = svmTrain(X, Y, C, Pairwise(kernelFunction), tol, max_passes)  # it only resembled ours
    return replace(model, kernelFunction=kernelFunction)


def smo(K: Array, beta: Array, g: Array, low: Array, high: Array, goal: float, steps: int) -> bool:
    """Improve `beta` and `g` in place, a pair at a time. Say whether the gap fell to `goal`.

    The pair is the i with the highest g that may rise, and the j with which a step gains most
    (Fan, Chen and Lin, 2005). A step of s gains s·slope − s²·curvature/2.
    """
    for _ in range(steps):
        rising = np.where(beta < high, g, -np.inf)
        i = rising.argmax()
        slope = np.maximum(rising[i] - g, 0.0) * (beta > low)
        if slope.max() <= goal:
            return True
        curvature = np.maximum(K[i, i] + K.diagonal() - 2 * K[i], 1e-100)
        j = (slope * slope / curvature).argmax()

        room_i, room_j = high[i] - beta[i], beta[j] - low[j]
        step = min(slope[j] / curvature[j], room_i, room_j)  # the best step, clipped to the box
        beta[i] = high[i] if step == room_i else beta[i] + step
        beta[j] = low[j] if step == room_j else beta[j] - step
        g -= step * (K[i] - K[j])
    return False


def working_set(rising: Array, falling: Array, last: Indices) -> Indices:
    """Return the worst offenders at each end of the gap, then the last set's free members."""
    if rising.size <= WORKING_SET:
        return np.arange(rising.size)
    size = WORKING_SET // 2 if rising.size < 8 * WORKING_SET else WORKING_SET
    kept = last[rising[last] == falling[last]][: size // 2]
    count = (size - kept.size) // 2
    chosen = np.zeros(rising.size, bool)
    chosen[rising.argpartition(-count)[-count:]] = True
    chosen[falling.argpartition(count)[:count]] = True
    chosen[kept] = False
    return np.concatenate([chosen.nonzero()[0], kept])


def _leap(K: Array, beta: Array, g: Array, low: Array, high: Array) -> None:
    """Move all free multipliers at once, by Newton's method, as far as their bounds allow.

    With unscaled features or a huge C, pairs alone zigzag down a narrow valley for millions of
    steps. This follows the valley to its end.
    """
    while (free := np.flatnonzero((beta > low) & (beta < high))).size > 1:
        curvature = K[np.ix_(free, free)]
        ridge = 1e-14 * np.abs(curvature).max() * free.size + 1e-100
        targets = np.column_stack([g[free] - g[free].mean(), np.ones(free.size)])
        uphill, level = np.linalg.solve(curvature + ridge * np.eye(free.size), targets).T
        d = uphill - level * (uphill.sum() / level.sum())
        d -= d.mean()  # Σβ must stay 0
        slope, bend = targets[:, 0].dot(d), d @ curvature @ d
        if not slope > 0:
            return
        bound = np.where(d > 0, high[free], low[free])
        room = np.divide(bound - beta[free], d, out=np.full(d.size, np.inf), where=d != 0)
        first = room.argmin()
        step = room[first] if slope >= bend * room[first] else slope / bend
        beta[free] = np.clip(beta[free] + step * d, low[free], high[free])
        g -= step * (d @ K[free])
        if step < room[first]:
            return
        beta[free[first]] = bound[first]


def as_signs(name: str, labels: Array) -> Array:
    """Return labels of 0 and 1, or of −1 and 1, as −1 and 1."""
    wrong = (labels != 1) & (labels != (-1 if labels.min() == -1 else 0))
    if wrong.any():
        raise refuse(name, "labels 0 and 1, or -1 and 1", labels, wrong)
    return np.where(labels == 1, 1.0, -1.0)


def svmPredict(model: SvmModel | Mapping[str, Any], X: Matrix) -> Indices:
    """Return pred (m,): 1 where Σ αᵢyᵢ k(xᵢ, x) + b ≥ 0, else 0 (ex6).

    X is (m, n), or one example's n features; the model's n decides which. The model may also
    be a dict with the fields of the course's struct: X, y, alphas, b and kernelFunction.
    """
    model = _from_struct(model) if isinstance(model, Mapping) else model
    return (decision_values(model, X) >= 0).astype(np.int64)


def _from_struct(fields: Mapping[str, Any]) -> SvmModel:
    if missing := {"X", "y", "alphas", "b", "kernelFunction"} - fields.keys():
        raise mismatch("model", "what svmTrain returns", f"a dict without {min(missing)}")
    X, y = as_data(fields["X"], fields["y"], sparse=True)
    alphas, function = as_vector("alphas", fields["alphas"], y.size), fields["kernelFunction"]
    b, w = as_vector("b", fields["b"], 1).item(), X.T @ (alphas * y)
    return SvmModel(X, y, alphas, b, w, function, recognise(function, X), np.arange(y.size))


def decision_values(model: SvmModel, X: Matrix) -> Array:
    """Return Σ αᵢyᵢ k(xᵢ, x) + b for each example x: 0 on the boundary, ±1 on the margins."""
    if not isinstance(model, SvmModel):
        raise mismatch("model", "what svmTrain returns", type(model).__name__)
    n = model.w.size
    if not is_sparse(X) and (X := as_array("X", X)).shape == (n, 1):
        X = X.T  # one example, as a column
    X = as_matrix("X", X, columns=n, why="the features that the model was trained on", sparse=True)

    kernel = for_new_examples(model.kernelFunction, model.kernel, model.X, X)
    if isinstance(kernel, Linear):
        return X @ model.w + model.b
    return kernel_sums(kernel, model.X, model.alphas * model.y, X) + model.b


def kernel_sums(kernel: Kernel, vectors: Matrix, beta: Array, X: Matrix) -> Array:
    """Return Σ βᵢ k(vectorᵢ, x) for each row x of X, and each column of `beta`."""
    parts = slices(X.shape[0], _PAIRS_AT_ONCE // max(vectors.shape) + 1)
    with_vectors = kernel.against(vectors)
    return np.concatenate([with_vectors(X[rows]) @ beta for rows in parts])


def dataset3Params(X: Matrix, y: ArrayLike, Xval: Matrix, yval: ArrayLike) -> tuple[float, float]:
    """Return the C and sigma whose Gaussian SVM errs least on the validation set (ex6).

    Both run over 0.01, 0.03, 0.1, 0.3, 1, 3, 10 and 30, C in the outer loop, and the first best
    pair wins. X is (m, n) and Xval (k, n); y is (m,) and yval (k,), of 0 and 1.
    """
    X, y, Xval, yval = as_split(X, y, Xval, yval)
    y, positive = as_signs("y", y), as_signs("yval", yval) > 0

    def errors(pair: tuple[float, ...]) -> int:
        C, sigma = pair
        model = svmTrain(X, y, C, Gaussian(sigma))
        return int(np.count_nonzero(svmPredict(model, Xval) != positive))

    C, sigma = min(product(GRID, GRID), key=errors)
    return C, sigma
