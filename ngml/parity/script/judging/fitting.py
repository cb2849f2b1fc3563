"""Finding the one form that fits a function's calls best."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import inf, log10
from typing import NamedTuple

import numpy as np

from ngml.parity.comparing.containers import pairs
from ngml.parity.comparing.rules import Comparison, Rule
from ngml.parity.comparing.walk import small_array
from ngml.parity.script.judging.matching import expected, match, shaped_like
from ngml.parity.script.original.samples import Sample
from ngml.parity.script.port.calling import Reply
from ngml.parity.script.port.forms import Form, Forms, at_column, is_numbers, zero_places
from ngml.parity.script.task import Task, place_of
from ngml.parity.source.indices import Place

Call = Callable[[Sample, Form], Reply]

_FEW, _FIRST, _MOST_FORMS = 4, 8, 300
_CLOSE = 1e-6  # an error that no other form would cure
_MORE_SECONDS = 2.0  # while the port has given no answer of the right shape


class _Misfit(NamedTuple):
    """How many calls raise, have a wrong shape and have wrong values, and then how badly."""

    raised: float = 0
    shapes: int = 0
    wrong: int = 0
    size: int = 0


def best_form(
    task: Task, samples: Sequence[Sample], call: Call, seconds: float, start: Form | None = None
) -> tuple[Form, bool]:
    """Return the best form for these calls, and whether it fits them all.

    From the best of the likeliest forms, it moves to a better neighbour while there is one. Then
    it does the same from the other usual forms.
    After `seconds`, it settles for any form in which the port's answers have the right shapes.
    """
    forms, search = Forms(task, samples), _Search(task, samples, call, seconds)
    starts = [] if start is None else [frozenset(c for c in start if c[0][:1] != ("out",))]
    usual = list(forms.usual())
    for candidates in [*starts, *usual[:_FIRST]], usual[_FIRST:]:
        search.through(candidates)
        centre = None
        while not search.is_over and centre != search.best:
            centre = search.best
            search.through(centre ^ step for step in forms.changes(retype=search.is_misshapen))
    for step in forms.complex_steps(search.best)[:_FEW]:  # in time or not: no error points to these
        if search.misfit != _Misfit():
            search.consider(search.best | step)
    if search.misfit == _Misfit():
        search.drop_needless_zeros()
    return search.best | search.of_outputs, search.misfit == _Misfit()


def is_close(verdict: Comparison) -> bool:
    """Whether the values are so near that the form cannot be to blame."""
    return verdict.ok or verdict.error < _CLOSE


class _Search:
    """The best form so far, for the arguments and for the outputs."""

    def __init__(self, task: Task, samples: Sequence[Sample], call: Call, seconds: float) -> None:
        self._task, self._samples, self._call = task, samples, call
        self._until = time.monotonic() + seconds
        self._tried: set[Form] = set()
        self.best: Form = frozenset()
        self.of_outputs: Form = frozenset()
        self.misfit = _Misfit(inf)

    @property
    def is_misshapen(self) -> bool:
        """Whether the port has yet to give answers of the right shapes."""
        return bool(self.misfit.raised or self.misfit.shapes)

    @property
    def is_over(self) -> bool:
        until = self._until + _MORE_SECONDS * self.is_misshapen
        is_spent = len(self._tried) >= _MOST_FORMS or time.monotonic() > until
        return self.misfit == _Misfit() or (
            len(self._tried) > 3 * bool(self.misfit.raised) and is_spent
        )

    def through(self, forms: Iterable[Form]) -> None:
        for form in forms:
            if self.is_over:
                return
            if form not in self._tried:
                self.consider(form)

    def drop_needless_zeros(self) -> None:
        """Claim that an argument counts from 0 only if that makes a difference."""
        for choice in sorted((c for c in self.best if c[1] == "zero"), key=repr):
            if time.monotonic() < self._until + _MORE_SECONDS:
                self.consider(self.best - {choice}, or_equal=True)

    def consider(self, form: Form, or_equal: bool = False) -> None:
        """Take a form as the best if it fits better."""
        self._tried.add(form)
        replies, errors = [], []
        for sample in self._samples:
            replies.append(reply := self._call(sample, form))
            errors += [reply.tried.error] if reply.tried.error and not sample.error else []
            if len(errors) > self.misfit.raised:
                return
        of_outputs = _outputs_form(self._task, self._samples, replies, form)
        answered = zip(self._samples, replies, strict=True)
        verdicts = (match(self._task, s, form | of_outputs, reply) for s, reply in answered)
        wrong = [verdict for verdict in verdicts if not is_close(verdict)]
        size = sum(round(log10(min(verdict.error, 10) / _CLOSE) / 2) for verdict in wrong)
        shapes = sum(verdict.what == "shape" for verdict in wrong)
        misfit = _Misfit(len(errors), shapes, len(wrong), size - sum(map(_reached, errors)))
        if misfit < self.misfit or (or_equal and misfit == self.misfit):
            self.best, self.of_outputs, self.misfit = form, of_outputs, misfit


def _reached(error: BaseException) -> int:
    """Of two forms in which the port raises, the better lets it get further."""
    within = error.__traceback__ and error.__traceback__.tb_next
    return within.tb_lasti if within else 0


def _outputs_form(
    task: Task, samples: Sequence[Sample], replies: Sequence[Reply], form: Form
) -> Form:
    """Choose 0 for each possible index of which more elements are one too low than are equal.

    A stack has its pages first if its shape says so, or leaves it open and the arguments' are.
    """
    votes: Counter[tuple[Place, str]] = Counter()
    has_pages = any(choice == "pages" for _, choice in form)
    for sample, reply in zip(samples, replies, strict=True):
        due = expected(task, sample, sample.results, frozenset())
        for where, pair in pairs(shaped_like(task, reply.results, due), due, Rule()):
            if not (isinstance(pair, tuple) and where and is_numbers(pair[1])):
                continue
            value, place = np.asarray(pair[1]), place_of("out", where)
            zeros = set().union(*zero_places(task, place, [value]))
            got = small_array(pair[0]) if zeros or value.ndim == 3 else None
            if got is None or got.size != value.size:
                continue
            if (
                value.ndim == 3
                and not task.options.guard
                and got.shape == np.moveaxis(value, 2, 0).shape
            ):
                votes[place, "pages"] += has_pages or got.shape != value.shape
            gap = np.where(value.real < 0, np.nan, value - got.reshape(value.shape).astype(complex))
            for each in zeros:
                part = at_column(gap, each)
                votes[each, "zero"] += int(np.sum(part == 1) - np.sum(part == 0))
    return frozenset(choice for choice, lead in votes.items() if lead > 0)
