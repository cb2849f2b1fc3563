"""`ngml bench`: ngml beside Octave and the Python peers."""

import os
from pathlib import Path
from typing import Annotated

import typer

from ngml.cli.options import Data, Json, Offline, Out


def bench(
    workloads: Annotated[
        list[str] | None, typer.Argument(metavar="[WORKLOAD]...", help="By default, all.")
    ] = None,
    list_them: Annotated[bool, typer.Option("--list", help="Only list the workloads.")] = False,
    no_octave: Annotated[
        bool, typer.Option("--no-octave", help="Leave out Octave, which takes most of the time.")
    ] = False,
    photos: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            exists=True,
            file_okay=False,
            help="Labelled photos, in scene_text/ and pedestrians/.  [default: $NGML_PHOTOS]",
        ),
    ] = None,
    out: Out = Path("ngml-bench"),
    json: Json = False,
    data: Data = None,
    offline: Offline = False,
) -> None:
    """Time ngml beside the Octave reference and the fastest Python peers.

    It prints a table and writes a page with a chart. All workloads take many minutes, and need
    an otherwise idle machine. A side that is not installed is left out.

    \b
    Examples:
      ngml bench oneVsAll pca
      ngml bench --no-octave --json
    """
    from ngml import datasets
    from ngml.bench import results
    from ngml.bench.measure import measure
    from ngml.bench.workloads import select, vision
    from ngml.report import terminal
    from ngml.report.blocks import Notice, Table, Text
    from ngml.report.folder import OutputFolder
    from ngml.report.jsontext import to_json
    from ngml.report.page import INDEX, page_files
    from ngml.system.progress import track

    chosen = select(workloads or [])
    if list_them:
        terminal.show(Table(("Workload", "Job"), [(each.name, each.title) for each in chosen]))
        return
    folder = OutputFolder(out, "bench")
    folder.check(INDEX, "bench.json")
    datasets.configure(data=data, offline=offline)
    if photos:
        os.environ[vision.PHOTOS] = str(photos.absolute())  # each side runs in a new process

    measured, absent = [], set[str]()
    for workload in track(chosen, "Timing"):
        wanted = [side for side in workload.sides if not (no_octave and side == "octave")]
        absent |= set(wanted) - set(workload.available())
        timings = measure(workload, [side for side in wanted if side not in absent])
        measured.append(results.Result(workload, timings))
    text = to_json(results.as_json(measured) | {"not_installed": sorted(absent)})
    folder.write(page_files(results.as_page(measured)) | {"bench.json": text.encode()})
    if json:
        typer.echo(text)
        return
    terminal.show(*results.as_blocks(measured), Text(f"The page, with a chart: {out / INDEX}"))
    if absent:
        advice = 'In a clone of ngml, run: pip install ".[bench]" && python make.py octave'
        advice += ". Tesseract is Debian's tesseract-ocr." * ("Tesseract" in absent)
        terminal.show(Notice(f"Not installed, so left out: {', '.join(sorted(absent))}. {advice}"))
