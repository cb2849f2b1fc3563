"""What a run shows of a function, and what the callers of its translation need to know."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ngml.parity.translate.values.types import Type


class Target(NamedTuple):
    """What a function handle calls: its source, and the types of the values that it captured."""

    source: str
    captured: tuple[tuple[str, Type], ...] = ()


@dataclass
class Trace:
    """What happened within a few calls.

    types: of what each line gave to each name.
    grown: the names whose values grew by an assignment to a part.
    texts: the last text that each name held, if that was the same in all the calls.
    """

    types: dict[tuple[int, str], Type] = field(default_factory=dict)
    grown: set[str] = field(default_factory=set)
    texts: dict[str, str] = field(default_factory=dict)


@dataclass
class Seen:
    """The types of a function's values, and the fewest arguments that it got.

    is_run: they come from a run, and not from the translation of a caller.
    """

    inputs: Sequence[Type] = ()
    outputs: Sequence[Type | None] = ()
    fewest: int = 0
    globals: dict[str, Type] = field(default_factory=dict)
    is_run: bool = False
    trace: Callable[[], Trace] = Trace


@dataclass
class Signature:
    """A translated function, from outside.

    follows: for each output, the inputs that it was made from element by element, if any.
    calls: for an input that is a function, the arguments that it is given.
    is_fresh: no output shares memory with an input.
    is_settled: it is not still being translated, as it is for a recursive call.
    """

    name: str
    inputs: Sequence[Type | None]
    outputs: Sequence[Type | None]
    follows: Sequence[frozenset[int]] = ()
    calls: dict[int, tuple[Type, ...]] = field(default_factory=dict)
    gives_tuple: bool = False
    takes_nargout: bool = False
    is_fresh: bool = False
    is_settled: bool = True
