"""The checks that the `parity` fixture hands to a test."""

import contextlib
import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import partial
from itertools import combinations, islice
from types import TracebackType
from typing import Any

import numpy as np

from ngml.errors import InputError, NgmlError
from ngml.parity.comparing.rules import Comparison, Rule, mismatch
from ngml.parity.errors import OctaveError, OctaveStoppedError, ParityError, RecordingError
from ngml.parity.octave.calls import Call, Outcome
from ngml.parity.octave.random_stream import octave_stream
from ngml.parity.octave.session import Folder
from ngml.parity.octave.values import Handle
from ngml.parity.testing.answers import Answers
from ngml.parity.testing.arguments import has_column, octave_side, places_of_vectors, python_side
from ngml.parity.testing.attempts import Attempt, assess, attempt, describe_error

__tracebackhide__ = True  # pytest shows a failure at the test's own line

Errors = type[BaseException] | tuple[type[BaseException], ...]
_MIXES = 30  # of rows and columns to try: all that five vectors allow


@dataclass(frozen=True)
class Checker:
    """Holds Python functions to the Octave functions of some folders."""

    folder: Folder
    current_answers: Callable[[], Answers]

    def check(self, function: Callable[..., Any], /, *args: Any, **options: Any) -> None:
        """Fail unless `function(*args)` gives Octave's answer. `check_many` lists the options."""
        self.check_many(function, [args], **options)

    def check_many(
        self,
        function: Callable[..., Any],
        inputs: Iterable[Any],
        /,
        *,
        name: str | Handle | None = None,
        nout: int | None = None,
        seed: int | None = None,
        may_raise: Errors = (),
        timeout: float | None = None,
        **rule: Any,
    ) -> None:
        """Check many inputs in one trip to Octave: each a tuple of arguments, or one argument.

        name: the Octave function; by default the Python function's own name.
        nout: how many outputs to compare; by default as many as Python returns in a tuple.
        seed: start each call of both sides from the same state of the same uniform stream.
        may_raise: the exception that Python must raise where Octave raises an error.
        rule: the fields of `Rule`, such as rtol; each one value, or a tuple of one per output.
        """
        with plain_failures():
            if nout is not None and not (isinstance(nout, int) and nout > 0):
                raise InputError(f"nout: expected a number of outputs, 1 or more; got {nout!r}")
            if unknown := sorted(rule.keys() - {field.name for field in fields(Rule)}):
                raise InputError(f"there is no option {unknown[0]}")
            source, name = self.current_answers(), name or _name_of(function)
            batch = [source.settle(args if isinstance(args, tuple) else (args,)) for args in inputs]
            if not batch:
                raise InputError("check_many was given no inputs")
            tried = [_attempt(function, python_side(args), seed) for args in batch]
            label = Call(name).label
            for place, each in enumerate(tried):
                if each.error is not None and not isinstance(each.error, may_raise):
                    message = f"Python raised {describe_error(each.error)}"
                    hint = f"If Octave should fail too, pass may_raise={type(each.error).__name__}."
                    raise _failure(label, batch, place, f"{message}\n{hint}")

            def ask(rows: Sequence[int]) -> list[Outcome]:
                calls = [
                    Call(name, octave_side(args, rows), nout or _count_outputs(each), seed)
                    for args, each in zip(batch, tried, strict=True)
                ]
                try:
                    return source.ask(self.folder, calls, timeout)
                except OctaveStoppedError as error:
                    raise _failure(label, batch, error.index or 0, str(error)) from None

            rows, verdicts = _best_orientation(batch, tried, ask, rule)
            if wrong := [place for place, verdict in enumerate(verdicts) if not verdict.ok]:
                lines = [verdicts[wrong[0]].message]
                if rows:
                    lines.append(f"Sent as rows: argument {', '.join(str(i + 1) for i in rows)}.")
                if len(wrong) > 1:
                    lines.append(f"{len(wrong)} of the {len(batch)} inputs fail.")
                raise _failure(label, batch, wrong[0], "\n".join(lines))


class plain_failures:
    """Turns ngml's errors into a failure with the message alone. A generator would show a frame."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        if isinstance(error, NgmlError):
            raise ParityError(str(error)) from None


def _best_orientation(
    batch: Sequence[Sequence[Any]],
    tried: Sequence[Attempt],
    ask: Callable[[Sequence[int]], list[Outcome]],
    rule: dict[str, Any],
) -> tuple[Sequence[int], list[Comparison]]:
    """Return which arguments go as rows, and the verdicts; one choice serves the whole batch.

    A row that meets a column broadcasts, which would mirror a port's commonest mistake. So the two
    are mixed only if Octave refuses columns alone.
    """
    as_columns = ask(())
    refused = [outcome.error is not None for outcome in as_columns]
    if not any(refused):
        verdicts = list(map(partial(_verdict, rule), tried, as_columns, refused))
        if all(verdicts) or any(map(has_column, batch)):
            return (), verdicts
    vectors = tuple(sorted(set().union(*map(places_of_vectors, batch))))
    answers: dict[tuple[int, ...], list[Outcome]] = {(): as_columns}
    mixes = (rows for size in range(1, len(vectors)) for rows in combinations(vectors, size))
    results = {}
    for rows in [vectors, (), *islice(mixes, _MIXES if any(refused) else 0)]:
        if rows not in answers:
            try:
                answers[rows] = ask(rows)
            except RecordingError:  # the port matched before it came to this, when it was recorded
                continue
        if rows == vectors:  # an error that only the orientation causes excuses nothing
            refused = [a and bool(b.error) for a, b in zip(refused, answers[rows], strict=True)]
        results[rows] = list(map(partial(_verdict, rule), tried, answers[rows], refused))
        if all(results[rows]):
            return rows, results[rows]

    def distance(rows: tuple[int, ...]) -> tuple[int, int, float, int]:
        errors = sum(outcome.error is not None for outcome in answers[rows])
        wrong = [verdict.error for verdict in results[rows] if not verdict.ok]
        return errors, len(wrong), float(f"{max(wrong):.3g}"), len(rows)

    best = min(results, key=distance)
    return best, results[best]


def _verdict(rule: dict[str, Any], tried: Attempt, outcome: Outcome, refused: bool) -> Comparison:
    if outcome.error is None:
        return assess(tried, outcome.outputs, _rules(rule, len(outcome.outputs)))
    if tried.error is not None and refused and not _never_ran(outcome.error):
        return Comparison(True)
    return mismatch(f"Octave raised: {outcome.error}")


def _never_ran(error: OctaveError) -> bool:
    """Code that is missing or does not parse has not refused the input."""
    starts = "parse error", "feval: function", "invalid function handle"  # they have no identifier
    return error.identifier == "Octave:undefined-function" or error.message.startswith(starts)


def _rules(options: dict[str, Any], count: int) -> list[Rule]:
    each = {k: v if isinstance(v, tuple | list) else [v] * count for k, v in options.items()}
    for option, values in each.items():
        if len(values) != count:
            raise InputError(f"{option}: expected {count} values, one per output; got {values}")
    return [Rule(**{option: values[i] for option, values in each.items()}) for i in range(count)]


def _name_of(function: Any) -> str:
    if isinstance(function, partial):
        return _name_of(function.func)
    name = getattr(function, "__name__", "")
    if not (callable(function) and name.isidentifier()):
        raise InputError("pass the Python function first, and name='...' if it has no name")
    return name


def _count_outputs(tried: Attempt) -> int:
    return max(len(tried.result), 1) if isinstance(tried.result, tuple) else 1


def _attempt(function: Callable[..., Any], args: Sequence[Any], seed: int | None) -> Attempt:
    if seed is None:
        return attempt(function, args)
    stream = octave_stream(seed)
    with contextlib.suppress(ValueError, TypeError):  # no signature, or the test gave its own rng
        signature = inspect.signature(function)
        if "rng" in signature.parameters and signature.bind_partial(*args, rng=stream):
            function = partial(function, rng=stream)
    with _global_stream(stream):
        return attempt(function, args)


@contextlib.contextmanager
def _global_stream(stream: np.random.RandomState) -> Iterator[None]:
    before = np.random.get_state()  # noqa: NPY002
    np.random.set_state(stream.get_state())  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(before)  # noqa: NPY002


def _failure(label: str, batch: Sequence[Sequence[Any]], place: int, message: str) -> ParityError:
    args = batch[place]
    where = f", inputs[{place}]" if len(batch) > 1 else ""
    call = f"{label}({', '.join(map(_brief, python_side(args)))})"
    return ParityError(f"{call}{where}: {message}", args)


def _brief(value: Any) -> str:
    if np.isscalar(value) or value is None or (type(value) is list and len(value) < 9):
        text = repr(value.item() if isinstance(value, np.generic) else value)
        return text if len(text) <= 40 else f"{text[:39]}…"
    shape = getattr(value, "shape", ())
    return f"<shape {shape}>" if shape else f"<{type(value).__name__}>"
