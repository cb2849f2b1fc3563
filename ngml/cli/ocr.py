"""`ngml ocr`: the words in photographs."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ngml.cli.options import Json


def ocr(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="JPEG, PNG and more.")],
    words: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your word list, in place of the general one."),
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, metavar="X", help="The lowest score to report.")
    ] = None,
    weights: Annotated[
        Path | None, typer.Option(metavar="FILE", help="What `ngml train-ocr` wrote.")
    ] = None,
    draw: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Draw the words on copies in this folder.")
    ] = None,
    json: Json = False,
) -> None:
    """Print the words in photographs, with their boxes and scores.

    \b
    Example:
      ngml ocr shop.jpg sign.png --draw marked
    """
    import re

    from ngml.datasets import readFile
    from ngml.vision.photos import report_photos
    from ngml.vision.text.pipeline import THRESHOLD, WEIGHTS, load_pipeline

    known = re.findall(r"[\w'&/-]+", readFile(words)) if words else None
    pipeline = load_pipeline(known, weights or WEIGHTS)

    def find(grey: Any) -> list[dict[str, Any]]:
        found = pipeline.read(grey, THRESHOLD if threshold is None else threshold)
        return [word._replace(score=round(word.score, 3))._asdict() for word in found]

    raise typer.Exit(report_photos(images, find, "L", json, draw))
