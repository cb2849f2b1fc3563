"""`ngml compress`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ngml.cli.options import Json, Seed


def compress(
    image: Annotated[Path, typer.Argument(metavar="IMAGE", help="A JPEG, PNG or other picture.")],
    colours: Annotated[
        int,
        typer.Option("--colours", "--colors", min=2, max=256, metavar="K", help="At most so many."),
    ] = 16,
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="FILE", help="The PNG to write.  [default: IMAGE-K.png]"),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that exists.")] = False,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Reduce a picture to a few colours by K-means, as ex7 does, and write it as a palette PNG.

    \b
    Examples:
      ngml compress photo.jpg
      ngml compress logo.png --colours 8 --out small.png
    """
    from ngml.report.jsontext import to_json
    from ngml.system.progress import progress
    from ngml.workflow.compression import compress_picture

    with progress("Choosing colours"):
        result = compress_picture(image, colours, out, force, seed)
    typer.echo(to_json(asdict(result)) if json else str(result))
