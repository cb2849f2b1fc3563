"""`ngml data`."""

from dataclasses import asdict

import typer

from ngml.cli.options import Data, Json, Offline


def data(folder: Data = None, offline: Offline = False, json: Json = False) -> None:
    """Show where the course's data files are, and download the rest.

    Exits with 1 if a file remains missing or is damaged.

    \b
    Examples:
      ngml data
      ngml data --data ~/coursera --offline
    """
    from ngml.datasets import configure
    from ngml.datasets.inventory import describe, take_stock
    from ngml.report.jsontext import to_json
    from ngml.report.terminal import show

    configure(folder, offline)
    entries = take_stock()
    if json:
        typer.echo(to_json({"files": [asdict(entry) | {"ok": entry.ok} for entry in entries]}))
    else:
        show(*describe(entries))
    if not all(entry.ok for entry in entries):
        raise typer.Exit(1)
