"""Kernels (ex6), for two vectors as in the course and for all pairs of two sets of examples."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import (
    Array,
    Matrix,
    as_dense,
    as_number,
    as_positive,
    as_vector,
    mismatch,
)
from ngml.algorithms.distances import gaussian_matrix

KernelFunction: TypeAlias = Callable[[Array, Array], Any]


def linearKernel(x1: ArrayLike, x2: ArrayLike) -> float:
    """Return the dot product x1·x2 of two vectors, both (n,) (ex6)."""
    if _are_probes(x1, x2):
        return _Answer(Linear())  # type: ignore[return-value]
    x1, x2 = _as_pair(x1, x2)
    return float(x1.dot(x2))


def gaussianKernel(x1: ArrayLike, x2: ArrayLike, sigma: float) -> float:
    """Return exp(−‖x1 − x2‖² / 2σ²) for two vectors, both (n,) (ex6)."""
    sigma = as_positive("sigma", sigma)
    if _are_probes(x1, x2):
        return _Answer(Gaussian(sigma))  # type: ignore[return-value]
    x1, x2 = _as_pair(x1, x2)
    difference = (x1 - x2) / sigma
    return math.exp(-difference.dot(difference) / 2)


def _as_pair(x1: ArrayLike, x2: ArrayLike) -> tuple[Array, Array]:
    first = as_vector("x1", x1)
    return first, as_vector("x2", x2, first.size, "as many entries as x1")


class Kernel(ABC):
    """A kernel that is computed for whole matrices of examples."""

    @abstractmethod
    def matrix(self, A: Matrix, B: Matrix) -> Array:
        """Return k(a, b) for each row a of A (down) and each row b of B (across)."""

    def __call__(self, x1: ArrayLike, x2: ArrayLike) -> float:
        x1, x2 = _as_pair(x1, x2)
        return self.matrix(x1[None], x2[None]).item()


@dataclass(frozen=True)
class Linear(Kernel):
    def matrix(self, A: Matrix, B: Matrix) -> Array:
        return as_dense(A @ B.T)


@dataclass(frozen=True)
class Gaussian(Kernel):
    sigma: float

    def matrix(self, A: Matrix, B: Matrix) -> Array:
        return gaussian_matrix(as_dense(A), as_dense(B), self.sigma)


@dataclass(frozen=True)
class Pairwise(Kernel):
    """Any function of two vectors, called for each pair."""

    function: KernelFunction

    def matrix(self, A: Matrix, B: Matrix) -> Array:
        A, B = as_dense(A).copy(), as_dense(B).copy()  # the function is not ours
        name = "kernelFunction's result"
        return np.array([[as_number(name, self.function(a, b)) for b in B] for a in A])


def as_kernel(kernelFunction: KernelFunction) -> Kernel:
    """Return the fastest `Kernel` that is certain to equal a function of two vectors.

    The function is called on two probes, which allow no arithmetic and no comparison. If it
    hands them to one of our kernels and returns the equally opaque answer untouched, it is that
    kernel. Anything more, such as 2 * gaussianKernel(…), fails, and is then computed by pairs.
    """
    if isinstance(kernelFunction, Kernel):
        return kernelFunction
    if not callable(kernelFunction):
        expected = "a function of two vectors, such as linearKernel"
        raise mismatch("kernelFunction", expected, f"{kernelFunction!r:.60}")
    try:
        answer = kernelFunction(*_PROBES)
    except Exception:  # a fault that is not due to the probes comes again with real vectors
        answer = None
    return answer.kernel if isinstance(answer, _Answer) else Pairwise(kernelFunction)


class _Opaque:
    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("a probe has no value")

    __bool__ = __eq__ = __ne__ = __array__ = _refuse


class _Answer(_Opaque):
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel


_PROBES: tuple[Any, Any] = (_Opaque(), _Opaque())


def _are_probes(x1: object, x2: object) -> bool:
    return type(x1) is _Opaque and type(x2) is _Opaque and x1 is not x2
