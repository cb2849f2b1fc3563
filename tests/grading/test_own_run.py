"""`ngml run --solutions`."""

import json

from typer.testing import CliRunner

from ngml.cli import app
from tests.shared import needs_course_data

COST = """\
import numpy as np

def computeCost(X, y, theta):
    print("chatter")
    error = (X @ theta - y)[:, None]
    return error.T @ error / (2 * len(y))

def featureNormalize(X):
    return X.nothing
"""


def run(folder, code, *arguments):
    (folder / "ex1.py").write_text(code)
    line = ["run", *arguments, "--solutions", str(folder), "--json", "--no-plots"]
    result = CliRunner().invoke(app, line)
    assert result.exit_code == 1
    return json.loads(result.stdout)["scripts"]


def test_only_the_learners_work_counts_and_an_error_costs_one_script(tmp_path, capfd):
    needs_course_data("ex1data1")
    broken, script = run(tmp_path, COST, "ex1_multi", "ex1")
    assert broken["error"].startswith("in featureNormalize: AttributeError")
    assert broken["error"].endswith("(ex1.py, line 9)")
    assert (script["yours"], script["ngml"]) == (["computeCost"], ["gradientDescent"])
    assert [figure["ok"] for figure in script["figures"]] == [True, True, None, None, None]
    out, err = capfd.readouterr()
    assert "chatter" not in out
    assert 0 < err.count("chatter") < 1300


def test_an_endless_loop_is_ended(tmp_path):
    code = "def computeCost(X, y, theta):\n    while True: pass\n"
    assert "more than 1 s" in run(tmp_path, code, "ex1", "--time-limit", "1")[0]["error"]
