"""Compile inner loops with numba, on first use, so that importing ngml never imports numba."""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from operator import attrgetter
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


class _Compiled:
    def __init__(self, function: Callable[..., Any], liberties: set[str]) -> None:
        self._function, self._liberties = function, liberties
        update_wrapper(self, function)

    @cached_property
    def _dispatcher(self) -> Any:
        from numba import njit

        options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
        options["fastmath"] = self._liberties or False
        try:
            return njit(cache=True, **options)(self._function)
        except RuntimeError:  # neither the package's folder nor the user's cache is writable
            return njit(**options)(self._function)

    @property
    def _numba_type_(self) -> Any:
        """What numba looks for when one compiled function calls another."""
        return self._dispatcher._numba_type_

    __call__ = property(attrgetter("_dispatcher"))  # a method would cost a Python frame a call


def compiled(*, fuse: bool = False, reorder: bool = False) -> Callable[[F], F]:
    """Mark a function for compilation. It releases the GIL, and NaN and Inf follow IEEE.

    `fuse` allows fused multiply-adds and `reorder` allows sums in any order, as BLAS does both.
    """
    liberties = {flag for flag, on in (("contract", fuse or reorder), ("reassoc", reorder)) if on}
    return lambda function: cast(Any, _Compiled(function, liberties))
