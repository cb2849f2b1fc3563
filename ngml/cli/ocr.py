"""`ngml ocr`: the words in photographs."""

from pathlib import Path
from typing import Annotated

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
    from ngml.vision.photos import report_photos
    from ngml.vision.text.correction import read_words
    from ngml.vision.text.pipeline import THRESHOLD, WEIGHTS, load_pipeline

    pipeline = load_pipeline(read_words(words) if words else None, weights or WEIGHTS)
    least = THRESHOLD if threshold is None else threshold
    raise typer.Exit(
        report_photos(images, lambda grey: pipeline.find(grey, least), "L", json, draw)
    )
