"""`ngml grade --class`."""

import csv
import io
import re

from hypothesis import given
from hypothesis import strategies as st

from ngml.grading.gradebook import as_csv
from ngml.report.blocks import Table
from tests.grading.test_command import COST, ngml_grade


def test_each_student_gets_a_row_whatever_the_others_do(tmp_path):
    work = {
        "=1+1": COST.format(2),
        "broken": "def computeCost(:",
        "empty": "",
        "Zoë": COST.format(1),
    }
    for name, source in work.items():
        (tmp_path / name).mkdir()
        if source:
            (tmp_path / name / "ex1.py").write_text(source)
    assert ngml_grade("--class", tmp_path, "--out", tmp_path, "--seed", 5).exit_code == 0
    text = (tmp_path / "gradebook.csv").read_text("utf-8-sig")
    rows = {row["student"]: row for row in csv.DictReader(io.StringIO(text))}
    totals = {name: row["total"] for name, row in rows.items()}
    assert totals == {"'=1+1": "40", "broken": "0", "empty": "0", "Zoë": "0"}
    assert rows["'=1+1"]["ex1 computeCost"] == "40"
    assert rows["empty"]["problem"]


def test_a_gradebook_is_replaced_only_while_it_is_untouched(tmp_path):
    (tmp_path / "class" / "a").mkdir(parents=True)
    words = "--class", tmp_path / "class", "--out", tmp_path
    assert [ngml_grade(*words).exit_code for _ in range(2)] == [0, 0]
    (tmp_path / "gradebook.csv").write_text("my own marks")
    assert ngml_grade(*words).exit_code == 2
    assert (tmp_path / "gradebook.csv").read_text() == "my own marks"


@given(st.text('=+-@\t\r\n ,;"a1', max_size=6))
def test_no_cell_is_a_formula_under_any_separator(name):
    text = as_csv(Table(["student", "problem"], [[name, name]])).decode("utf-8-sig")
    for separator in ",;\t":
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        assert not any(re.match(r"\s*[-=+@]", cell) for row in rows for cell in row)
