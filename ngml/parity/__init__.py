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
    from ngml.parity.comparing.rules import Comparison as Comparison
    from ngml.parity.comparing.rules import Rule as Rule
    from ngml.parity.comparing.walk import compare as compare
    from ngml.parity.errors import OctaveCrashError as OctaveCrashError
    from ngml.parity.errors import OctaveError as OctaveError
    from ngml.parity.errors import OctaveNotFoundError as OctaveNotFoundError
    from ngml.parity.errors import OctaveTimeoutError as OctaveTimeoutError
    from ngml.parity.errors import ParityError as ParityError
    from ngml.parity.octave.calls import Call as Call
    from ngml.parity.octave.calls import Outcome as Outcome
    from ngml.parity.octave.executable import find_octave as find_octave
    from ngml.parity.octave.random_stream import octave_stream as octave_stream
    from ngml.parity.octave.session import Folder as Folder
    from ngml.parity.octave.session import Octave as Octave
    from ngml.parity.octave.values import Cell as Cell
    from ngml.parity.octave.values import Handle as Handle
    from ngml.parity.octave.values import Opaque as Opaque
    from ngml.parity.octave.values import StructArray as StructArray
    from ngml.parity.octave.values import Twin as Twin
    from ngml.parity.octave.values import Typed as Typed
    from ngml.parity.testing.json_format import load_input as load_input

_EXPORTS = {
    "octave.calls": ("Call", "Outcome"),
    "comparing.walk": ("compare",),
    "errors": (
        "OctaveCrashError",
        "OctaveError",
        "OctaveNotFoundError",
        "OctaveTimeoutError",
        "ParityError",
    ),
    "octave.executable": ("find_octave",),
    "comparing.rules": ("Comparison", "Rule"),
    "octave.session": ("Folder", "Octave"),
    "testing.json_format": ("load_input",),
    "octave.random_stream": ("octave_stream",),
    "octave.values": ("Cell", "Handle", "Opaque", "StructArray", "Twin", "Typed"),
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
