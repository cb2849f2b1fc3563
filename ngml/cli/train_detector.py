"""`ngml train-detector`."""

from pathlib import Path
from typing import Annotated

import typer

from ngml.cli.options import Seed
from ngml.errors import InputError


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
    from ngml.datasets.pictures import read_picture
    from ngml.system.files import check_writable
    from ngml.system.progress import progress
    from ngml.vision import detector
    from ngml.vision.labels import read_labels

    check_writable(out, replace=force, advice="Choose another name with --out, or add --force.")
    test = read_labels(folder, "test") if hold_out else {}
    labels = {path: boxes for path, boxes in read_labels(folder).items() if path not in test}
    if hold_out and not (any(test.values()) and any(labels.values())):
        raise InputError(f"{folder} has too few photos with boxes for --hold-out")
    with progress("Training"):
        trained = detector.train_detector(labels, seed, effort)
    trained.save(out, overwrite=force)
    typer.echo(f"Wrote {out}, from {sum(map(len, labels.values()))} boxes in {len(labels)} photos")
    if test:
        saved = detector.Detector.load(out)
        found = [saved.find(read_picture(path), 0) for path in test]
        precision = detector.average_precision(found, list(test.values()))
        typer.echo(f"Average precision on {len(test)} other photos: {precision:.3f}")
