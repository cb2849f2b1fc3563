"""A task as the text at the head of its function."""

import textwrap

from ngml.course.hints import Task
from ngml.course.parts import PARTS

WIDTH = 88
TODO = "Replace the next line with your code."


def statement(task: Task, language: str) -> str:
    """Return the task with its formula, shapes and points."""
    hint = f"ngml hint ex{task.exercise} {task.function}{' --octave' * (language == 'octave')}"
    width = max(map(len, task.shapes)) + 3
    paragraphs = [
        textwrap.fill(task.task, WIDTH),
        textwrap.indent(task.formula, "    "),
        *(
            "\n".join([title, *(_variable(task, name, language, width) for name in names)])
            for title, names in (("Takes", task.arguments), ("Returns", task.outputs))
            if names
        ),
        textwrap.fill(task.usage.get(language, ""), WIDTH),
        f"{textwrap.fill(_points(task), WIDTH)}\nHints: {hint}",
    ]
    return "\n\n".join(filter(None, paragraphs))


def _variable(task: Task, name: str, language: str, width: int) -> str:
    shape, _, remark = task.shapes[name].partition(": ")
    sizes = task.sizes(name)
    if sizes and language == "python":
        shape = f"({', '.join(sizes)}{',' * (len(sizes) == 1)})"
    elif sizes:
        sides = [*shape.split(", "), "1"][:2]
        shape = " × ".join(f"({side})" if "+" in side else side for side in sides)
    if name == "lambda" and language == "python":
        name = "lambda_"
    return f"    {name:<{width}}{shape:<11}  {remark}".rstrip()


def _points(task: Task) -> str:
    parts = [p for p in PARTS if (p.exercise, p.function) == (task.exercise, task.function)]
    if len(parts) == 1:
        text = f"Points: {parts[0].points}." if parts[0].points else "Optional: no points."
    else:
        text = f"Points: {', '.join(f'{part.part} {part.points}' for part in parts)}."
        text += " You can earn the cost's first: until you write grad, let it be zeros."
    return text
