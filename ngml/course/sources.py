"""The source of a course function in both languages, each followed by the helpers that it uses."""

import ast
import inspect
import re
from collections.abc import Callable
from pathlib import Path
from textwrap import dedent
from typing import Any

from ngml.course.case import Case
from ngml.course.cases import CASES
from ngml.course.reference import reference_file

# Modules with no arithmetic to show, or with too much that is not the function's own.
_PLUMBING = {"checks", "gram", "recognition", "scipy_method"}


def python_functions(case: Case) -> list[Callable[..., Any]]:
    """Return the function and its helpers. A course function of another file has its own page."""
    first = inspect.unwrap(case.function)
    elsewhere = {each.function for each in CASES if each.function.__module__ != first.__module__}
    found = [first]
    for function in found:
        for name in _python_names(function):
            used: Any = vars(inspect.getmodule(function)).get(name)
            if _is_mathematics(used) and used not in elsewhere:
                found += {inspect.unwrap(used)} - set(found)
    return found


def python_source(function: Callable[..., Any]) -> str:
    """Return the source with a short docstring, so that its arithmetic stands beside the twin's."""
    before, quotes, rest = inspect.getsource(function).partition('"""')
    docstring, closing, code = rest.partition('"""')
    return before + quotes + docstring.partition("\n\n")[0] + closing + code


def octave_files(case: Case) -> list[Path]:
    """Return the twin and its helpers, with the course functions that the Python side shows."""
    shown = {function.__name__ for function in python_functions(case)}
    elsewhere = {each.name for each in CASES} - shown
    found = list(filter(None, [reference_file(case.exercise, case.name)]))
    for file in found:
        for name in _octave_names(file):
            private = found[0].parent / "private" / f"{name}.m"
            used = private if private.exists() else reference_file(case.exercise, name)
            if used and name not in elsewhere and used not in found:
                found.append(used)
    return found


def _python_names(function: Callable[..., Any]) -> list[str]:
    tree = ast.parse(dedent(inspect.getsource(function)))
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    names = [node.id for node in sorted(nodes, key=lambda node: node.lineno)]
    return [name for name in names if name not in inspect.signature(function).parameters]


def _octave_names(file: Path) -> list[str]:
    return re.findall(r"\w+", re.sub("%.*", "", file.read_text(encoding="utf-8")))


def _is_mathematics(value: Any) -> bool:
    if not callable(value) or not inspect.isfunction(inspect.unwrap(value)):
        return False
    package, _, module = value.__module__.rpartition(".")
    checks = value.__name__.lstrip("_").startswith("as_")
    return package == "ngml.algorithms" and module not in _PLUMBING and not checks
