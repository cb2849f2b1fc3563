"""`ngml translate`: Octave to NumPy."""

import os
from pathlib import Path
from typing import Annotated

import typer

from ngml.cli.options import Json, Seed, share_data_with_script
from ngml.errors import InputError


def translate(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A .m file, or a folder of them.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The Python file.")] = Path("port.py"),
    script: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="RUN.m", help="An Octave script that calls the functions. May be repeated."
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the Python file.")] = False,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long a script may run.")
    ] = 600,
    budget: Annotated[
        float | None,
        typer.Option(
            min=0, metavar="SECONDS", help="The time for comparing.  [default: about 1 a function]"
        ),
    ] = None,
    json: Json = False,
    seed: Seed = 0,
) -> None:
    """Translate Octave or MATLAB functions into NumPy, and prove each against Octave.

    It watches your script call the functions, to learn what they take. It then makes the same
    calls, and varied ones, in both languages. With no script, it drafts from the source alone.

    The exit status is 1 if a function differs, or if a script fails.

    \b
    Examples:
      ngml translate legacy --script legacy/run.m --out port.py
      ngml translate smooth.m --out smooth.py
    """
    from ngml.parity.script.settings import find_settings
    from ngml.parity.translate import proving, verdicts
    from ngml.report import terminal
    from ngml.report.blocks import Text
    from ngml.report.jsontext import to_json
    from ngml.system.files import write_file

    if out.suffix != ".py" or out.is_dir():
        raise InputError(f"--out: expected a file whose name ends in .py; got {out}")
    if os.path.lexists(out) and not force:
        raise InputError(f"{out} is already there. Give another --out, or --force to replace it.")
    share_data_with_script()
    settings = find_settings(None, script[0], out, None) if script else None
    done = proving.translate(path, script or (), settings, timeout, budget, seed)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_file(out, done.code.encode(), replace=force)
    if json:
        functions = [each.as_json() for each in done.verdicts]
        typer.echo(to_json({"functions": functions, "out": out, "failures": done.failures}))
    else:
        failures = (Text(f"The script failed. {each}") for each in done.failures)
        terminal.show(
            *verdicts.as_blocks(done.verdicts), *failures, Text(f"The translation: {out}")
        )
    if done.failures or any(each.state is verdicts.State.DIFFERS for each in done.verdicts):
        raise typer.Exit(1)
