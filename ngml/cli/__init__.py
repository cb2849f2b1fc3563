"""The `ngml` command. Each subcommand's module holds its arguments and nothing else.

To add a command, put its name in `COMMANDS`: `ngml/cli/NAME.py` defines the function `NAME`.
That module imports its feature inside the function, so that `ngml --help` stays quick.
"""

import atexit
import gc
import io
import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer

from ngml import __version__
from ngml.errors import NgmlError

COMMANDS = (
    "run",
    "start",
    "grade",
    "hint",
    "compress",
    "data",
    "parity",
    "translate",
    "fit",
    "predict",
    "ocr",
    "train-ocr",
    "detect",
    "train-detector",
    "bench",
)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,  # plain help needs no import of rich
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"ngml {__version__}")
        raise typer.Exit


@app.callback()
def _ngml(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """The exercises of Andrew Ng's Machine Learning course, proved against Octave.

    \b
    Example:
      ngml run all
    """


def _stop(message: str, status: int) -> NoReturn:
    typer.echo(f"ngml: {message}", err=True)
    raise typer.Exit(status)


def _without_traceback(command: Callable[..., None]) -> Callable[..., None]:
    """Turn what the user can mend into one line on standard error."""

    @wraps(command)
    def guarded(**arguments: Any) -> None:
        try:
            command(**arguments)
        except BrokenPipeError:
            raise  # as in `ngml … | head`, which typer ends quietly
        except NgmlError as error:
            _stop(str(error), 2)
        except OSError as error:
            _stop(f"{error.filename}: {error.strerror}" if error.filename else str(error), 2)
        except KeyboardInterrupt:
            _stop("interrupted", 130)

    return guarded


for _name in COMMANDS:
    _word = _name.replace("-", "_")
    app.command(_name)(_without_traceback(getattr(import_module(f"ngml.cli.{_word}"), _word)))


def main() -> None:
    """Run the command line. Exit status: 0 success, 1 a check failed, 2 bad input."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a file its old code page. A terminal keeps its own encoding.
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )
    # Python's searches for garbage among SciPy's objects take longer than most of the scripts do.
    # So skip the search at exit and, for scripts, those that importing would set off.
    atexit.register(gc.freeze)
    if sys.argv[1:2] == ["run"]:
        gc.set_threshold(200_000)
    app(prog_name="ngml")
