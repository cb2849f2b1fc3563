"""Octave's built-in functions. Each topic adds its rows to the one `table.BUILT_IN`."""

from ngml.parity.translate.library import (
    algebra,
    arranging,
    containers,
    elementwise,
    making,
    reducing,
    searching,
    sizes,
    text,
)

__all__ = [
    "algebra",
    "arranging",
    "containers",
    "elementwise",
    "making",
    "reducing",
    "searching",
    "sizes",
    "text",
]
