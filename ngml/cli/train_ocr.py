"""`ngml train-ocr`: rebuild the OCR weights."""

from pathlib import Path
from typing import Annotated

import typer

from ngml.cli.options import Seed
from ngml.errors import InputError


def train_ocr(
    photos: Annotated[Path, typer.Argument(metavar="FOLDER", help="Photos with a labels.json.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new file.")] = Path("text.npz"),
    seed: Seed = 0,
) -> None:
    """Train photo OCR's three networks, on synthetic text and on labelled photos.

    It needs Debian's font and word-list packages, and names them if they are missing.

    \b
    Example:
      ngml train-ocr scene_text --out text.npz
    """
    from ngml.system.files import atomically
    from ngml.system.progress import progress
    from ngml.vision.text.building import build_readers, build_spotter, packed

    if out.exists():
        raise InputError(f"{out} exists. Name another file with --out.")
    with progress("Training"), atomically(out) as draft:
        draft.write_bytes(packed(build_spotter(photos, seed) | build_readers(photos, seed)))
    typer.echo(f"The weights are in {out}. Use them with `ngml ocr --weights {out}`.")
