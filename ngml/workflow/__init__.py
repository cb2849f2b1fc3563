"""The course's method on a user's own table: `fit` a model, save it, `load` it, and predict."""

from importlib import import_module
from typing import Any

_MODULES = {"fit": "fitting", "load": "model", "Model": "model"}


def __getattr__(name: str) -> Any:
    """Import a name on first use: pandas is slow to load."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
