"""An Octave function handle, as a function for the port to call."""

import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, Self

import numpy as np

from ngml.parity.comparing.rules import Comparison, mismatch
from ngml.parity.comparing.walk import compare
from ngml.parity.errors import OctaveError, RecordingError
from ngml.parity.octave.values import Handle
from ngml.parity.script.original.samples import Sample
from ngml.parity.script.port.forms import flattened
from ngml.parity.testing.attempts import attempt

CallHandle = Callable[[Handle, Sequence[Any], int], Sequence[Any]]

_STARTS = 0.7, 1.9, 4.3
_MOST_KEPT = 5000  # calls of a sample's handles


class Callback:
    """Each call goes to Octave, and is kept in the sample. Without Octave, the kept ones answer.

    Given flat vectors, it returns flat vectors.
    """

    def __init__(self, handle: Handle, nout: int, sample: Sample, call: CallHandle | None) -> None:
        self._handle, self._nout, self._kept, self._call = handle, nout, sample.callbacks, call
        self._as_rows = any(getattr(arg, "shape", ())[:1] == (1,) for arg in sample.args)
        self._next = 0
        self.__name__ = handle.source if "(" in handle.source else handle.source[1:]  # as func2str

    def __call__(self, *args: Any) -> Any:
        outputs = self._live(self._call, args) if self._call else self._recorded(list(args))
        is_flat = all(np.ndim(arg) < 2 for arg in args)
        outputs = [flattened(each) if is_flat else each for each in outputs]
        return tuple(outputs) if self._nout > 1 else outputs[0]

    def compare_with(self, function: Any) -> Comparison | None:
        """Hold a function that the port returned to this handle, on a few numbers.

        Return None if either side does not take numbers.
        """
        if not callable(function):
            return mismatch(f"expected a function, as {self._handle.source} is")
        if isinstance(function, Callback):  # an argument, handed on
            return compare(function._handle.source, self._handle.source)
        inputs = re.match(r"@\(([^)]*)\)", self._handle.source)
        count = len(re.findall(r"\w+", inputs[1])) if inputs else 1
        points = [[np.float64(start + 0.3 * k) for k in range(count)] for start in _STARTS]
        got, due = (attempt(lambda f: [f(*args) for args in points], [f]) for f in (function, self))
        return None if got.error or due.error else compare(tuple(got.result), tuple(due.result))

    def __deepcopy__(self, _: object) -> Self:
        return self

    def _live(self, call: CallHandle, args: Sequence[Any]) -> Sequence[Any]:
        def oriented() -> list[Any]:
            return [np.atleast_2d(a) if self._as_rows and np.ndim(a) == 1 else a for a in args]

        try:
            outputs = call(self._handle, oriented(), self._nout)
        except OctaveError:  # a flat vector is neither a row nor a column
            self._as_rows = not self._as_rows
            outputs = call(self._handle, oriented(), self._nout)
        if len(self._kept) < _MOST_KEPT:
            self._kept.append(deepcopy([self._handle.source, list(args), list(outputs)]))
        return outputs

    def _recorded(self, args: list[Any]) -> Sequence[Any]:
        source = self._handle.source
        for step in range(len(self._kept)):  # a port asks in the recorded order, as a rule
            place = (self._next + step) % len(self._kept)
            called, asked, outputs = self._kept[place]
            if (called, len(outputs)) == (source, self._nout) and compare(args, asked):
                self._next = place + 1
                return deepcopy(outputs)
        raise RecordingError(f"no call of {source} with these arguments was recorded")
