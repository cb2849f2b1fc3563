"""Starters in Python: one module an exercise."""

import inspect
import textwrap
from collections.abc import Callable
from importlib import import_module
from typing import Any

from ngml.course.hints import Task, tasks
from ngml.grading import supplied
from ngml.grading.starters.statement import TODO, statement

_HEAD = '''"""{title}

Write each function in place of its `raise NotImplementedError`. Then, in this folder:

    ngml grade ex{number}.py
    ngml run {scripts} --solutions .

Vectors are flat NumPy arrays, of shape (k,). Return several results as a tuple, in the
order given. Leave the arguments as they are. Labels and other numberings start at 1.
"""

import numpy as np

{imports}'''


def python_files(exercise: int) -> dict[str, str]:
    """Return the name and text of an exercise's starter."""
    from ngml.exercises import SCRIPTS

    module, graded = import_module(f"ngml.ex{exercise}"), tasks(exercise)
    helpers = supplied.BUILT_ON.get(exercise, {})
    imports = ["from ngml.algorithms.text import email_stems"] * ("processEmail" in graded)
    names = [name for name in module.__all__ if name not in graded and name not in helpers]
    line = f"from {module.__name__} import {', '.join(names)}"
    if len(line) > 100:
        line = f"from {module.__name__} import (\n{''.join(f'    {n},{chr(10)}' for n in names)})"
    imports += [line, *["from ngml.grading import supplied"] * bool(helpers)]
    head = _HEAD.format(
        title=module.__doc__,
        number=exercise,
        scripts=" ".join(name for name in SCRIPTS if name.startswith(f"ex{exercise}")),
        imports="\n".join(imports),
    )
    pieces = [head, *(_starter(task, getattr(module, name)) for name, task in graded.items())]
    pieces += [_helper(name, needs) for name, needs in helpers.items()]
    return {f"ex{exercise}.py": "\n\n\n".join(pieces) + "\n"}


def _starter(task: Task, function: Callable[..., Any]) -> str:
    parts = (task.given.get("python"), f"# {TODO}\nraise NotImplementedError")
    code = "\n\n".join(filter(None, parts))
    return _define(task.function, function, f'"""{statement(task, "python")}\n"""\n{code}')


def _helper(name: str, needs: tuple[str, ...]) -> str:
    """The helper under the course's signature, with the learner's functions passed in."""
    function = getattr(supplied, name)
    arguments = ", ".join(
        f"{p.name}={p.name}" if p.kind is p.KEYWORD_ONLY else p.name
        for p in inspect.signature(function).parameters.values()
    )
    summary = function.__doc__.partition("\n")[0]
    body = f'"""Supplied. {summary}"""\nreturn supplied.{name}({arguments})'
    return _define(name, function, body, skip=len(needs))


def _define(name: str, like: Callable[..., Any], body: str, skip: int = 0) -> str:
    parameters = list(inspect.signature(like).parameters.values())[skip:]
    plain = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
    return f"def {name}{plain}:\n{textwrap.indent(body, '    ')}"
