"""An exercise's functions, with the learner's in place of ngml's where they are written."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import numpy as np

from ngml.algorithms.pca import with_fixed_signs
from ngml.course.hints import Task, tasks
from ngml.errors import InputError
from ngml.exercises.record import Authors
from ngml.grading import supplied

Function = Callable[..., Any]


def namespace(exercise: int, theirs: Mapping[str, Function], authors: Authors) -> SimpleNamespace:
    """Return a stand-in for `ngml.exN`, which notes in `authors` whose functions are called."""
    module = import_module(f"ngml.ex{exercise}")
    functions = {name: getattr(module, name) for name in module.__all__}
    for name, task in tasks(exercise).items():
        functions[name] = _either(task, theirs.get(name), functions[name], authors)
    for name, needs in supplied.BUILT_ON.get(exercise, {}).items():
        functions[name] = partial(getattr(supplied, name), *(functions[need] for need in needs))
    return SimpleNamespace(**functions)


def _either(task: Task, theirs: Function | None, ours: Function, authors: Authors) -> Function:
    name, ranks = task.function, {output: task.sizes(output) for output in task.outputs}

    def call(*args: Any, **options: Any) -> Any:
        if theirs and theirs is not ours and name not in authors.ours:
            if name not in authors.yours:
                authors.yours.append(name)
            copies = (arg.copy() if isinstance(arg, np.ndarray) else arg for arg in args)
            try:
                return _tidy(name, ranks, theirs(*copies, **options))
            except NotImplementedError:
                authors.yours.remove(name)
        if name not in authors.ours:
            authors.ours.append(name)
        return ours(*args, **options)

    return call


def _tidy(function: str, ranks: Mapping[str, list[str] | None], result: Any) -> Any:
    """Return a learner's result in the form of ngml's: numbers, flat vectors, whole indices."""
    if result is None:
        raise InputError(f"your {function} returned None. Is its return missing?")
    several = len(ranks) > 1
    if several and not (isinstance(result, tuple | list) and len(result) == len(ranks)):
        raise InputError(f"your {function} must return {len(ranks)} values: {', '.join(ranks)}.")
    values = result if several else [result]
    outputs = [_output(function, *pair, v) for pair, v in zip(ranks.items(), values, strict=True)]
    if function == "pca":  # either sign is right, but only one is published
        outputs[0] = with_fixed_signs(outputs[0])
    return tuple(outputs) if several else outputs[0]


def _output(function: str, name: str, sizes: list[str] | None, value: Any) -> Any:
    if value is None:
        raise InputError(f"your {function} returned None for {name}.")
    array = np.asarray(value, float)
    if name in ("p", "idx", "word_indices") and np.all(array % 1 == 0):
        array = array.astype(np.int64)
    if sizes is None or array.ndim == len(sizes) == 2:
        return array
    if not sizes and array.size == 1:
        return array.item()
    if len(sizes) == 1 and array.squeeze().ndim <= 1:
        return array.ravel()
    if len(sizes) == 2 and array.ndim == 1:
        return np.diag(array) if name == "S" else array[:, None]
    due = f"({', '.join(sizes)}{',' * (len(sizes) == 1)})" if sizes else "one number"
    raise InputError(f"your {function} returned {name} with shape {array.shape}; expected {due}.")
