"""Putting translated functions into one file, with the imports and the helpers that they use."""

import ast
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from ngml.installation import require
from ngml.parity.translate import helpers
from ngml.parity.translate.drafting.functions import Draft
from ngml.parity.translate.drafting.scope import MODULES

_HEADING = '''"""Translated from Octave.

Rows and columns are flat arrays, a cell array is a list, and a struct is a dict. Indices that go
into or out of a function count from 1, as they did. `@_takes` names the shapes that a function
relies on, and refuses others.
"""'''


def write_module(drafts: Sequence[Draft], file: Path) -> None:
    """Write the file, laid out by ruff. What ruff would query is marked as meant."""
    require("ruff", "parity")
    file.write_text(module_text(drafts), encoding="utf-8")
    for job in "check --fix --select I,F401,PIE790,PIE808,RUF046", "format", "check --add-noqa":
        words = [
            *job.split(),
            "--isolated",
            "--no-cache",
            "--quiet",
            "--line-length=100",
            str(file),
        ]
        subprocess.run([sys.executable, "-m", "ruff", *words], capture_output=True, check=False)


def module_text(drafts: Sequence[Draft]) -> str:
    shared = {name: first for draft in drafts for name, first in draft.shared.items()}
    parts = ["\n".join(f"{name} = {first}" for name, first in shared.items())]
    parts += [draft.code for draft in drafts]
    used, needed = _names("\n".join(parts)), set[str]()
    while new := used & helpers.sources().keys() - needed:
        needed |= new
        used |= _names("\n".join(helpers.sources()[name] for name in new))
    imports = [f"import {name}" for name in MODULES.split() if name in used]
    imports += ["from contextlib import suppress"] * ("suppress" in used)
    imports += ["import numpy as np"] * ("np" in used)
    imports += [f"import {name}" for name in sorted(used) if name.startswith("scipy.")]
    first = [
        code
        for name, code in helpers.sources().items()
        if name in needed and name in ("_takes", "_as")
    ]
    last = [
        code for name, code in helpers.sources().items() if name in needed and code not in first
    ]
    helping = not needed.isdisjoint(_names(parts[0]))
    ordered = [*first, *last, *parts] if helping else [parts[0], *first, *parts[1:], *last]
    return "\n\n\n".join(filter(None, [_HEADING, "\n".join(imports), *ordered])) + "\n"


def _names(code: str) -> set[str]:
    """Return the names in some code, and the parts of SciPy."""
    found = set()
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Name):
            found.add(node.id)
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "scipy":
            found.add(f"scipy.{node.attr}")
    return found
