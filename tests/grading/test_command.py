"""`ngml grade` on files and folders."""

import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ngml.cli import app
from ngml.grading.grader import grade_path
from ngml.grading.watch import saves
from ngml.installation import bundled
from tests.grading.styles import OCTAVE
from tests.shared import needs_octave

COST = "def computeCost(X, y, theta):\n    return ((X @ theta - y) ** 2).mean() / {}\n"


def ngml_grade(*words):
    return CliRunner().invoke(app, ["grade", *map(str, words)])


def test_full_marks_exit_with_0(tmp_path):
    rest = "from ngml import ex1\n" + "".join(
        f"def {name}(*args):\n    return ex1.{name}(*args)\n"
        for name in ("warmUpExercise", "gradientDescent")
    )
    (tmp_path / "ex1.py").write_text(COST.format(2) + rest)
    result = ngml_grade(tmp_path, "--json")
    parts = json.loads(result.stdout)["parts"]
    assert result.exit_code == 0
    assert [part["points"] for part in parts] == [10, 40, 50, 0, 0, 0, 0]
    assert {"exercise", "function", "part", "status", "points", "message"} <= parts[0].keys()


def test_a_failure_exits_with_1_and_its_seed_repeats_it(tmp_path):
    (tmp_path / "ex1.py").write_text(COST.format(1))
    first = ngml_grade(tmp_path / "ex1.py")
    seed = first.stdout.rpartition("seed ")[2].strip(")\n")
    assert first.exit_code == 1
    assert "the ½ is missing" in first.stdout
    assert ngml_grade(tmp_path / "ex1.py", "--seed", seed).stdout == first.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["nowhere"], "no file or folder"),
        (["."], "ngml start"),
        ([".", "--exercise", "9"], "1 to 8"),
        ([".", "--watch", "--json"], "Leave one out"),
        (["--class", "."], "no folders"),
    ],
)
def test_bad_input_exits_with_2(words, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = ngml_grade(*words)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(("seed", "exercises"), [(1, range(1, 9)), (2, (1, 2, 4, 7, 8))])
def test_the_octave_reference_earns_full_marks(seed, exercises):
    needs_octave()
    grades = grade_path(bundled("octave_reference"), seed, exercises)
    assert [(r.status, r.reason) for r in grades.results] == [("pass", "")] * len(grades.results)
    assert grades.points == 100 * len(exercises)


def test_other_styles_pass_in_octave(tmp_path):
    needs_octave()
    for name, source in OCTAVE.items():
        (tmp_path / f"{name}.m").write_text(source)
    graded = OCTAVE.keys() - {"sigmoid"}  # a helper here, as ex3 came with it
    results = [r for r in grade_path(tmp_path, 3).results if r.part.function in graded]
    assert {r.part.function for r in results if r.status == "pass"} == graded
    assert [r.message for r in results if r.status != "pass"] == []
    (centroids,) = [r for r in results if r.part.function == "computeCentroids"]
    assert "X = [1 2; 3 4; 10 20];" in centroids.message


def test_a_save_is_noticed_even_during_a_grading(tmp_path, monkeypatch):
    file, pauses = tmp_path / "ex1.py", []
    file.write_text("")

    def pause(_):
        pauses.append(None)
        (file if len(pauses) == 4 else tmp_path / "notes.txt").write_text("#" * len(pauses))

    monkeypatch.setattr("ngml.grading.watch.sleep", pause)
    watcher = saves(tmp_path)
    next(watcher)
    file.write_text("#")
    next(watcher)
    assert len(pauses) == 1
    next(watcher)
    assert len(pauses) == 4


def test_watch_grades_each_save_and_outlasts_a_bad_one(tmp_path, monkeypatch):
    def edits(_):
        for source in ("", COST.format(1), COST.format(2)):
            yield (tmp_path / "ex1.py").write_text(source)

    monkeypatch.setattr("ngml.grading.watch.saves", edits)
    screens = ngml_grade(tmp_path, "--watch").stdout.split("Waiting")
    assert "found none" in screens[0]
    assert "Exercise 1: 0/100" in screens[1]
    assert "Exercise 1: 40/100" in screens[2]


def test_the_manuals_example(tmp_path):
    page = (Path(__file__).parents[2] / "docs/grading.md").read_text(encoding="utf-8")
    source, shown = re.search(r"```python\n(.*?)```.*?…\n(.*?)…", page, re.DOTALL).groups()
    (tmp_path / "ex1.py").write_text(source)
    assert shown in ngml_grade(tmp_path / "ex1.py", "--seed", 1).stdout
