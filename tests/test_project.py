"""Promises about the project as a whole: its docs, its layers and its start-up."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from docs import functions

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LAYERS = [
    {"errors", "installation"},
    {"compiled", "system", "algorithms"},
    {"lectures"},
    {"course", "parity", "report", "plots", "datasets", "tables"},
    {"method", *(f"ex{number}" for number in range(1, 9))},
    {"workflow"},
    {"scale", "vision"},
    {"exercises", "grading"},
    {"bench"},
    {"cli", "__init__", "__main__"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}


def test_the_function_reference_is_current():
    assert functions.PAGE.read_text(encoding="utf-8") == functions.render(), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_imports_point_one_way():
    for file in (ROOT / "ngml").rglob("*.py"):
        own = file.relative_to(ROOT / "ngml").with_suffix("").parts[0]
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("ngml."):
                used = node.module.split(".")[1]
                assert LEVEL[used] <= LEVEL[own], f"{file} imports {node.module}"
                assert (own, used) not in {("parity", "course"), ("parity", "datasets")}


def test_importing_the_exercises_and_the_command_loads_nothing_heavy():
    imports = ", ".join(["sys", "ngml.cli", *(f"ngml.ex{number}" for number in range(1, 9))])
    code = f"import {imports}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    heavy = {"numba", "scipy", "matplotlib", "nltk", "oct2py", "pooch", "pandas", "dask"}
    assert "ngml.ex8" in loaded.stdout.split()
    assert not heavy & set(loaded.stdout.split())
