"""`ngml predict`: a saved model on new rows."""

from pathlib import Path
from typing import Annotated

import typer

from ngml.cli.options import Json


def predict(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="What `ngml fit` wrote.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Its columns are matched by name.")],
    details: Annotated[
        bool, typer.Option("--details", help="Add the probability, distance or log-density.")
    ] = False,
    json: Json = False,
) -> None:
    """Print a prediction for each row of a table, in order, as CSV.

    \b
    Example:
      ngml predict model new-patients.csv > predictions.csv
    """
    from ngml.report.jsontext import to_json
    from ngml.workflow.model import load, predictions_csv

    values, extra = load(folder).predict_with_details(file)
    extra = extra if details else {}
    if json:
        typer.echo(to_json({"predictions": values, **extra}))
    else:
        typer.echo(predictions_csv(values, extra), nl=False)
