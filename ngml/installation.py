"""What this installation holds: its bundled folders and its optional dependencies."""

from importlib.util import find_spec
from pathlib import Path

from ngml.errors import MissingExtraError

_PACKAGE = Path(__file__).parent


def bundled(folder: str) -> Path:
    """Return `octave_reference` or `ex_data`: inside a wheel's package, beside a checkout's."""
    inside = _PACKAGE / folder
    return inside if inside.is_dir() else _PACKAGE.parent / folder


def require(module: str, extra: str) -> None:
    """Raise an error that gives the install command unless `module` can be imported."""
    if find_spec(module) is None:
        raise MissingExtraError(
            f"this needs {module}, which comes with ngml's '{extra}' extra. "
            f'In a clone of ngml, run: pip install ".[{extra}]"'
        )
