"""Functions that are copied into a translation, when it uses them.

They may import only NumPy, SciPy, the standard library and each other, and they hold no comments
but their docstrings, since they are copied without their annotations.
"""

import ast
from functools import cache
from importlib.resources import files


@cache
def sources() -> dict[str, str]:
    """Return each helper's code by its name."""
    found: dict[str, str] = {}
    for topic in "checking", "arrays", "statistics", "algebra", "text":
        module = ast.parse((files(__name__) / f"{topic}.py").read_text(encoding="utf-8"))
        for node in ast.walk(module):
            if isinstance(node, ast.arg):
                node.annotation = None
            elif isinstance(node, ast.FunctionDef):
                node.returns = None
        found |= {f.name: ast.unparse(f) for f in module.body if isinstance(f, ast.FunctionDef)}
    return found
