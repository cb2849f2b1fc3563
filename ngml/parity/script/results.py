"""What the check of a script found, as blocks for the terminal and as JSON."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import Any

from ngml.parity.script.mirror import Mirror
from ngml.parity.script.original.functions import Function, Ran
from ngml.parity.script.original.samples import Sample
from ngml.parity.script.port.forms import Form
from ngml.parity.script.port.tracing import PythonSource
from ngml.parity.script.task import Task
from ngml.report.blocks import Block, Notice, Table, Text, Verdict

_MOST_DETAILS = 4  # on the terminal; the page has all
_NOT_RUN = "Octave lines that no compared call ran"
_REMARKED = "Differing only on inputs unlike the script's, which --out and --json show"


class Status(StrEnum):
    """A function's verdict, in the order of the table."""

    DIFFERING = "differing"
    NOT_PORTED = "not ported"
    NOT_COMPARABLE = "not comparable"
    MATCHING = "matching"
    SKIPPED = "skipped"
    NEVER_CALLED = "never called"


@dataclass(frozen=True)
class Difference:
    """The first variable that differs in a call, how it does, and the usual cause if one fits."""

    variable: str
    octave_line: int
    python_line: int
    python_file: str
    values: str = ""
    cause: str = ""
    call: str = ""

    def sentence(self, octave_file: Path) -> str:
        octave = f"{octave_file.name} line {self.octave_line}"
        python = f"{Path(self.python_file).name} line {self.python_line}"
        values = f": {self.values}" if self.values else ""
        return (
            f"{self.variable} first differs at {octave} and {python}{values}. {self.cause}".strip()
        )


@dataclass
class Finding:
    """A verdict, its reason, how many recorded calls were compared, and the worst relative error.

    has_result: it gives something that could be proved, as a function that only draws does not.
    varied: how many varied calls were compared too.
    ran: the blocks that all those calls ran.
    remark: a difference on an input that no real caller is likely to give.
    is_wrong_elsewhere: on such an input, the port gave a wrong result instead of raising.
    kept, sources: calls for lasting tests, and the Octave files that they ran.
    """

    status: Status
    reason: str
    compared: int = 0
    error: float | None = None
    has_result: bool = True
    varied: int = 0
    ran: Ran = frozenset()
    from_zero: Sequence[str] = ()
    remark: str = ""
    is_wrong_elsewhere: bool = False
    differences: Sequence[Difference] = ()
    python: PythonSource | None = None
    form: Form = frozenset()
    kept: Sequence[Sample] = ()
    sources: Sequence[Path] = ()


@dataclass
class Row:
    """A function and its finding.

    innermost: it differs, while nothing that it calls does.
    proved_by: the matching callers that it ran within.
    """

    function: Function
    finding: Finding
    task: Task | None = None
    innermost: bool = False
    proved_by: list[str] = field(default_factory=list)
    lines_not_run: list[int] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.function.name

    @property
    def ok(self) -> bool | None:
        return {Status.MATCHING: True, Status.DIFFERING: False}.get(self.finding.status)

    @property
    def unproved(self) -> bool:
        """It has a result, which was compared neither itself nor as part of a caller's."""
        is_open = self.finding.status in (Status.NOT_PORTED, Status.NOT_COMPARABLE)
        return is_open and self.finding.has_result and not self.proved_by

    @property
    def reason(self) -> str:
        names = ", ".join(list(dict.fromkeys(self.proved_by))[:3])
        callers = f"proved as part of {names}" if names else ""
        return "; ".join(filter(None, [self.finding.reason, callers]))

    @property
    def verdict(self) -> Verdict:
        is_within = self.proved_by and self.finding.has_result
        text = "within a caller" if is_within else self.finding.status
        return Verdict(False if self.unproved else self.ok, text)

    def details(self) -> list[str]:
        """Return the sentences on where it differs."""
        sentences = [each.sentence(self.function.file) for each in self.finding.differences]
        more = zip(self.finding.differences[1:], sentences[1:], strict=True)
        return [*sentences[:1], *(f"In {each.call}, {sentence}" for each, sentence in more)]

    def as_json(self) -> dict[str, Any]:
        found = self.finding
        differences = [vars(each) for each in found.differences]
        return {
            "name": self.name,
            "calls": self.function.calls,
            "max_error": found.error,
            "ok": self.ok,
            "status": found.status,
            "reason": self.reason,
            "compared": found.compared,
            "left": max(self.function.calls - found.compared, 0),
            "varied": found.varied,
            "innermost": self.innermost,
            "unproved": self.unproved,
            "proved_by": self.proved_by,
            "from_zero": found.from_zero,
            "file": self.function.file,
            "python": found.python and found.python.name,
            "lines_not_run": self.lines_not_run,
            "first_difference": differences[0] if differences else None,
            "differences": differences,
            "remark": found.remark,
        }


@dataclass(frozen=True)
class Results:
    """The rows, and how the script ended if that was before its last line.

    mirror: where the script ran.
    used: the user's data files and other scripts that the calls may have used.
    """

    script: Path
    port: Path | str
    rows: list[Row]
    script_failed: bool
    ending: str
    octave: str
    mirror: Mirror
    used: Sequence[Path]

    @property
    def ok(self) -> bool:
        """The script ran, something was compared, nothing differs and nothing is unproved."""
        verdicts = {row.verdict.ok for row in self.rows}
        return True in verdicts and False not in verdicts and not self.script_failed

    def as_json(self) -> dict[str, Any]:
        script = {"ok": not self.script_failed, "message": self.ending}
        return {"functions": [row.as_json() for row in self.rows], "script": script, "ok": self.ok}

    def as_blocks(self) -> list[Block]:
        called = [row for row in self.rows if row.function.calls]
        columns = ["function", "compared", "varied", "error", "verdict"]
        blocks: list[Block] = []
        if called:
            blocks.append(Table(columns, list(map(self._cells, called)), numeric=[1, 3]))
        for row in called:
            is_told = row.finding.status not in (Status.NOT_PORTED, Status.SKIPPED)
            if is_told and row.reason and row.finding.has_result:
                lines = [f"{self.label(row)}: {row.reason}", *row.details()[:_MOST_DETAILS]]
                blocks.append(Text("\n  ".join(lines)))
        judged = (row for row in called if row.ok is not None or row.proved_by)
        gaps = (row for row in judged if row.lines_not_run)
        lists = {
            _NOT_RUN: [f"{self.label(row)} {as_ranges(row.lines_not_run)}" for row in gaps],
            _REMARKED: [self.label(row) for row in called if row.finding.remark],
            "Never called": [self.label(row) for row in self.rows if not row.function.calls],
        }
        blocks += [Text(f"{title}: {'; '.join(items)}.") for title, items in lists.items() if items]
        return [*blocks, *self.closing()]

    def _cells(self, row: Row) -> list[Any]:
        found, calls = row.finding, row.function.calls
        compared = calls if found.compared == calls else f"{found.compared} of {calls}"
        error = "" if found.error is None else f"{found.error:.2g}"
        return [self.label(row), compared, found.varied, error, row.verdict]

    def closing(self) -> list[Block]:
        """Return how the script ended, if that is news, and the verdict on the whole."""
        how = "failed" if self.script_failed else "ended"
        ending: list[Block] = [Notice(f"The script {how}: {self.ending}")] if self.ending else []
        return [*ending, Verdict(self.ok, self._summary())]

    def label(self, row: Row) -> str:
        """Return a function's name, with its file if another has the same."""
        file = row.function.file
        is_unique = sum(other.name == row.name for other in self.rows) == 1
        return row.name if is_unique else f"{row.name} ({file.parent.name}/{file.name})"

    def _summary(self) -> str:
        counts = Counter(row.verdict.text for row in self.rows)
        tally = ", ".join(f"{count} {status}" for status, count in counts.items())
        if innermost := [row.name for row in self.rows if row.innermost]:
            return f"{tally}. Start with the innermost that differs: {', '.join(innermost)}."
        if not counts[Status.MATCHING]:
            return f"Nothing was compared: {tally or 'no functions lie beside the script'}."
        if unproved := [row.name for row in self.rows if row.unproved]:
            return f"{tally}. Not proved, itself or as part of a caller: {', '.join(unproved)}."
        left = sum(row.function.calls - row.finding.compared for row in self.rows if row.ok)
        tally += f"; {left:,} of their calls were left uncompared (see --budget)" if left else ""
        return f"{tally}, up to the script's failure." if self.script_failed else f"{tally}."


def as_ranges(lines: Sequence[int]) -> str:
    """Return 3, 4, 5 and 9 as "3-5, 9"."""
    runs = (
        [line for _, line in run] for _, run in groupby(enumerate(lines), lambda p: p[1] - p[0])
    )
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
