"""Matching Octave's arguments to a Python function's parameters, and its return to the outputs."""

import dataclasses
import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, get_args, get_type_hints

import numpy as np

from ngml.parity.comparing.containers import plain_name, stands_for_struct
from ngml.parity.script.original.samples import Results, Sample
from ngml.parity.script.port.forms import DEFAULT, first_pair
from ngml.parity.script.task import Task
from ngml.system.signatures import signature

_KIND = inspect.Parameter


class Struct(dict[str, Any]):
    """A struct, for a port that reads `s["maxIter"]`, `s.maxIter` or `s.max_iter`."""

    def __getattribute__(self, name: str) -> Any:
        return self[name] if name in self else super().__getattribute__(name)

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__missing__(name)
        except KeyError:
            raise AttributeError(f"the struct has no field {name!r}") from None

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def __missing__(self, name: str) -> Any:
        is_snake_case = isinstance(name, str) and name.islower() and name[0] != "_"
        for key in self if is_snake_case else ():
            if not key.islower() and plain_name(key) == plain_name(name):
                return self[key]
        raise KeyError(name)


class Signature:
    """A Python function's parameters, beside those of its Octave original."""

    def __init__(self, function: Callable[..., Any], task: Task) -> None:
        self._task = task
        self._kinds: dict[str, Any] = {}
        self._classes: dict[str, Any] = {}
        with suppress(ValueError, TypeError, NameError):  # no signature, or hints that name nothing
            self._kinds = {p.name: p.kind for p in signature(function).parameters.values()}
            for name, hint in get_type_hints(function).items():
                classes = filter(dataclasses.is_dataclass, (hint, *get_args(hint)))
                self._classes.update((name, each) for each in classes)
        variadic = _KIND.VAR_POSITIONAL, _KIND.VAR_KEYWORD
        self.names = [name for name, kind in self._kinds.items() if kind not in variadic]

    def arrange(self, args: list[Any], with_keywords: bool) -> tuple[list[Any], dict[str, Any]]:
        """Sort Octave's arguments into the port's positions and keywords."""
        args, keywords = self._split_pairs(args) if with_keywords else (args, {})
        positional: list[Any] = []
        for position, value in self._by_position(args).items():
            if value is DEFAULT:
                continue
            name = self.names[position] if position < len(self.names) else ""
            if name in self._classes and isinstance(value, Struct):
                value = _as_instance(self._classes[name], value)
            is_named = self._kinds.get(name) == _KIND.KEYWORD_ONLY
            is_named &= _KIND.VAR_POSITIONAL not in self._kinds.values()
            if name and (is_named or position > len(positional)):
                keywords[name] = value
            elif position == len(positional):
                positional.append(value)
        return positional, keywords

    def unfilled(self, count: int) -> set[str]:
        """Return the parameters that so many positional arguments leave open."""
        named = (name for name, kind in self._kinds.items() if kind == _KIND.KEYWORD_ONLY)
        return {*self.names[count:], *named}

    def outputs(self, result: Any, sample: Sample) -> Results:
        """Return the outputs in what the port returned, each under its position in Octave."""
        names, order = self._task.outputs, self._task.options.outputs
        first = sample.results.get(0)
        may_be_several = len(names) > 1 or "varargout" in names or order is not None
        if may_be_several and not isinstance(first, dict) and (named := _by_name(result, names)):
            return named
        # A tuple or a list may also be the first output itself: a cell, a struct or a vector.
        outputs = [result]
        if isinstance(result, tuple) or (isinstance(result, list) and may_be_several):
            is_all = may_be_several and isinstance(result, tuple) and len(result) == len(names)
            if sample.nout > 1 or is_all or not _stands_for(result, first):
                outputs = list(result)
        if order is None:
            return dict(enumerate(outputs))
        return {names.index(n): each for n, each in zip(order, outputs, strict=False) if n != "~"}

    def _split_pairs(self, args: list[Any]) -> tuple[list[Any], dict[str, Any]]:
        """Take the name-value pairs off the end, as far as the port has parameters for them."""
        own = {plain_name(name): name for name in self.names}
        takes_any = _KIND.VAR_KEYWORD in self._kinds.values()
        fixed = len(self._task.inputs) - 1 if "varargin" in self._task.inputs else 0
        first = first_pair(args[fixed:], lambda name: takes_any or plain_name(name) in own)
        if first is None:
            return args, {}
        names, values = args[fixed + first :: 2], args[fixed + first + 1 :: 2]
        names = [own.get(plain_name(name), name) for name in names]
        return args[: fixed + first], dict(zip(names, values, strict=True))

    def _by_position(self, args: list[Any]) -> dict[int, Any]:
        """Follow the settings' order. A parameter that gets nothing keeps its default."""
        inputs, options = self._task.inputs, self._task.options
        if options.arguments is None and not options.omit:
            return dict(enumerate(args))
        order = inputs if options.arguments is None else options.arguments
        if len(self.names) < len(order):
            order = [name for name in order if name not in options.omit]
        given = {n: arg for n, arg in zip(inputs, args, strict=False) if n not in options.omit}
        slots = {k: given[name] for k, name in enumerate(order) if name in given and name != "~"}
        if "varargin" in order:
            slots.update(enumerate(args[len(inputs) - 1 :], order.index("varargin")))
        return slots


def _by_name(result: Any, names: Any) -> Results:
    """Return the outputs in a dict or an object whose fields are named after them."""
    fields = result if isinstance(result, Mapping) else getattr(result, "__dict__", {})
    own = {plain_name(key): value for key, value in fields.items()}
    return {k: own[name] for k, name in enumerate(map(plain_name, names)) if name in own}


def _stands_for(items: tuple[Any, ...] | list[Any], value: Any) -> bool:
    if isinstance(value, list):
        return len(items) == len(value)
    if isinstance(value, np.ndarray):
        return isinstance(items, list) or (
            len(items) == value.size and all(map(np.isscalar, items))
        )
    return stands_for_struct(items, value) or (isinstance(items, list) and len(items) == 1)


def _as_instance(kind: Any, struct: Struct) -> Any:
    names = {plain_name(field.name): field.name for field in dataclasses.fields(kind)}
    fields = {names[plain_name(key)]: struct[key] for key in struct if plain_name(key) in names}
    with suppress(Exception):  # then the struct itself may still serve
        return kind(**fields)
    return struct
