"""`ngml parity`, on a part of the table."""

import json
from contextlib import nullcontext

import pytest
from typer.testing import CliRunner

from ngml import ex1
from ngml.cli import app
from ngml.course import cases
from ngml.course import reference as module


@pytest.fixture
def run(reference, same_files, monkeypatch, tmp_path):
    chosen = [case for case in cases.CASES if case.name in ("computeCost", "checkNNGradients")]
    monkeypatch.setattr(cases, "CASES", chosen)
    monkeypatch.setattr(module, "open_reference", lambda: nullcontext(reference))
    return lambda *options: CliRunner().invoke(app, ["parity", "--out", str(tmp_path), *options])


def test_the_table_and_the_page(run, tmp_path):
    result = run()
    assert result.exit_code == 0
    assert "2 of 2 functions match Octave" in result.output
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "octave_reference/ex1/computeCost.m" in page
    assert "backpropagate" in page


def test_a_wrong_function_fails(run, monkeypatch):
    right = ex1.computeCost
    monkeypatch.setattr(ex1, "computeCost", lambda *args: 2 * right(*args))
    result = run("--json")
    wrong, sound = json.loads(result.stdout)["functions"]
    assert result.exit_code == 1
    assert (wrong["name"], wrong["ok"], sound["ok"]) == ("computeCost", False, True)
    assert wrong["max_error"] >= 0.99
    assert sound["max_error"] < 1e-9
