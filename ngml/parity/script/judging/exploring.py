"""Running both sides on varied inputs, to reach the lines and the cases that the script did not.

A difference counts if the input is usual (see `traits`), or if it runs lines that no recorded call
ran: the author wrote those for such an input. Any other is only remarked on.
"""

import pickle
import time
import traceback
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from ngml.algorithms.checks import is_sparse
from ngml.parity.comparing.arrays import ON_EDGE
from ngml.parity.comparing.walk import small_array
from ngml.parity.script.judging.fitting import best_form, is_close
from ngml.parity.script.judging.judge import Judge, Judged, Outcome
from ngml.parity.script.judging.matching import RAISED, has_results
from ngml.parity.script.judging.replay import Verdicts
from ngml.parity.script.judging.traits import Customs
from ngml.parity.script.judging.variations import (
    Variations,
    asking,
    cost_of,
    shortened,
    smaller,
    thinned,
)
from ngml.parity.script.original.functions import Function, Ran
from ngml.parity.script.original.samples import Sample
from ngml.parity.script.port.deadline import OutOfTime
from ngml.parity.script.task import leaves

_ROUND, _ROUNDS = 30, 6  # calls in one trip to Octave; trips, for the usual budget
_MOST_FAILURES, _MOST_PARENTS, _REFITS = 40, 40, 3
_SLOW = 0.05  # seconds of a call
_GROSS = 1e-3  # an error that is worth a remark without evidence
_ABOUT_NAN = ["NaN", "nan", "NA", "Inf", "inf", "isnan"]


@dataclass
class Exploration(Verdicts):
    """The varied calls that count, and the differences on inputs that do not.

    incidental: the calls that would not count if they differed.
    stand_ins: recorded calls with fewer iterations, for a function whose own are all excused.
    """

    unusual: list[Judged] = field(default_factory=list)
    incidental: set[Sample] = field(default_factory=set)
    stand_ins: list[Sample] = field(default_factory=list)


class Explorer:
    """Varies some recorded calls of a function. `ran` is all that its recorded calls ran."""

    def __init__(
        self, judge: Judge, function: Function, recorded: Sequence[Sample], ran: Ran, seed: int
    ) -> None:
        self._judge, self._function, self._recorded, self._ran = judge, function, recorded, ran
        self._rng = np.random.default_rng(seed)
        self._variations = Variations(function.definition, recorded, self._rng)
        self._customs = Customs(recorded)
        self._oddities = set().union(*map(_oddities, recorded))
        self._asked: set[int] = set()

    def explore(self, replayed: Verdicts, share: float) -> Exploration:
        """Vary until the judge's time is up. An input that runs new lines is varied further."""
        found = self._found = Exploration(replayed.form)
        self._matching = [each.sample for each in replayed.of(Outcome.SAME)]
        self._is_known_wrong, self._refits = bool(replayed.of(Outcome.DIFFERS)), _REFITS
        parents, reached = list(self._recorded), set(self._ran)
        questions = [asking(each, args) for each in parents[:3] for args in thinned(each.args)]
        if not replayed.compared:
            shorter = [short for each in parents[:3] for short in shortened(each)]
            found.stand_ins = self._answered(shorter, self._judge.until)
            for sample in found.stand_ins:
                self._take(sample)
        questions += [short for p in parents[:3] if p.seconds > _SLOW for short in shortened(p)]
        for _ in range(round(_ROUNDS * share) + bool(questions)):
            for sample in self._answered(questions or self._varied(parents), self._judge.until):
                if self._judge.seconds_left < -0.2:
                    break
                self._take(sample)
                if not sample.ran <= reached:
                    parents += [sample] * 3
                    reached |= sample.ran
                elif len(parents) < _MOST_PARENTS and (questions or sample not in found.incidental):
                    parents.append(sample)
            questions = []
            if self._judge.seconds_left < 0 or len(found.of(Outcome.DIFFERS)) > _MOST_FAILURES:
                break
        self._weigh_new_lines()
        if failures := found.of(Outcome.DIFFERS):
            found.calls.insert(0, self._shrunk(failures[0]))
        found.calls = list({each.sample: each for each in found.calls}.values())
        return found

    def _varied(self, parents: Sequence[Sample]) -> list[Sample]:
        """The quicker a call, the more often it is varied."""
        weights = np.array([1 / cost_of(each) for each in parents])
        picks = self._rng.choice(len(parents), _ROUND, p=weights / weights.sum())
        return [self._variations.vary(parents[k]) for k in picks]

    def _answered(self, questions: Sequence[Sample], until: float) -> list[Sample]:
        """Ask Octave what there is time for. An input that it rejects proves nothing."""
        seconds, fresh = until - time.monotonic(), []
        for question in questions:
            if (cost := cost_of(question)) < seconds:
                key = hash(pickle.dumps((question.args, question.nout)))
                if key not in self._asked:
                    self._asked.add(key)
                    fresh.append(question)
                    seconds -= cost
        return [each for each in self._judge.again(fresh) if each and self._is_sound(each)]

    def _is_sound(self, answer: Sample) -> bool:
        """A warning, a NaN or a complex root is how Octave often rejects an input."""
        odd = _oddities(answer) - self._oddities
        if answer.ran - self._ran and self._function.mentions(_ABOUT_NAN):
            odd -= {"not finite"}
        is_set = answer.nout - 1 in answer.results or not answer.nout
        return is_set and not odd and has_results(self._judge.task, answer)

    def _take(self, sample: Sample) -> None:
        """Judge a varied call. Octave is asked for evidence only if that could settle it."""
        judge, found = self._judge, self._found
        with suppress(OutOfTime):
            plain = judge.match(sample, found.form)
            if (
                not plain.ok
                and (frame := self._raised_at(sample))
                and frame.name == judge.task.options.guard
            ):
                return
            counts = sample.ran - self._ran or self._is_usual(sample)
            found.incidental |= set() if counts else {sample}
            if counts and self._is_known_wrong and not is_close(plain):
                found.calls.append(Judged(sample, Outcome.DIFFERS, plain))
            elif counts or plain.ok:
                judged = judge.verdict(sample, found.form)
                if judged.outcome == Outcome.DIFFERS and self._refit(sample):
                    judged = judge.verdict(sample, found.form)
                found.calls.append(judged)
                self._matching += [sample] * (judged.outcome == Outcome.SAME)
            elif plain.error > _GROSS and not sample.states and not self._function.globals:
                judged = Judged(sample, Outcome.DIFFERS, plain)
                if not any(map(is_silent, found.unusual)) and is_silent(judged):
                    judged = judge.verdict(sample, found.form)  # the first must not be rounding
                found.unusual += [judged] * (judged.outcome == Outcome.DIFFERS)

    def _refit(self, sample: Sample) -> bool:
        """The recorded calls may have left the form open, as when no index was used in them."""
        if self._is_known_wrong or not self._refits:
            return False
        self._refits -= 1
        judge, probes = self._judge, [*self._matching[:2], *self._matching[-1:], sample]
        better, fits = best_form(judge.task, probes, judge.call, 0.1, self._found.form)
        if fits := fits and all(judge.match(each, better).ok for each in self._matching[:100]):
            self._found.form = better
        return fits

    def _weigh_new_lines(self) -> None:
        """New lines are to blame only if they fail as a rule. Else it may be the odd input."""
        found, score = self._found, Counter[tuple[int, int]]()
        for sample, outcome, _ in found.compared:
            for block in sample.ran - self._ran:
                score[block] += 1 if outcome == Outcome.DIFFERS else -1
        for judged in found.of(Outcome.DIFFERS):
            is_blamed = any(score[block] >= 0 for block in judged.sample.ran - self._ran)
            if not (is_blamed or self._is_usual(judged.sample)):
                found.calls = [each for each in found.calls if each is not judged]
                found.unusual.append(judged)

    def _shrunk(self, failure: Judged) -> Judged:
        """Return as small a failing call as is found quickly, which counts for the same reason."""
        new, kind = failure.sample.ran - self._ran, _kind(failure)
        until = max(self._judge.until, time.monotonic() + 0.4)
        for _ in range(8):
            questions = [asking(failure.sample, args) for args in smaller(failure.sample.args)]
            for answer in self._answered(questions, until):
                with suppress(OutOfTime):
                    if (new and new <= answer.ran) or self._is_usual(answer):
                        judged = self._judge.verdict(answer, self._found.form)
                        if _kind(judged) == kind:
                            failure = judged
                            break
            else:
                break
        return failure

    def _is_usual(self, sample: Sample) -> bool:
        """A port that refuses an input in so many words has said that no caller gives it."""
        with suppress(OutOfTime):
            if sample in self._found.stand_ins or self._customs.are_kept_by(sample.args):
                frame = self._raised_at(sample)
                return not (frame and (frame.line or "").startswith(("raise ", "assert ")))
        return False

    def _raised_at(self, sample: Sample) -> traceback.FrameSummary | None:
        error = self._judge.call(sample, self._found.form).tried.error
        return traceback.extract_tb(error.__traceback__)[-1] if error else None


def is_silent(judged: Judged) -> bool:
    """Whether the port gave a wrong result rather than an error, and not at an edge.

    The edges are an array that is empty or all alike, where rounding breaks ties, and an input at
    which Octave's own result jumps.
    """
    arrays = (value for _, value in leaves(judged.sample.args) if isinstance(value, np.ndarray))
    is_blank = any(
        not each.size or (each.size > 1 and np.all(each == each.flat[0])) for each in arrays
    )
    message = judged.comparison.message
    return not (is_blank or message.startswith(RAISED) or ON_EDGE in message)


def _kind(judged: Judged) -> tuple[Outcome, str, bool]:
    return judged.outcome, judged.comparison.what, bool(np.isinf(judged.comparison.error))


def _oddities(sample: Sample) -> set[str]:
    signs: dict[str, object] = {"warning": sample.warning, "error": sample.error}
    values = (value.data if is_sparse(value) else value for _, value in leaves(sample.results))
    arrays = [array for array in map(small_array, values) if array is not None]
    signs["complex"] = any(array.dtype.kind == "c" for array in arrays)
    signs["not finite"] = not all(np.isfinite(array).all() for array in arrays)
    return {name for name, is_seen in signs.items() if is_seen}
