"""`ngml train-detector`."""

from pathlib import Path
from typing import Annotated

import typer

from ngml.cli.options import Seed


def train_detector(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Photos and a labels.json.")],
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="The .npz file to write.")],
    hold_out: Annotated[
        bool,
        typer.Option("--hold-out", help="Keep about 40% of the photos back, and test on them."),
    ] = False,
    effort: Annotated[
        float, typer.Option("--effort", min=0.01, max=4, metavar="X", help="Train X times as long.")
    ] = 1.0,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that exists.")] = False,
    seed: Seed = 0,
) -> None:
    """Train a detector on your own boxes, for `ngml detect --model FILE`.

    \b
    FOLDER/labels.json gives every box of each photo, in pixels:
      {"photo.jpg": [{"box": [left, top, right, bottom]}], "empty.jpg": []}

    \b
    Example:
      ngml train-detector cones --out cones.npz --hold-out
    """
    from ngml.system.files import check_writable
    from ngml.system.progress import progress
    from ngml.vision import detector
    from ngml.vision.labels import held_out, read_labels

    check_writable(out, replace=force, advice="Choose another name with --out, or add --force.")
    labels, test = held_out(folder) if hold_out else (read_labels(folder), {})
    with progress("Training"):
        trained = detector.train_detector(labels, seed, effort)
    trained.save(out, overwrite=force)
    typer.echo(f"Wrote {out}, from {sum(map(len, labels.values()))} boxes in {len(labels)} photos")
    if test:
        precision = detector.Detector.load(out).precision_on(test)
        typer.echo(f"Average precision on {len(test)} other photos: {precision:.3f}")
