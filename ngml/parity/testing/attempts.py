"""Calling a port on the arguments that Octave had, and holding it to Octave's outputs."""

import copy
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ngml.errors import InputError
from ngml.parity.comparing.rules import Comparison, Rule, mismatch
from ngml.parity.comparing.walk import compare
from ngml.parity.octave.binary_writer import Writer
from ngml.parity.octave.values import Cell


@dataclass(frozen=True)
class Attempt:
    """What a Python call returned or raised, and the places of the arguments that it changed."""

    result: Any = None
    error: BaseException | None = None
    changed: tuple[int, ...] = ()


def attempt(function: Callable[..., Any], args: Sequence[Any]) -> Attempt:
    """Call `function` on copies of `args`. Octave passes by value, so none shares memory."""
    copies = [arg if callable(arg) else copy.deepcopy(arg) for arg in args]
    before = [_contents(arg) for arg in copies]
    try:
        result = function(*copies)
    except (Exception, SystemExit) as error:
        return Attempt(error=error)
    changed = tuple(i for i, arg in enumerate(copies) if _contents(arg) != before[i])
    return Attempt(result, changed=changed)


def assess(tried: Attempt, expected: tuple[Any, ...], rule: Rule | Sequence[Rule]) -> Comparison:
    """Compare an attempt with Octave's outputs. `rule` may be one per output.

    An exception, or an argument changed in place, is a mismatch. As in Octave, outputs beyond
    those asked for are dropped.
    """
    if tried.error is not None:
        return mismatch(f"Python raised {describe_error(tried.error)}")
    verdict = _compare_outputs(tried.result, expected, rule)
    if not tried.changed:
        return verdict
    places = " and ".join(f"argument {place + 1}" for place in tried.changed)
    message = f"Python changed {places} in place, which Octave never does: work on a copy"
    if verdict.ok:
        return mismatch(message)
    return replace(verdict, message=f"{message}\n{verdict.message}")


def describe_error(error: BaseException) -> str:
    """Name an attempt's exception, and the last line it passed in the called function's file."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"


def _compare_outputs(
    result: Any, expected: tuple[Any, ...], rule: Rule | Sequence[Rule]
) -> Comparison:
    count = len(expected)
    rules = [rule] * count if isinstance(rule, Rule) else rule
    is_one_cell = count == 1 and isinstance(expected[0], Cell)
    if is_one_cell and isinstance(result, tuple) and (whole := compare(result, *expected, *rules)):
        return whole  # the tuple is the cell itself, not several outputs
    outputs = result if isinstance(result, tuple) else (result,)
    if len(outputs) < count:
        return mismatch(f"expected a tuple of {count} outputs; got {len(outputs)}")
    verdicts = [compare(*each) for each in zip(outputs[:count], expected, rules, strict=True)]
    error = max((verdict.error for verdict in verdicts), default=0.0)
    failures = {place: verdict for place, verdict in enumerate(verdicts, 1) if not verdict.ok}
    if not failures:
        return Comparison(True, error)
    message = "\n".join(
        f"output {place}: {verdict.message}" if count > 1 else verdict.message
        for place, verdict in failures.items()
    )
    return replace(next(iter(failures.values())), error=error, message=message)


def _contents(value: Any) -> list[bytes] | None:
    """The value as Octave would get it, or None if it has no such form."""
    writer = Writer()
    try:
        writer.add("value", value)
    except InputError:
        return None
    return writer.parts
