"""Grading a class, one folder a student, into a CSV file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ngml.course.parts import PARTS
from ngml.errors import InputError, MissingExtraError, NgmlError
from ngml.grading.grader import grade_path
from ngml.grading.results import Grades
from ngml.parity import OctaveNotFoundError
from ngml.report.blocks import Table
from ngml.report.spreadsheet import csv_text
from ngml.system.progress import track

GRADEBOOK = "gradebook.csv"


@dataclass(frozen=True)
class Student:
    """A folder's grades, or the problem that kept it from being graded."""

    name: str
    grades: Grades
    problem: str = ""

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, "problem": self.problem, **self.grades.as_json()}


def grade_class(folder: Path, seed: int, exercises: Sequence[int], out: Path) -> list[Student]:
    """Grade every folder in `folder`, but for hidden ones and `out`, on the same inputs."""
    if not folder.is_dir():
        raise InputError(f"--class needs a folder with one folder a student; {folder} is none.")
    folders = [
        each
        for each in sorted(folder.iterdir())
        if each.is_dir() and not each.name.startswith((".", "__"))
        if each.resolve() != out.resolve()
    ]
    if not folders:
        raise InputError(f"{folder} holds no folders. --class needs one for each student.")
    return [_student(each, seed, exercises) for each in track(folders, "Students")]


def _student(folder: Path, seed: int, exercises: Sequence[int]) -> Student:
    name = folder.name.encode(errors="backslashreplace").decode()
    try:
        grades = grade_path(folder, seed, exercises)
    except (OctaveNotFoundError, MissingExtraError):
        raise  # no fault of the student's, who must not get 0 for it
    except (NgmlError, OSError) as error:
        return Student(name, Grades([], seed), str(error))
    return Student(name, grades, " ".join(grades.warnings))


def gradebook(students: Sequence[Student], *, parts: bool) -> Table:
    """Return a row a student: the total and each exercise, and with `parts` each part."""
    numbers = sorted({number for each in students for number in each.grades.by_exercise()})
    listed = [part for part in PARTS if parts and part.points and part.exercise in numbers]
    rows = []
    for student in students:
        earned = {result.part: result.points for result in student.grades.results}
        sums = [sum(earned.get(part, 0) for part in PARTS if part.exercise == n) for n in numbers]
        details = [earned.get(part, 0) for part in listed]
        rows.append(
            [student.name, sum(sums), *sums, *details, student.grades.seed, student.problem]
        )
    titles = [*(f"ex{number}" for number in numbers), *map(str, listed)]
    return Table(["student", "total", *titles, "seed", "problem"], rows)


def as_csv(table: Table) -> bytes:
    """Write a table for a spreadsheet. Excel needs the byte-order mark."""
    return csv_text([table.columns, *table.rows]).encode("utf-8-sig", "backslashreplace")
