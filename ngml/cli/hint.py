"""`ngml hint`."""

import textwrap
from typing import Annotated

import typer

from ngml.errors import InputError


def hint(
    exercise: Annotated[str, typer.Argument(metavar="EXERCISE", help="ex1 to ex8.")],
    function: Annotated[
        str | None, typer.Argument(metavar="FUNCTION", help="One of its graded functions.")
    ] = None,
    step: Annotated[int, typer.Option("--step", min=1, metavar="N", help="Which hint.")] = 1,
    octave: Annotated[bool, typer.Option("--octave", help="For Octave, not Python.")] = False,
) -> None:
    """Give a hint for a graded function, in steps from the idea to nearly the code.

    \b
    Examples:
      ngml hint ex4 nnCostFunction
      ngml hint ex1 computeCost --step 3 --octave
    """
    from ngml.course.hints import find_task

    task = find_task(exercise, function)
    steps = task.steps("octave" if octave else "python")
    name = f"ex{task.exercise} {task.function}"
    if step > len(steps):
        raise InputError(f"{name} has {len(steps)} hints. The last is --step {len(steps)}.")
    text = steps[step - 1]
    typer.echo(f"{name}: hint {step} of {len(steps)}\n")
    typer.echo(text if step == len(steps) else textwrap.fill(text, 80))
    if step == len(steps):
        typer.echo("\nThat was the last hint. `ngml grade` shows an input on which yours fails.")
    else:
        label = "Next, nearly the code" if step + 1 == len(steps) else "Next"
        typer.echo(f"\n{label}: ngml hint {name} --step {step + 1}{' --octave' * octave}")
