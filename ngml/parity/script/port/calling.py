"""Calling a port just as Octave's function was called: its arguments, folder, globals and draws."""

import inspect
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import numpy as np

from ngml.parity.comparing.containers import Where, plain_name
from ngml.parity.comparing.rules import Comparison
from ngml.parity.octave.no_graphics import is_graphics
from ngml.parity.octave.values import Handle, Map, as_text
from ngml.parity.script.original.samples import GLOBAL, MAP, Results, Sample
from ngml.parity.script.port import files
from ngml.parity.script.port.draws import Draws
from ngml.parity.script.port.forms import CALL, Form, in_form
from ngml.parity.script.port.handles import Callback, CallHandle
from ngml.parity.script.port.namesakes import load_function
from ngml.parity.script.port.signature import Signature, Struct
from ngml.parity.script.task import Task, leaves, map_places, part_of, place_of
from ngml.parity.testing.attempts import Attempt, attempt


@dataclass
class Reply:
    """What the port made of a call.

    in_step: it drew just the random numbers that Octave did.
    lacks: the global variables of Octave's that its module does not have.
    handles: the verdict on each function that it returned, where one could be had.
    """

    tried: Attempt
    results: Results
    in_step: bool = False
    lacks: Sequence[str] = ()
    handles: dict[Where, Comparison] = field(default_factory=dict)


class SharedMap(dict[Any, Any]):
    """A Map that Octave's function changed. The port gets this very dict, and may change it too."""

    def __deepcopy__(self, _: object) -> Self:
        return self


class Caller:
    """Calls one function of the port."""

    def __init__(
        self, function: Callable[..., Any], task: Task, call_handle: CallHandle | None = None
    ) -> None:
        self.function, self.signature = function, Signature(function, task)
        self._call_handle = call_handle
        self._converters = {
            task.inputs.index(name): load_function(text)
            for name, text in task.options.convert
            if name in task.inputs
        }

    def call(self, sample: Sample, form: Form) -> Reply:
        """Make a sample's call in a form."""
        if self._call_handle:
            sample.callbacks.clear()
        converted = self._converted(sample.args, (), sample, form)
        maps = {MAP + n: int(n) - 1 for n in sample.named(MAP)}
        for position in maps.values():
            converted[position] = SharedMap(converted[position])
        for position in self._converters.keys() & range(len(converted)):
            if (tried := attempt(self._converters[position], [converted[position]])).error:
                return Reply(tried, {})
            converted[position] = tried.result
        args, keywords = self.signature.arrange(converted, (CALL, "keywords") in form)
        unfilled = self.signature.unfilled(len(args)) - keywords.keys()
        extra: dict[str, Any] = {"nargout": max(sample.nout, 1)}
        draws = None
        if sample.draws:
            draws = Draws(sample.draws, "F" if (CALL, "columns") in form else "C")
            extra |= {"rng": draws, "random_state": draws}
        extra = {name: value for name, value in extra.items() if name in unfilled}
        shared = self._prepare(sample)
        with np.errstate(all="ignore"), draws.as_numpys() if draws else nullcontext():
            tried = attempt(partial(self.function, **extra), args, keywords)
        results = self.signature.outputs(tried.result, sample) if tried.error is None else {}
        for text, copy in sample.paths.items():  # a path that comes back is the user's again
            results = map_places(partial(_replaced, copy, text), results)
        results |= files.written(sample) | {key: converted[k] for key, k in maps.items()}
        results |= {GLOBAL + n: deepcopy(self._module[own]) for n, own in shared.items() if own}
        lacks = [name for name, own in shared.items() if not own]
        handles = dict(self._returned_handles(sample, results))
        return Reply(tried, results, bool(draws and draws.in_step), lacks, handles)

    def _returned_handles(
        self, sample: Sample, results: Results
    ) -> Iterator[tuple[Where, Comparison]]:
        for where, handle in leaves(sample.results):
            if isinstance(handle, Handle) and where[0] in results:
                due = Callback(handle, 1, sample, self._call_handle)
                if (verdict := due.compare_with(part_of(results, where))) is not None:
                    yield where, verdict

    def _prepare(self, sample: Sample) -> dict[str, str]:
        """Return the port's name for each global variable, which is empty if it has none."""
        files.lay_out(sample)
        with suppress(OSError):  # the script has removed it
            os.chdir(sample.folder)
        shared = {name: self._global(name) for name in (*sample.globals, *sample.named(GLOBAL))}
        for name, value in sample.globals.items():
            if own := shared[name]:
                flat = frozenset([(("in", name), "flat")])
                self._module[own] = self._converted(deepcopy(value), (name,), sample, flat)
        return shared

    def _converted(self, value: Any, where: Where, sample: Sample, form: Form) -> Any:
        if isinstance(value, dict):
            items = {k: self._converted(v, (*where, k), sample, form) for k, v in value.items()}
            return items if isinstance(value, Map) else Struct(items)
        if isinstance(value, list):
            return [self._converted(v, (*where, k), sample, form) for k, v in enumerate(value)]
        if isinstance(value, str):
            return sample.paths.get(value) or as_text(value)
        place = place_of("in", where)
        if isinstance(value, Handle):
            return Callback(value, 2 if (place, "pair") in form else 1, sample, self._call_handle)
        return None if is_graphics(value) else in_form(value, place, form)

    @property
    def _module(self) -> dict[str, Any]:
        return getattr(inspect.unwrap(self.function), "__globals__", {})

    def _global(self, name: str) -> str:
        data = (n for n, v in self._module.items() if not (callable(v) or inspect.ismodule(v)))
        namesakes = (own for own in data if plain_name(own) == plain_name(name))
        return min(namesakes, key=lambda own: own != name, default="")


def _replaced(old: str, new: str, _: Where, value: Any) -> Any:
    return value.replace(old, new) if isinstance(value, str) else value
