"""A learner's function as the grader sees it: its limits, and its answers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ngml.algorithms.checks import as_dense
from ngml.errors import InputError

_MOST_NUMBERS = 1_000_000  # in one output; no graded input calls for a hundredth of that


@dataclass(frozen=True)
class Limits:
    """What one call may take: `seconds`, and bytes of `memory` and of printed `output`."""

    seconds: float = 10.0
    memory: int = 2 * 2**30
    output: int = 5 * 2**20

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not 0 < value < np.inf:
                raise InputError(f"the limit on {name} must be a positive number; got {value}")


@dataclass(frozen=True)
class Answer:
    """What one call gave. `changed` has the places, from 0, of the arguments that it altered."""

    outputs: tuple[Any, ...] = ()
    error: str = ""
    todo: bool = False
    changed: tuple[int, ...] = ()


class HangError(Exception):
    """A call ran out of time. The argument is the place at which it was stopped."""


class Solution(ABC):
    """One of a learner's functions. `note` says which copy it is, if there is any doubt."""

    language: str

    def __init__(self, file: Path, limits: Limits, note: str = "") -> None:
        self.file, self.limits, self.note = file, limits, note
        self._hangs: dict[str, Answer] = {}

    def run(
        self,
        inputs: Sequence[tuple[Any, ...]],
        outputs: int,
        columns: bool = False,
        seconds: float | None = None,
    ) -> list[Answer]:
        """Return an answer for each input, with at most `outputs` outputs.

        `columns` gives Python its vectors as (k, 1); Octave always has them so. A time-out answers
        for the rest of the inputs too, and later calls get a tenth of the time.
        """
        seconds = seconds or self.limits.seconds
        allowed = min(seconds, max(seconds / 10, 1.0)) if self._hangs else seconds
        answers: list[Answer] = []
        for given in inputs:
            args = tuple(map(_column, given)) if columns and self.language == "python" else given
            hang = self._hangs.get(repr(args)) if self._hangs else None
            if not hang:
                try:
                    answers.append(self._call(args, outputs, allowed))
                    continue
                except HangError as place:
                    message = f"it did not finish in {allowed:g} s: is a loop endless? ({place})"
                    first = next(iter(self._hangs.values()), Answer(error=message))
                    hang = self._hangs[repr(args)] = first
            return answers + [hang] * (len(inputs) - len(answers))
        return answers

    @abstractmethod
    def _call(self, args: tuple[Any, ...], outputs: int, seconds: float) -> Answer:
        """Make one call, or raise `HangError`."""


def answer_of(values: Sequence[Any], changed: tuple[int, ...] = ()) -> Answer:
    """Reduce outputs to arrays, floats and None. Only the first has to be numbers, or None."""
    outputs: list[Any] = []
    for value in values:
        try:
            outputs.append(None if value is None else _numbers(value))
        except ValueError as fault:
            if not outputs:
                return Answer(error=f"it returned {fault}", changed=changed)
            outputs.append(None)
    return Answer(tuple(outputs), changed=changed)


def _numbers(value: Any) -> Any:
    try:
        array = np.asarray(as_dense(value))
        if array.dtype == object and array.ndim:
            array = np.array(array.tolist())
    except Exception:  # a ragged list, or an object with ideas of its own
        array = np.array(None)
    if array.dtype.kind not in "biufc":
        kind = "text" if array.dtype.kind in "US" else f"a {type(value).__name__}"
        raise ValueError(f"{kind}, where a number or an array of numbers is due")
    if array.size > _MOST_NUMBERS:
        raise ValueError(f"an array of shape {array.shape}, which is far too large")
    array = array.astype(complex) if np.iscomplex(array).any() else array.real.astype(float)
    return array if array.ndim else array.item()


def _column(arg: Any) -> Any:
    return arg[:, None] if isinstance(arg, np.ndarray) and arg.ndim == 1 else arg
