"""`load`, and the Dataset that it returns."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ngml.datasets.catalog import CourseFile, lookup
from ngml.datasets.locate import DataNotFoundError, locate
from ngml.datasets.reading import read


class Dataset(dict[str, Any]):
    """A file's variables, as `data.X` or `data["X"]`.

    `origin` is "course", "rebuilt" (the real digits, made again from MNIST) or "practice"
    (made-up data, for which no published figure holds).
    """

    __slots__ = ("origin",)
    origin: str

    def __init__(self, variables: Mapping[str, Any], origin: str) -> None:
        super().__init__(variables)
        self.origin = origin

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"this data has no {name!r}; it has {', '.join(self)}")
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "origin":
            super().__setattr__(name, value)
        else:
            self[name] = value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        parts = [f"{name}: {_summary(value)}" for name, value in self.items()]
        return f"Dataset({', '.join(parts)}; origin={self.origin!r})"


def load(name: str, *, practice: bool = False) -> Dataset:
    """Return the variables of a course file, such as "ex3data1" or "ex1data1.txt".

    Arrays are float64, class labels int64 of shape (m,), and each call gives fresh copies.
    A file that cannot be had raises DataNotFoundError or, with `practice`, is replaced by
    seeded practice data of the same shape.
    """
    file = lookup(name)
    try:
        path, origin = locate(file)
    except DataNotFoundError:
        if not practice:
            raise
        from ngml.datasets.practice import make

        variables, origin = make(file.name, lambda other: load(other, practice=True)), "practice"
    else:
        variables = read(file, path)
    return Dataset({key: _fresh(file, key, value) for key, value in variables.items()}, origin)


def _fresh(file: CourseFile, name: str, value: Any) -> Any:
    if isinstance(value, str | list):
        return value[:]
    if np.ndim(value) == 0:
        return int(value)
    return np.array(value, dtype=np.int64 if file.holds_labels(name) else np.float64, order="C")


def _summary(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.shape}"
    if isinstance(value, str | list):
        return f"{type(value).__name__} of {len(value)}"
    return repr(value)
