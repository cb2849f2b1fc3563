"""`ngml grade`: the offline grader."""

from pathlib import Path
from typing import Annotated

import typer

from ngml.cli.options import Data, Json
from ngml.errors import InputError, NgmlError


def grade(
    path: Annotated[
        Path,
        typer.Argument(
            metavar="PATH", help="A Python file, a notebook, an Octave file, or a folder of them."
        ),
    ] = Path(),
    exercise: Annotated[
        list[str] | None,
        typer.Option("--exercise", "-e", metavar="N", help="Only this one, 1 to 8. May repeat."),
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Grade again on every save.")] = False,
    whole_class: Annotated[
        bool, typer.Option("--class", help="PATH has one folder a student: write gradebook.csv.")
    ] = False,
    out: Annotated[
        Path, typer.Option("--out", metavar="DIR", help="The folder for gradebook.csv.")
    ] = Path(),
    json: Json = False,
    seed: Annotated[
        int | None,
        typer.Option("--seed", min=0, metavar="N", help="Repeat the inputs of an earlier grading."),
    ] = None,
    data: Data = None,
) -> None:
    """Grade solutions in Python or Octave, and say what is wrong.

    The exit status is 1 if points are missing or a part is wrong. The code runs with your rights:
    this is no sandbox.

    \b
    Examples:
      ngml grade ex1.py
      ngml grade my-course --exercise 4 --watch
      ngml grade --class submissions
    """
    from ngml import datasets
    from ngml.grading import gradebook
    from ngml.grading.grader import exercise_numbers, fresh_seed, grade_path
    from ngml.grading.watch import saves
    from ngml.report import terminal
    from ngml.report.blocks import Notice, Text
    from ngml.report.folder import OutputFolder
    from ngml.report.jsontext import to_json

    if watch and (whole_class or json):
        raise InputError("--watch goes with neither --class nor --json. Leave one out.")
    if not path.exists():
        raise InputError(f"there is no file or folder {path}")
    numbers = exercise_numbers(exercise or [])
    seed = fresh_seed() if seed is None else seed
    datasets.configure(data=data, offline=True)

    if whole_class:
        folder, written = OutputFolder(out, "grade"), out / gradebook.GRADEBOOK
        folder.check(written.name)
        students = gradebook.grade_class(path, seed, numbers, out)
        folder.write({written.name: gradebook.as_csv(gradebook.gradebook(students, parts=True))})
        if json:
            listed = [student.as_json() for student in students]
            typer.echo(to_json({"students": listed, "seed": seed, "gradebook": written}))
        else:
            summary = gradebook.gradebook(students, parts=False)
            terminal.show(summary, Text(f"The gradebook, with every part: {written}"))
    elif watch:
        from rich.console import Console

        for _ in saves(path):
            try:
                blocks = list(grade_path(path, seed, numbers).as_blocks())
            except NgmlError as error:  # the next save may mend it
                blocks = [Notice(str(error))]
            Console().clear()
            terminal.show(*blocks, Text("Waiting for the next save. Ctrl-C ends this."))
    else:
        grades = grade_path(path, seed, numbers)
        if json:
            typer.echo(to_json(grades.as_json()))
        else:
            terminal.show(*grades.as_blocks())
        if not grades.ok:
            raise typer.Exit(1)
