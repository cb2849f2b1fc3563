"""What this installation holds: its bundled folders, optional dependencies and lazy names."""

from collections.abc import Callable, Mapping
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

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


def on_first_use(package: str, exports: Mapping[str, str]) -> Callable[[str], Any]:
    """Return a package's `__getattr__`. `exports` has each module's names, parted by spaces."""

    def get(name: str) -> Any:
        for module, names in exports.items():
            if name in names.split():
                return getattr(import_module(module, package), name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return get
