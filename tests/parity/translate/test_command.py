"""`ngml translate` as its users meet it."""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngml.parity.script.original.functions import find_functions
from ngml.parity.translate.drafting.module import module_text
from ngml.parity.translate.drafting.project import Project
from tests.parity.script.projects import lay_out

GUIDE = (Path(__file__).parents[3] / "docs/translate.md").read_text(encoding="utf-8")
BEFORE, SCRIPT = re.findall(r"```matlab\n(.*?)```", GUIDE, re.DOTALL)[:2]
AFTER = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)[0]
PROJECT = {
    "peaks_above.m": BEFORE,
    "odd.m": "function y = odd(x)\ny = 2 * x;\ny = y + quadgk(@sin, 0, 1);\ny = y - 1;\nend\n",
    "uses_odd.m": "function y = uses_odd(x)\n  y = odd(x) + 1;\nend\n",
    "idle.m": "function y = idle(A, v)\n  y = A * v;\nend\n",
    "shown.m": "function shown(x)\n  plot(x, 'color', hsv(1));\nend\n",
    "drawn.m": "function y = drawn(x)\n  shown(x);\n  h = plot(x);\n  y = cumsum(x);\nend\n",
    "rooted.m": "function y = rooted(x)\n  y = abs(sqrt(x - 5));\nend\n",
    "grown.m": "function v = grown(n)\n  v = zeros(1, 2);\n  for k = 1:n, v(k) = k ^ 2; end\nend\n",
    "built.m": "function y = built(f, x)\n  code = ['f(', 'x)'];\n  y = eval(code);\nend\n",
    "run.m": f"{SCRIPT}uses_odd(2); drawn([1, 2]); rooted(1); grown(4); built(@cos, 0.5);\n",
}


def ngml(folder, *words):
    command = [sys.executable, "-m", "ngml", "translate", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def done(session, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    lay_out(folder / "legacy", PROJECT)
    result = ngml(folder, "legacy", "--script", "legacy/run.m", "--json")
    rows = {each["name"]: each for each in json.loads(result.stdout)["functions"]}
    return result.returncode, rows, folder / "port.py"


def test_each_function_gets_its_verdict_and_its_line(done):
    status, rows, _ = done
    assert {name: row["status"] for name, row in rows.items()} == {
        "rooted": "differs",  # NumPy's root of a negative number is NaN
        **dict.fromkeys(["odd", "shown"], "by hand"),
        **dict.fromkeys(["idle", "uses_odd"], "untested"),
        **dict.fromkeys(["peaks_above", "drawn", "grown", "built"], "proved"),
    }
    assert status == 1
    assert (rows["odd"]["line"], rows["rooted"]["line"]) == (3, 2)
    assert "quadgk" in rows["odd"]["reason"]
    assert rows["uses_odd"]["reason"] == "it calls what is left by hand: odd"
    assert "guessed" in rows["idle"]["reason"]


def test_the_guide_shows_what_is_written(done):
    assert AFTER in done[2].read_text(encoding="utf-8")


def test_the_file_passes_ruff_and_needs_only_numpy(done):
    for job in ["check"], ["format", "--check", "--line-length=100"]:
        subprocess.run(
            [sys.executable, "-m", "ruff", *job, "--isolated", "-n", done[2]], check=True
        )
    imported = re.findall(r"^(?:import|from) (\w+)", done[2].read_text("utf-8"), re.MULTILINE)
    assert set(imported) - sys.stdlib_module_names == {"numpy"}


def test_other_sizes_work_and_other_shapes_are_refused(done):
    port = runpy.run_path(done[2])
    places, heights = port["peaks_above"]([0, 5, 0, 7, 0, 2, 0], 3)
    assert (places.tolist(), heights.tolist()) == ([2, 4], [5, 7])
    with pytest.raises(ValueError, match=r"x must be: row; got float64 of shape \(2, 2\)"):
        port["peaks_above"](np.eye(2), 0)
    with pytest.raises(NotImplementedError, match="quadgk"):
        port["odd"](1.0)


def test_without_a_script_it_drafts_the_same_file_every_time_and_replaces_none(tmp_path):
    lay_out(tmp_path, {name: PROJECT[name] for name in ("peaks_above.m", "idle.m")})
    first = ngml(tmp_path, ".")
    code = (tmp_path / "port.py").read_text(encoding="utf-8")
    assert (first.returncode, "2 untested" in first.stdout, code.count("# GUESS")) == (0, True, 2)
    again = ngml(tmp_path, "idle.m")
    assert (again.returncode, "--force" in again.stderr) == (2, True)
    assert (tmp_path / "port.py").read_text(encoding="utf-8") == code
    ngml(tmp_path, ".", "--force")
    assert (tmp_path / "port.py").read_text(encoding="utf-8") == code


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent"], "there is no folder or .m file absent"),
        (["run.m"], "scripts are not translated"),
        (["run.m", "--out", "run.m"], "ends in .py"),
        ([".", "--script", "absent.m"], "there is no .m file absent.m"),
    ],
)
def test_bad_input_gets_one_message(tmp_path, words, message):
    (tmp_path / "run.m").write_text("x = 1;\n")
    result = ngml(tmp_path, *words)
    assert (result.returncode, message in " ".join(result.stderr.split())) == (2, True)


@given(st.text(st.sampled_from("a%{}\"'\\ \t\f\x00é#(")))
def test_text_and_comments_stay_text(words):
    quoted = words.replace("'", "''")
    source = (
        f"function [y, z] = f(n)\n%a{words}\ny = '{quoted}'; %b{words}\nz = eval2('{quoted}');\nend"
    )
    functions = find_functions({Path("f.m"): source})
    code = module_text(Project(functions, functions, {}).drafts())
    exec(code.replace("z = _by_hand", "z = str"), module := {})
    assert module["f"](1)[0] == words
