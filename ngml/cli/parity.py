"""`ngml parity`: Python against Octave."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ngml.cli.options import Data, Json, Offline, Seed, share_data_with_script
from ngml.errors import InputError


def parity(
    script: Annotated[
        Path | None, typer.Option(metavar="RUN.m", help="An Octave script of your own.")
    ] = None,
    port: Annotated[
        str | None, typer.Option(metavar="FILE_OR_MODULE", help="The port of its functions.")
    ] = None,
    rtol: Annotated[
        float | None,
        typer.Option(metavar="X", help="With --script: the relative tolerance.  [default: 1e-10]"),
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="With --script: how long it may run.")
    ] = 600,
    budget: Annotated[
        float | None,
        typer.Option(
            min=0,
            metavar="SECONDS",
            help="With --script: the time for comparing and varying calls.  [default: about 10 "
            "more than the script's own]",
        ),
    ] = None,
    settings: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="With --script: renames and the like.  [default: parity.toml, beside the port or "
            "the script]",
        ),
    ] = None,
    write_tests: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="With --script: leave pytest files that need no Octave."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The folder for the page.  [default: ngml-parity; with --script, none]",
        ),
    ] = None,
    json: Json = False,
    seed: Seed = 0,
    data: Data = None,
    offline: Offline = False,
) -> None:
    """Check Python functions against Octave.

    Alone, it checks every course function, and writes a page with both sources side by side.
    With --script and --port, it runs your script in a copy of its folder, and replays the calls
    to your functions on the Python functions of the same names.

    The exit status is 1 if a function differs or is left unproved, or if the script fails.

    \b
    Examples:
      ngml parity
      ngml parity --script run.m --port my_port.py
      ngml parity --script run.m --port my_package --out report --write-tests tests
    """
    if script and port:
        share_data_with_script(data)
        limits = {"timeout": timeout, "budget": budget, "seed": seed}
        ok = _script(script, port, settings, rtol, out, write_tests, json, **limits)
    elif script or port or settings or write_tests or rtol is not None or budget is not None:
        raise InputError("give both --script and --port, as in: --script run.m --port my_port.py")
    else:
        from ngml import datasets

        datasets.configure(data=data, offline=offline)
        ok = _course(out or Path("ngml-parity"), json, seed)
    if not ok:
        raise typer.Exit(1)


def _course(out: Path, json: bool, seed: int) -> bool:
    from ngml import datasets
    from ngml.course import proof
    from ngml.course.cases import CASES
    from ngml.course.reference import open_reference
    from ngml.report import terminal
    from ngml.report.blocks import Text
    from ngml.report.folder import OutputFolder
    from ngml.report.jsontext import to_json
    from ngml.report.page import INDEX, page_files
    from ngml.system.progress import track

    folder = OutputFolder(out, "parity")
    folder.check(INDEX)
    with open_reference() as reference:
        datasets.configure(data=reference.data)  # Python reads the very files that Octave does
        version = reference.octave.version
        rows = [row for c in track(CASES, "Comparing") for row in proof.prove(c, reference, seed)]
    folder.write(page_files(proof.as_page(rows, version, seed)))
    if json:
        facts = {"octave": version, "seed": seed, "report": out / INDEX}
        typer.echo(to_json({"functions": proof.as_json(rows), **facts}))
    else:
        terminal.show(*proof.as_blocks(rows, version), Text(f"The page: {out / INDEX}"))
    return not any(row.failures for row in rows)


def _script(
    script: Path,
    port: str,
    settings_file: Path | None,
    rtol: float | None,
    out: Path | None,
    tests: Path | None,
    json: bool,
    **limits: Any,
) -> bool:
    from ngml.parity.script.check import check_script
    from ngml.parity.script.lasting.writing import TestsFolder
    from ngml.parity.script.page import as_page
    from ngml.parity.script.settings import find_settings
    from ngml.report import terminal
    from ngml.report.blocks import Text
    from ngml.report.folder import OutputFolder
    from ngml.report.jsontext import to_json
    from ngml.report.page import INDEX, page_files

    settings = find_settings(settings_file, script, Path(port), rtol)
    tests_folder = TestsFolder(tests, script) if tests else None
    if out:
        OutputFolder(out, "parity").check(INDEX)
    results = check_script(script, port, settings, keep_calls=bool(tests), **limits)
    written = {}
    if out:
        OutputFolder(out, "parity").write(page_files(as_page(results)))
        written["report"] = out / INDEX
    if tests_folder:
        tests_folder.write(results)
        written["tests"] = tests_folder.file
    if json:
        typer.echo(to_json(results.as_json() | written))
    else:
        places = (Text(f"The {what}: {path}") for what, path in written.items())
        terminal.show(*results.as_blocks(), *places)
    return results.ok
