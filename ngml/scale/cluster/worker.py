"""The map step: what runs on a worker."""

import asyncio
from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np

from ngml.algorithms.checks import Array, as_array, as_data, as_matrix
from ngml.errors import InputError


class Partition:
    """Some rows of X, and of y if there is one, from row `first` of the whole."""

    def __init__(self, X: Array, y: Any, first: int) -> None:
        # Arrays come off the wire at any offset, and BLAS would copy them for each product.
        self.X = np.require(X, requirements=["ALIGNED", "WRITEABLE", "C"])
        self.y: Any = y if y is None else np.array(y)
        self.first = first
        self._kept: tuple[Hashable, Any] = (None, None)

    def keep(self, name: Hashable, make: Callable[[], Any]) -> Any:
        """Return `make()`, which is called again only when the name changes."""
        kept = self._kept
        if kept[0] != name:
            self._kept = kept = (name, make())
        return kept[1]

    def __reduce__(self) -> tuple[Any, ...]:
        return Partition, (self.X, self.y, self.first)

    def __sizeof__(self) -> int:
        return self.X.nbytes


def check(part: Partition) -> None:
    """Refuse rows that the course's functions would."""
    if part.y is None:
        as_matrix("X", part.X)
    else:
        as_data(part.X, part.y)


def from_blocks(X: Any, y: Any, first: int) -> Partition:
    """Return the partition for one block of a Dask array."""
    return Partition(as_array("X", X), y if y is None else as_array("y", y).ravel(), first)


async def apply(
    function: Callable[..., Any], args: tuple[Any, ...], keys: Mapping[int, Any], dask_worker: Any
) -> dict[int, Any]:
    """Return `function(partition, *args)`, or its error, for those of the keys held here."""
    loop, data = asyncio.get_running_loop(), dask_worker.data
    jobs = {
        place: loop.run_in_executor(dask_worker.executor, _attempt, function, data[key], args)
        for place, key in keys.items()
        if key in data
    }
    return {place: await job for place, job in jobs.items()}


def _attempt(function: Callable[..., Any], part: Partition, args: tuple[Any, ...]) -> Any:
    try:
        with np.errstate(over="ignore", invalid="ignore"):  # the driver judges a step too far
            return function(part, *args)
    except InputError as error:
        return InputError(f"{error}, counting from row {part.first}") if part.first else error
    except Exception as error:
        return error
