"""`ngml parity`: Python against Octave."""

from pathlib import Path

import typer

from ngml.cli.options import Data, Json, Offline, Out, Seed


def parity(
    out: Out = Path("ngml-parity"),
    json: Json = False,
    seed: Seed = 0,
    data: Data = None,
    offline: Offline = False,
) -> None:
    """Check Python functions against Octave.

    Alone, it checks every course function, and writes a page with both sources side by side.
    The exit status is 1 if a function differs.

    \b
    Example:
      ngml parity
    """
    from ngml import datasets

    datasets.configure(data=data, offline=offline)
    if not _course(out, json, seed):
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
    from ngml.report.progress import track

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
