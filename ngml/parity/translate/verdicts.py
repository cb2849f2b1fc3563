"""What is to be said of each translated function."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from ngml.parity.script.original.functions import Function
from ngml.parity.script.results import Row, Status, as_ranges
from ngml.parity.translate.drafting.functions import Draft
from ngml.parity.translate.drafting.scope import Note
from ngml.parity.translate.drafting.statements import DRAWS
from ngml.report.blocks import Block, Table, Text


class State(StrEnum):
    """In the order of the report."""

    DIFFERS = "differs"
    BY_HAND = "by hand"
    UNTESTED = "untested"
    PROVED = "proved"


@dataclass(frozen=True)
class Verdict:
    """`line` is in the Octave file: the first that needs attention, or else the function's own."""

    draft: Draft
    state: State
    reason: str
    line: int

    def as_json(self) -> dict[str, Any]:
        function = self.draft.function
        return {
            "name": function.name,
            "status": self.state,
            "reason": self.reason,
            "file": function.file,
            "line": self.line,
            "python": self.draft.signature.name,
        }


def verdicts(
    drafts: Sequence[Draft], rows: Mapping[Function, Sequence[Row]] | None
) -> list[Verdict]:
    """Return a verdict on each draft. `rows` has its findings in each script, if any was run."""
    by_function = {each.function: each for each in drafts}
    found = [
        _verdict(each, None if rows is None else rows.get(each.function, ()), by_function)
        for each in drafts
    ]
    return sorted(found, key=lambda each: (list(State).index(each.state), each.draft.function.name))


def as_blocks(found: Sequence[Verdict]) -> list[Block]:
    """Return the report for the terminal."""
    rows = [
        (each.draft.function.name, each.state.value, f"{each.draft.function.file.name}:{each.line}")
        for each in found
    ]
    reasons = (
        Text(f"{each.draft.function.name}: {each.reason}")
        for each in found
        if each.state is not State.PROVED
    )
    counts = Counter(each.state for each in found)
    total = ", ".join(f"{count} {state}" for state, count in counts.items())
    return [Table(("function", "status", "line"), rows), *reasons, Text(f"{total}.")]


def _verdict(draft: Draft, rows: Sequence[Row] | None, drafts: Mapping[Function, Draft]) -> Verdict:
    own_line = draft.function.definition.lines[0]
    if draft.by_hand:
        return Verdict(draft, State.BY_HAND, _said(draft.by_hand), draft.by_hand[0].line)
    drawing = [each for each in draft.left_out if each.text == DRAWS]
    if drawing and not draft.function.definition.outputs:
        return Verdict(draft, State.BY_HAND, _said(drawing), drawing[0].line)
    guesses = f"; guessed: {_said(draft.guesses)}" * bool(draft.guesses)
    if not rows:
        why = "no script was given" if rows is None else "the script did not call it"
        return Verdict(draft, State.UNTESTED, why + guesses, own_line)
    for row in rows:
        finding = row.finding
        if finding.status is Status.DIFFERING or finding.is_wrong_elsewhere:
            if "NotImplementedError" in finding.reason:
                unfinished = ", ".join(sorted(_unfinished(draft, drafts, set())))
                return Verdict(
                    draft, State.UNTESTED, f"it calls what is left by hand: {unfinished}", own_line
                )
            line = finding.differences[0].octave_line if finding.differences else own_line
            reason = (
                finding.reason
                if finding.status is Status.DIFFERING
                else f"it differs on a varied input, {finding.remark}"
            )
            return Verdict(draft, State.DIFFERS, reason, line)
    proofs = [row for row in rows if row.ok]
    if not proofs:
        return Verdict(
            draft, State.UNTESTED, rows[0].finding.reason.partition("\n")[0] + guesses, own_line
        )
    not_run = set.intersection(*(set(row.lines_not_run) for row in proofs))
    calls, varied = (
        sum(getattr(row.finding, name) for row in proofs) for name in ("compared", "varied")
    )
    notes = [f"it gives Octave's results on {calls} of the script's calls and {varied} varied ones"]
    notes += [f"lines not run: {as_ranges(sorted(not_run))}"] * bool(not_run)
    notes += [f"guessed: {_said(draft.guesses)}"] * bool(draft.guesses)
    notes += [f"left out: {_said(draft.left_out)}"] * bool(draft.left_out)
    return Verdict(draft, State.PROVED, "; ".join(notes), own_line)


def _said(notes: Iterable[Note]) -> str:
    lines: dict[str, list[int]] = {}
    for note in notes:
        lines.setdefault(note.text, []).append(note.line)
    return "; ".join(f"line {as_ranges(sorted(set(at)))}: {text}" for text, at in lines.items())


def _unfinished(draft: Draft, drafts: Mapping[Function, Draft], met: set[Function]) -> set[str]:
    met.add(draft.function)
    callees = [drafts[each] for each in draft.callees if each in drafts and each not in met]
    return (
        {draft.function.name}
        if draft.by_hand
        else set().union(*(_unfinished(each, drafts, met) for each in callees))
    )
