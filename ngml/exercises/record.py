"""What a script writes down as it runs: text, figures, tables and plots."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ngml import datasets
from ngml.course.published import PUBLISHED, Published
from ngml.report.blocks import Block, Heading, Plot, Table, Text, Verdict, cell_text


@dataclass
class Authors:
    """Whose graded functions a script has called, in a run on a learner's solutions."""

    yours: list[str] = field(default_factory=list)
    ours: list[str] = field(default_factory=list)
    error: str = ""


@dataclass(frozen=True)
class Figure:
    """A computed value beside the published one.

    `ok` is None on practice data, and for a `borrowed` match: one that came after ngml had stood
    in for a learner's function.
    """

    name: str
    value: Any
    published: Published
    ok: bool | None
    borrowed: bool = False

    @property
    def expected(self) -> Any:
        return None if self.ok is None and not self.borrowed else self.published.value

    @property
    def verdict(self) -> Verdict:
        return Verdict(
            self.ok, "not all yours" if self.borrowed else "match" if self.ok else "miss"
        )

    @property
    def text(self) -> str:
        """The value, with at least two digits more than were published."""
        runs = re.findall(r"[1-9][\d.]*", self.published.text)
        digits = max([6, *(2 + len(run.replace(".", "")) for run in runs)])
        return ", ".join(cell_text(item, digits) for item in np.ravel(self.value).tolist())


def figure_table(figures: Sequence[Figure]) -> Table:
    """Set each figure beside its published value, if that applies, with a verdict."""
    if any(figure.ok is None and not figure.borrowed for figure in figures):
        rows = [(figure.published.title, figure.text) for figure in figures]
        return Table(("Figure", "On practice data"), rows, numeric=[1])
    return Table(
        ("Figure", "Computed", "Published", "Verdict"),
        [(f.published.title, f.text, f.published.text, f.verdict) for f in figures],
        numeric=[1, 2],
    )


@dataclass
class Report:
    """One run of one script. `origins` says where each of its data files came from."""

    name: str
    title: str
    origins: dict[str, str] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    authors: Authors | None = None
    _borrowed: set[str] = field(default_factory=set, repr=False)
    _values: dict[str, Any] = field(default_factory=dict, repr=False)
    _entries: list[Block | tuple[str, ...]] = field(default_factory=list, repr=False)

    def load(self, name: str) -> datasets.Dataset:
        """Load a data file of the course, or else practice data, and note which it was."""
        dataset = datasets.load(name, practice=True)
        self.origins[name] = dataset.origin
        return dataset

    def section(self, title: str, text: str) -> None:
        """Start a section with a paragraph."""
        self._entries += [Heading(title), Text(text)]

    def check(self, **values: Any) -> None:
        """Record figures under their keys in `PUBLISHED`."""
        self._values |= {key: np.squeeze(value).tolist() for key, value in values.items()}
        self._entries.append(tuple(values))
        if self.authors and self.authors.ours:
            self._borrowed.update(values)

    def table(self, title: str, columns: Sequence[str], rows: Any) -> None:
        """Record a small table."""
        self.tables.append(Table(columns, list(rows), title))
        self._entries.append(self.tables[-1])

    def plot(
        self,
        name: str,
        title: str,
        draw: Callable[..., object],
        caption: str,
        labels: Sequence[str] = (),
        legend: Sequence[str] = (),
    ) -> None:
        """Record a `Plot`. `draw(ax=…)` runs later or never, so it must use no random numbers."""
        plot = Plot(f"{self.name}-{name}", title, lambda ax: draw(ax=ax), caption, labels, legend)
        self._entries.append(plot)

    def replace_plots(self, change: Callable[[Plot], Plot | None]) -> None:
        """Put `change(plot)` in place of each stamped plot. None drops it."""
        entries = (
            change(replace(entry, stamp=self._stamp)) if isinstance(entry, Plot) else entry
            for entry in self._entries
        )
        self._entries = [entry for entry in entries if entry is not None]

    @property
    def _stamp(self) -> str:
        notes = ["practice data"] * (self.data == "practice")
        if self.authors:
            ours = ", ".join(self.authors.ours)
            notes.append(f"still ngml's: {ours}" if ours else "your functions")
        return "; ".join(notes)

    @property
    def extra(self) -> bool:
        """This is no exercise of the course, so has no published figures."""
        return self.name not in PUBLISHED

    @property
    def data(self) -> str:
        """Either "course" or, if any file was made up, "practice"."""
        return "practice" if "practice" in self.origins.values() else "course"

    @property
    def figures(self) -> dict[str, Figure]:
        """The recorded figures by key, each with its verdict."""
        figures = {}
        for key, value in self._values.items():
            published = PUBLISHED[self.name][key]
            ok = published.accepts(value) if self.data == "course" else None
            borrowed = bool(ok) and key in self._borrowed
            figures[key] = Figure(key, value, published, None if borrowed else ok, borrowed)
        return figures

    @property
    def blocks(self) -> list[Block]:
        """Everything recorded, in order."""
        figures, stamp = self.figures, self._stamp
        blocks: list[Block] = []
        for entry in self._entries:
            if isinstance(entry, tuple):
                blocks.append(figure_table([figures[key] for key in entry]))
            else:
                blocks.append(replace(entry, stamp=stamp) if isinstance(entry, Plot) else entry)
        return blocks
