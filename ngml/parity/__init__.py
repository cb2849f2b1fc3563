"""Call Octave code from Python and compare its answers with a port's.

    with Octave() as octave:
        expected = octave.folder("legacy").call("smooth", x, 3)
    result = compare(smooth(x, 3), expected)
    assert result.ok, result.message

In pytest, the `parity` fixture does all that: `parity("legacy").check(smooth, x, 3)`.
Names load on first use, so importing this package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ngml.parity.calls import Call as Call
    from ngml.parity.calls import Outcome as Outcome
    from ngml.parity.comparison import compare as compare
    from ngml.parity.errors import OctaveCrashError as OctaveCrashError
    from ngml.parity.errors import OctaveError as OctaveError
    from ngml.parity.errors import OctaveNotFoundError as OctaveNotFoundError
    from ngml.parity.errors import OctaveTimeoutError as OctaveTimeoutError
    from ngml.parity.errors import ParityError as ParityError
    from ngml.parity.launch import find_octave as find_octave
    from ngml.parity.rules import Comparison as Comparison
    from ngml.parity.rules import Rule as Rule
    from ngml.parity.session import Folder as Folder
    from ngml.parity.session import Octave as Octave
    from ngml.parity.storage import load_input as load_input
    from ngml.parity.stream import octave_stream as octave_stream
    from ngml.parity.values import Cell as Cell
    from ngml.parity.values import Handle as Handle
    from ngml.parity.values import Opaque as Opaque
    from ngml.parity.values import StructArray as StructArray
    from ngml.parity.values import Twin as Twin
    from ngml.parity.values import Typed as Typed

_EXPORTS = {
    "calls": ("Call", "Outcome"),
    "comparison": ("compare",),
    "errors": (
        "OctaveCrashError",
        "OctaveError",
        "OctaveNotFoundError",
        "OctaveTimeoutError",
        "ParityError",
    ),
    "launch": ("find_octave",),
    "rules": ("Comparison", "Rule"),
    "session": ("Folder", "Octave"),
    "storage": ("load_input",),
    "stream": ("octave_stream",),
    "values": ("Cell", "Handle", "Opaque", "StructArray", "Twin", "Typed"),
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
