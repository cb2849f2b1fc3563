"""The checks that the `parity` fixture hands to a test."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from itertools import combinations, islice
from types import TracebackType
from typing import Any

import numpy as np

from ngml.errors import InputError, NgmlError
from ngml.parity.comparing.containers import as_structs, is_named_tuple, stands_for_struct
from ngml.parity.comparing.rules import Comparison, Rule, mismatch
from ngml.parity.errors import OctaveStoppedError, ParityError, RecordingError
from ngml.parity.octave.calls import Call, Outcome
from ngml.parity.octave.random_stream import octave_stream
from ngml.parity.octave.session import Folder
from ngml.parity.octave.values import Handle
from ngml.parity.testing.answers import Answers
from ngml.parity.testing.arguments import has_column, octave_side, places_of_vectors, python_side
from ngml.parity.testing.attempts import Attempt, Outputs, assess, attempt, describe_error
from ngml.parity.testing.names import octave_names
from ngml.parity.testing.nearby import allow_for_rounding
from ngml.system import signatures

__tracebackhide__ = True  # pytest shows a failure at the test's own line

Errors = type[BaseException] | tuple[type[BaseException], ...]
Rows = tuple[int, ...]  # the places of the arguments whose vectors go as rows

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

        name: the Octave function; by default the Python function's namesake, in any style.
        nout: how many outputs to compare; by default as many as Python returns in a tuple.
        seed: start each call of both sides from the same state of the same uniform stream.
        may_raise: the exception that Python must raise where Octave raises an error.
        rule: the fields of `Rule`, such as rtol; each one value, or a tuple of one per output.
        """
        with plain_failures():
            if nout is not None and not (isinstance(nout, int) and nout > 0):
                raise InputError(f"nout: expected a number of outputs, 1 or more; got {nout!r}")
            if unknown := sorted(rule.keys() - {each.name for each in fields(Rule)}):
                raise InputError(f"there is no option {unknown[0]}")
            source = self.current_answers()
            names = [name] if name else octave_names(function, self.folder.paths)
            batch = [source.settle(args if isinstance(args, tuple) else (args,)) for args in inputs]
            if not batch:
                raise InputError("check_many was given no inputs")
            tried = [_attempt(function, python_side(args), seed) for args in batch]
            label = Call(names[-1]).label
            for place, each in enumerate(tried):
                if each.error is not None and not isinstance(each.error, may_raise):
                    message = f"Python raised {describe_error(each.error)}"
                    hint = f"If Octave should fail too, pass may_raise={type(each.error).__name__}."
                    raise _failure(label, batch, place, f"{message}\n{hint}")

            counts = [nout or _count_outputs(each) for each in tried]
            ask = partial(source.ask, self.folder)
            trial = _Trial(batch, tried, rule, ask, timeout, names[0], counts, seed)
            trial.fall_back_on(names[1:])
            if nout is None:
                trial.notice_structs()
            rows, verdicts = trial.judge()
            if wrong := [place for place, verdict in enumerate(verdicts) if not verdict.ok]:
                lines = [verdicts[wrong[0]].message]
                if rows:
                    lines.append(f"Sent as rows: argument {', '.join(str(i + 1) for i in rows)}.")
                if len(wrong) > 1:
                    lines.append(f"{len(wrong)} of the {len(batch)} inputs fail.")
                raise _failure(Call(trial.name).label, batch, wrong[0], "\n".join(lines))


class plain_failures:
    """Turns ngml's errors into a failure with the message alone. A generator would show a frame."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        if isinstance(error, NgmlError):
            raise ParityError(str(error)) from None


@dataclass
class _Trial:
    """One batch of inputs, on which the port has been tried, and Octave's side of it."""

    batch: Sequence[Sequence[Any]]
    tried: Sequence[Attempt]
    rule: dict[str, Any]
    ask: Callable[[Sequence[Call], float | None], list[Outcome]]
    timeout: float | None
    name: str | Handle
    counts: list[int]
    seed: int | None
    answers: dict[Rows, list[Outcome]] = field(default_factory=dict)

    def fall_back_on(self, names: Sequence[str | Handle]) -> None:
        """Take the next name for as long as Octave has no function of this one."""
        for name in names:
            error = self._outcomes(())[0].error
            if error and error.never_ran and f"'{self.name}'" in error.message:
                self.name, self.answers = name, {}

    def notice_structs(self) -> None:
        """Ask for one output where the port's named tuple is a struct, not several outputs."""
        result = self.tried[0].result
        if not is_named_tuple(result):
            return

        first = self._outcomes(())[0]
        too_many = first.error and re.search("too many outputs|return list", first.error.message)
        if too_many or (first.outputs and stands_for_struct(result, first.outputs[0])):
            counts, answers = self.counts, self.answers
            self.counts, self.answers = [1] * len(counts), {}
            if (alone := self._outcomes(())[0]).outputs and not isinstance(alone.outputs[0], dict):
                self.counts, self.answers = counts, answers

    def judge(self) -> tuple[Rows, list[Comparison]]:
        """Return which arguments go as rows, and the verdicts; one choice serves all inputs."""
        results = {}
        for rows, verdicts in self._orientations():
            if all(verdicts):
                return rows, verdicts
            results[rows] = verdicts

        def distance(rows: Rows) -> tuple[int, int, float, int]:
            errors = sum(outcome.error is not None for outcome in self.answers[rows])
            wrong = [verdict.error for verdict in results[rows] if not verdict.ok]
            return errors, len(wrong), float(f"{max(wrong):.3g}"), len(rows)

        best, *others = sorted(results, key=distance)
        for rows in (best, *others):
            if rows == best or all(each.ok or each.what == "values" for each in results[rows]):
                results[rows] = self._allow_for_rounding(rows, results[rows])
                if all(results[rows]):
                    return rows, results[rows]
        return best, results[best]

    def _calls(self, rows: Rows) -> list[Call]:
        return [
            Call(self.name, octave_side(args, rows), count, self.seed)
            for args, count in zip(self.batch, self.counts, strict=True)
        ]

    def _outcomes(self, rows: Rows) -> list[Outcome]:
        if rows not in self.answers:
            try:
                self.answers[rows] = self.ask(self._calls(rows), self.timeout)
            except OctaveStoppedError as error:
                label = Call(self.name).label
                raise _failure(label, self.batch, error.index or 0, str(error)) from None
        return self.answers[rows]

    def _orientations(self) -> Iterator[tuple[Rows, list[Comparison]]]:
        """Yield the plain verdicts for each choice of rows that is fair.

        A row that meets a column broadcasts, which would mirror a port's commonest mistake. So the
        two are mixed only if Octave refuses columns alone.
        """
        refused = [outcome.error is not None for outcome in self._outcomes(())]
        if not any(refused):
            yield (), list(map(self._verdict, self.tried, self.answers[()], refused, strict=False))
            if any(map(has_column, self.batch)):
                return
        vectors = tuple(sorted(set().union(*map(places_of_vectors, self.batch))))
        mixes = (rows for size in range(1, len(vectors)) for rows in combinations(vectors, size))
        for rows in [vectors, (), *islice(mixes, _MIXES)] if any(refused) else [vectors]:
            try:
                outcomes = self._outcomes(rows)
            except RecordingError:  # the port matched before it came to this, when it was recorded
                continue
            if rows == vectors:  # an error that only the orientation causes excuses nothing
                refused = [a and bool(b.error) for a, b in zip(refused, outcomes, strict=True)]
            yield rows, list(map(self._verdict, self.tried, outcomes, refused, strict=False))

    def _verdict(self, tried: Attempt, outcome: Outcome, refused: bool) -> Comparison:
        if outcome.error is None:
            return assess(tried, outcome.outputs, _rules(self.rule, len(outcome.outputs)))
        if tried.error is not None and refused and not outcome.error.never_ran:
            return Comparison(True)
        return mismatch(f"Octave raised: {outcome.error}")

    def _allow_for_rounding(self, rows: Rows, plain: list[Comparison]) -> list[Comparison]:
        """Judge again, on evidence, the inputs whose numbers differ."""
        outcomes = self.answers[rows]

        def judge(place: int, nearby: Sequence[Outputs | None]) -> Comparison:
            outputs = outcomes[place].outputs
            return assess(self.tried[place], outputs, _rules(self.rule, len(outputs)), nearby)

        return allow_for_rounding(plain, self._calls(rows), outcomes, self.ask, judge)


def _rules(options: dict[str, Any], count: int) -> list[Rule]:
    each = {k: v if isinstance(v, tuple | list) else [v] * count for k, v in options.items()}
    for option, values in each.items():
        if len(values) != count:
            raise InputError(f"{option}: expected {count} values, one per output; got {values}")
    return [Rule(**{option: values[i] for option, values in each.items()}) for i in range(count)]


def _count_outputs(tried: Attempt) -> int:
    return max(len(tried.result), 1) if isinstance(tried.result, tuple) else 1


def _attempt(function: Callable[..., Any], args: Sequence[Any], seed: int | None) -> Attempt:
    if seed is None:
        return attempt(function, args)
    stream = octave_stream(seed)
    with contextlib.suppress(ValueError, TypeError):  # no signature, or the test gave its own rng
        signature = signatures.signature(function)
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
    return ParityError(f"{call}{where}: {message}", as_structs(tuple(args)))


def _brief(value: Any) -> str:
    if np.isscalar(value) or value is None or (type(value) is list and len(value) < 9):
        text = repr(value.item() if isinstance(value, np.generic) else value)
        return text if len(text) <= 40 else f"{text[:39]}…"
    shape = getattr(value, "shape", ())
    return f"<shape {shape}>" if shape else f"<{type(value).__name__}>"
