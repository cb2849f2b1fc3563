"""The options that several commands share, as annotations: `def run(seed: Seed = 0)`."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

Data = Annotated[
    Path | None,
    typer.Option(
        "--data",
        metavar="DIR",
        help="The folder with the course's data files.  [default: $NGML_DATA]",
    ),
]
Offline = Annotated[bool, typer.Option("--offline", help="Download nothing.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to write to.")]
Workers = Annotated[
    int | None,
    typer.Option("--workers", min=1, metavar="N", help="Map-reduce on N local Dask workers."),
]
Cluster = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", help="Map-reduce on a running Dask cluster."),
]
Seed = Annotated[
    int, typer.Option("--seed", min=0, metavar="N", help="The same seed gives the same results.")
]


def _reading(flag: str, metavar: str, text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=f"{text}  [default: found from the file]")


Sheet = Annotated[str | None, _reading("--sheet", "NAME", "The sheet: its name, or 1, 2, ….")]
Separator = Annotated[
    str | None, _reading("--separator", "MARK", "Between cells: a character, tab or space.")
]
Decimal = Annotated[str | None, _reading("--decimal", "MARK", "The decimal mark: point or comma.")]
Encoding = Annotated[str | None, _reading("--encoding", "NAME", "Such as cp1251 or shift-jis.")]
Dates = Annotated[
    str | None, _reading("--dates", "ORDER", "How to read 01/02/03: dmy, mdy or ymd.")
]
Header = Annotated[
    bool | None, _reading("--header/--no-header", "", "Whether a line names the columns.")
]


def share_data_with_script(data: Path | None = None) -> None:
    """Name the data's folder by its full path, since a user's script runs elsewhere."""
    if folder := data or os.environ.get("NGML_DATA"):
        os.environ["NGML_DATA"] = str(Path(folder).resolve())
