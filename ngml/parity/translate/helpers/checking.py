"""Helpers that hold a translation to the values that it was made for."""

import functools
import inspect
from typing import Any, NoReturn

import numpy as np


def _takes(**kinds: Any) -> Any:
    """Check and convert a function's arguments: its code relies on these shapes."""

    def decorate(function: Any) -> Any:
        names = inspect.getfullargspec(function).args
        in_order = [(kinds.get(name), name) for name in names]

        @functools.wraps(function)
        def checked(*args: Any, **named: Any) -> Any:
            fixed = [_as(kind, x, name) for x, (kind, name) in zip(args, in_order, strict=False)]
            named = {name: _as(kinds.get(name), x, name) for name, x in named.items()}
            more = _as(kinds.get("varargin"), args[len(names) :], "varargin")
            return function(*fixed, *more, **named)

        return checked

    return decorate


def _as(kind: Any, x: Any, name: str = "a value") -> Any:
    """Return x as this kind of value, or raise. Rows and columns become flat."""
    if kind is None or x is None or (kind == "text" and isinstance(x, str)):
        return x
    if (kind, type(x)) in (("scalar", np.float64), ("integer scalar", int)):
        return x
    if isinstance(kind, dict) and isinstance(x, dict):
        return {key: _as(kind.get(key), item, f"{name}.{key}") for key, item in x.items()}
    if isinstance(kind, list | tuple) and isinstance(x, list | tuple):
        kinds = kind * len(x) if isinstance(kind, list) else (*kind, *[None] * len(x))
        return [_as(each, item, name) for each, item in zip(kinds, x, strict=False)]
    a = np.asarray(x.toarray() if hasattr(x, "toarray") else x)
    if not isinstance(kind, str) or kind == "text":
        if a.size == 0:
            return "" if kind == "text" else type(kind)()
    elif a.dtype.kind in "biuf" or (a.dtype.kind == "c" and "complex" in kind):
        words = kind.split()
        dtype = np.dtype({"integer": int, "logical": bool, "complex": complex}.get(words[0], float))
        with np.errstate(invalid="ignore"):
            b = a.astype(dtype, copy=False)
        is_nothing = a.shape == (0, 0) and "empty" not in words
        if (dtype.kind == "f" or np.array_equal(a, b, equal_nan=True)) and not is_nothing:
            axes = {"row": 1, "column": 0, "vector": int(a.shape[:1] == (1,))}
            along = next((axes[word] for word in words if word in axes), None)
            if "scalar" in words and a.size == 1:
                return b.item() if dtype.kind in "ib" else b.flat[0]
            if "empty" in words and a.size == 0 and not ("matrix" in words and a.ndim == 2):
                return b.reshape((0,) * (3 if "3-D" in words else 2 if "matrix" in words else 1))
            if "3-D" in words and a.ndim in (0, 2, 3):
                return np.atleast_3d(b)
            if "matrix" in words and a.ndim in (0, 2):
                return np.atleast_2d(b)
            if along is not None and (a.ndim < 2 or a.size == a.shape[along]):
                return b.ravel() if "matrix" not in words else np.expand_dims(b, 1 - along)
    raise ValueError(f"{name} must be: {kind}; got {a.dtype} of shape {a.shape}")


def _by_hand(code: str) -> NoReturn:
    """Stand for Octave code that is still to be translated."""
    raise NotImplementedError(f"to be translated by hand: {code}")


def _expect(text: str, seen: str) -> None:
    """Stop unless a text for `eval` is the one whose translation follows."""
    if text != seen:
        raise NotImplementedError(f"eval was translated for {seen!r}, not for {text!r}")


def _first(result: Any) -> Any:
    """Return the first output of a function that may give several."""
    return result[0] if isinstance(result, tuple) else result


def _gives(result: Any, *kinds: Any) -> Any:
    """Check and convert the first outputs of a function that was passed in."""
    outputs = result if isinstance(result, tuple) else (result,)
    outputs = tuple(_as(kind, x, "a result") for kind, x in zip(kinds, outputs, strict=False))
    return outputs if len(kinds) > 1 else outputs[0]


def _named(text: str, function: Any) -> Any:
    """Give an anonymous function the name that `func2str` shows."""
    function.__name__ = text
    return function
