"""Options for `fmincg` and `fminunc`, written as in Octave."""

from collections.abc import Mapping
from typing import Any

from ngml.algorithms.checks import mismatch

_NAMES = ("Display", "GradObj", "MaxIter", "TolFun", "TolX")
_SPELLING = {name.lower(): name for name in _NAMES}


def optimset(*pairs: Any, **named: Any) -> dict[str, Any]:
    """Return a dict of options: `optimset("GradObj", "on", "MaxIter", 400)`.

    Keywords work too, and a first argument that is a dict is updated, as in Octave. The names
    are MaxIter, GradObj, TolFun, TolX and Display, in any letter case. Display has no effect.
    """
    options: dict[Any, Any] = {}
    if pairs and isinstance(pairs[0], Mapping):
        options, pairs = dict(pairs[0]), pairs[1:]
    if len(pairs) % 2:
        raise mismatch("options", "names and values in pairs", f"{len(pairs)} arguments")
    items = [*options.items(), *zip(pairs[::2], pairs[1::2], strict=True), *named.items()]
    for name, _ in items:
        if str(name).lower() not in _SPELLING:
            raise mismatch("options", f"names among {', '.join(_NAMES)}", repr(name))
    return {_SPELLING[name.lower()]: value for name, value in items}


def as_options(options: Mapping[str, Any] | None) -> dict[str, Any]:
    """Return an optimiser's `options` argument with each name in its usual spelling."""
    if options is not None and not isinstance(options, Mapping):
        raise mismatch("options", "a dict such as {'MaxIter': 50}", f"{options!r:.60}")
    return optimset(options or {})
