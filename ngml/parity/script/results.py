"""What the check of a script found, as blocks for the terminal and as JSON."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from ngml.report.blocks import Block, Notice, Table, Text, Verdict


class Status(StrEnum):
    """A function's verdict, in the order of the table."""

    DIFFERING = "differing"
    MATCHING = "matching"
    NOT_COMPARABLE = "not comparable"
    NOT_PORTED = "not ported"
    NEVER_CALLED = "never called"


@dataclass(frozen=True)
class Finding:
    """A verdict, its reason, how many calls were compared, and their worst relative error."""

    status: Status
    reason: str
    compared: int = 0
    error: float | None = None

    @property
    def ok(self) -> bool | None:
        return {Status.MATCHING: True, Status.DIFFERING: False}.get(self.status)


@dataclass(frozen=True)
class Row:
    """A function. It is `innermost` if it differs while nothing that it calls does."""

    name: str
    file: Path
    calls: int
    finding: Finding
    innermost: bool


@dataclass(frozen=True)
class Results:
    """The rows, and how the script ended if that was before its last line."""

    rows: list[Row]
    script_failed: bool
    ending: str

    @property
    def ok(self) -> bool:
        """The script ran, something was compared, and nothing differs."""
        verdicts = {row.finding.ok for row in self.rows}
        return True in verdicts and False not in verdicts and not self.script_failed

    def as_json(self) -> dict[str, Any]:
        functions = [
            {
                "name": row.name,
                "calls": row.calls,
                "max_error": row.finding.error,
                "ok": row.finding.ok,
                "status": row.finding.status,
                "reason": row.finding.reason,
                "compared": row.finding.compared,
                "innermost": row.innermost,
                "file": row.file,
            }
            for row in self.rows
        ]
        script = {"ok": not self.script_failed, "message": self.ending}
        return {"functions": functions, "script": script, "ok": self.ok}

    def as_blocks(self) -> list[Block]:
        names = Counter(row.name for row in self.rows)
        cells, notes = [], []
        for row in self.rows:
            found = row.finding
            place = f"{row.file.parent.name}/{row.file.name}"
            name = row.name if names[row.name] == 1 else f"{row.name} ({place})"
            error = "" if found.error is None else f"{found.error:.2g}"
            cells.append([name, row.calls, found.compared, error, Verdict(found.ok, found.status)])
            if found.reason and row.calls and found.status != Status.NOT_PORTED:
                notes.append(Text(f"{name}: {found.reason}"))
        columns = ["function", "calls", "compared", "worst error", "verdict"]
        blocks: list[Block] = [Table(columns, cells, numeric=[3]), *notes] if cells else []
        if self.ending:
            how = "failed" if self.script_failed else "ended"
            blocks.append(Notice(f"The script {how}: {self.ending}"))
        return [*blocks, Verdict(self.ok, self._summary())]

    def _summary(self) -> str:
        counts = Counter(row.finding.status for row in self.rows)
        tally = ", ".join(f"{count} {status}" for status, count in counts.items())
        if innermost := [row.name for row in self.rows if row.innermost]:
            return f"{tally}. Start with the innermost that differs: {', '.join(innermost)}."
        if not counts[Status.MATCHING]:
            return f"Nothing was compared: {tally or 'no functions lie beside the script'}."
        return f"{tally}, up to the script's failure." if self.script_failed else f"{tally}."
