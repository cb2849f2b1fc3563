"""Putting the verdicts on a function's calls together, and into words."""

from collections import Counter
from collections.abc import Iterator

from ngml.parity.comparing.rules import Rule
from ngml.parity.script.judging.exploring import Exploration, is_silent
from ngml.parity.script.judging.judge import ANOTHER_ANSWER, ROUNDING_DECIDES, Judged, Outcome
from ngml.parity.script.judging.matching import has_results
from ngml.parity.script.judging.replay import Verdicts
from ngml.parity.script.original.samples import as_code
from ngml.parity.script.port.forms import describe, names_of
from ngml.parity.script.results import Finding, Status
from ngml.parity.script.task import Task, place_of

_ENOUGH_VARIED = 10  # to stand in for the recorded calls
_WORTH_SAYING = 1e-8  # of slack
_SHORTENED = "its own calls are too slow for --budget, so 3 stood in for a large whole number"


def finding_of(task: Task, recorded: Verdicts, varied: Exploration) -> Finding:
    """Return the finding. A function matches only if some result of it was compared."""
    compared, form = [*recorded.compared, *varied.compared], varied.form
    samples = [each.sample for each in compared]
    excuses = Counter(each.comparison.message for each in recorded.of(Outcome.EXCUSED))
    notes = [complaint] if (complaint := describe_failure(task, recorded, varied)) else []
    if notes or _is_proved(task, recorded, varied):
        status = Status.DIFFERING if notes else Status.MATCHING
        notes += [f"{count} of its calls left out: {why}" for why, count in excuses.items()]
        notes += [] if any(each.sample.count for each in recorded.calls) else [_SHORTENED]
        notes += [
            *describe(task, form, [each.sample for each in recorded.calls[:20]]),
            *_leniencies(task, compared),
        ]
    else:
        status, notes = Status.NOT_COMPARABLE, list(excuses) or [_why_nothing(recorded)]
    own = sum(bool(each.count) for each in samples)
    finding = Finding(status, "; ".join(notes), own, varied=len(samples) - own)
    finding.form = form
    finding.error = max((each.comparison.error for each in compared), default=None)
    finding.ran = frozenset().union(*{sample.ran for sample in samples})
    finding.from_zero = names_of(task, [place for place, choice in form if choice == "zero"])
    if varied.unusual and status != Status.DIFFERING:
        silent = list(filter(is_silent, varied.unusual))[:1]
        remarks = (_call_and_verdict(task, each) for each in silent or varied.unusual)
        finding.remark, finding.is_wrong_elsewhere = min(remarks, key=len), bool(silent)
    return finding


def _is_proved(task: Task, recorded: Verdicts, varied: Exploration) -> bool:
    """The calls that happen to match prove nothing if others differ and had to be excused."""
    if recorded.rests_on_more:
        return False
    if not task.outputs and any(each.sample.error for each in recorded.compared):
        return True  # all that it does is to raise
    counts = [
        sum(has_results(task, each.sample) for each in v.compared[-100:])
        for v in (recorded, varied)
    ]
    stands_in = any(each.sample in varied.stand_ins for each in varied.compared)
    return counts[0] > 0 or stands_in or counts[1] >= _ENOUGH_VARIED


def describe_failure(task: Task, recorded: Verdicts, varied: Verdicts) -> str:
    """Say which calls differ, and how the first does."""
    if failures := recorded.of(Outcome.DIFFERS):
        share = f"{len(failures)} of {len(recorded.compared)} calls compared differ"
        count = failures[0].sample.count
        which = f"Call {count}" if count else "A varied input"
        return f"{share}. {which}, {_call_and_verdict(task, failures[0])}"
    if failures := varied.of(Outcome.DIFFERS):
        return f"it differs on a varied input, {_call_and_verdict(task, failures[0])}"
    return ""


def _call_and_verdict(task: Task, judged: Judged) -> str:
    return f"{as_code(task.name, judged.sample)}: {judged.comparison.message.removesuffix('.')}"


def _why_nothing(recorded: Verdicts) -> str:
    if not recorded.calls:
        return "no call could be recorded: it was too large, or has code after a nested function"
    if all(each.sample.error for each in recorded.calls):
        return "Octave raised in every call"
    return "the settings ignore its results, or they are functions that do not take numbers"


def _leniencies(task: Task, compared: list[Judged]) -> Iterator[str]:
    """Say what was not compared, or not strictly."""
    same = [each for each in compared if each.outcome == Outcome.SAME]
    if (options := task.options).rtol > Rule.rtol or options.atol:
        yield f"with rtol = {options.rtol:g} and atol = {options.atol:g}"
    signs = [place for place in task.free_signs if any(place[1] in j.sample.results for j in same)]
    if signs:
        yield f"up to the signs that svd and eig leave open: {', '.join(names_of(task, signs))}"
    for why in ANOTHER_ANSWER, ROUNDING_DECIDES:
        parts = {at for j in same for at, cause in j.sample.unsteady.items() if cause == why}
        if names := names_of(task, [place_of("out", at) for at in parts]):
            yield f"not compared where {why}: {', '.join(names)}"
    slack = max((each.comparison.slack for each in same if each.sample.count), default=0)
    if slack > _WORTH_SAYING:
        yield f"allowed a relative error of {slack:.1g}, as rounding moves Octave's answer so far"
