"""Verdicts, and how they look on a terminal, in JSON and in a notebook."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from textwrap import indent
from typing import Any, Literal

from ngml.course.parts import Part
from ngml.report.blocks import Block, Heading, Notice, Text, Verdict

_OK = {"pass": True, "fail": False, "error": False, "todo": None}
_COLOURS = {True: "#1a9850", False: "#d73027", None: "#b8860b"}


@dataclass(frozen=True)
class Result:
    """The verdict on one part."""

    part: Part
    status: Literal["pass", "fail", "error", "todo"]
    reason: str = ""
    example: str = ""
    """A call that goes wrong, with the expected and the actual value."""
    notes: tuple[str, ...] = ()
    """Remarks that cost no points."""
    mistakes: tuple[str, ...] = ()
    """The known mistakes that the reason or a note names."""
    file: str = ""

    @property
    def points(self) -> int:
        return self.part.points if self.status == "pass" else 0

    @property
    def message(self) -> str:
        lines = [self.reason, indent(self.example, "  "), *(f"Note: {n}" for n in self.notes)]
        if _OK[self.status] is False:
            flag = " --octave" if self.file.lower().endswith(".m") else ""
            lines.append(f"For a hint: ngml hint ex{self.part.exercise} {self.part.function}{flag}")
        return "\n".join(filter(None, lines))

    @property
    def verdict(self) -> Verdict:
        score = f"{self.points}/{self.part.points}" if self.part.points else "optional"
        return Verdict(_OK[self.status], f"{self.part.title:<38} {self.status:<5} {score:>8}")


@dataclass(frozen=True, repr=False)
class Grades:
    """The verdicts of one grading, and the seed that repeats it."""

    results: Sequence[Result]
    seed: int
    warnings: Sequence[str] = ()
    """Why any file could not be read."""

    @property
    def points(self) -> int:
        return sum(result.points for result in self.results)

    @property
    def possible(self) -> int:
        return sum(result.part.points for result in self.results)

    @property
    def ok(self) -> bool:
        """All points are earned, and no optional part is wrong."""
        wrong = any(_OK[result.status] is False for result in self.results)
        return self.points == self.possible and not wrong

    def by_exercise(self) -> dict[int, "Grades"]:
        groups = groupby(self.results, lambda result: result.part.exercise)
        return {number: Grades(list(results), self.seed) for number, results in groups}

    def as_json(self) -> dict[str, Any]:
        parts = [
            {
                "exercise": result.part.exercise,
                "function": result.part.function,
                "part": result.part.part,
                "status": result.status,
                "points": result.points,
                "possible": result.part.points,
                "message": result.message,
                "mistakes": result.mistakes,
                "file": result.file or None,
            }
            for result in self.results
        ]
        totals = {"points": self.points, "possible": self.possible}
        return {"parts": parts, **totals, "seed": self.seed, "warnings": self.warnings}

    def as_blocks(self) -> Iterator[Block]:
        for number, grades in self.by_exercise().items():
            yield Heading(f"Exercise {number}: {grades.points}/{grades.possible}")
            for verdict, message in grades._entries():
                yield verdict
                if message:
                    yield Text(message)
        yield from map(Notice, self.warnings)
        yield Heading(self._total)

    def _entries(self) -> Iterator[tuple[Verdict, str]]:
        """Yield each verdict with its message. A long one, such as a syntax error, is said once."""
        said = set()
        for result in self.results:
            again = result.message in said and "\n" in result.message
            said.add(result.message)
            yield result.verdict, indent("As above." if again else result.message, "    ")

    @property
    def _total(self) -> str:
        return f"{self.points} of {self.possible} points (seed {self.seed})"

    def __repr__(self) -> str:
        lines = [str(text) for entry in self._entries() for text in entry if text]
        return "\n".join([*lines, self._total])

    def _repr_html_(self) -> str:
        lines = [
            f'<b style="color: {_COLOURS[verdict.ok]}">{escape(str(verdict))}</b>'
            + escape(f"\n{message}".rstrip())
            for verdict, message in self._entries()
        ]
        return '<pre style="white-space: pre-wrap">' + "\n".join([*lines, self._total]) + "</pre>"
