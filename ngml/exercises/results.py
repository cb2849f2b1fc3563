"""The reports of one run, arranged for the terminal, as JSON and as a page."""

from collections.abc import Sequence
from typing import Any

from ngml.exercises.record import Report, figure_table
from ngml.report import terminal
from ngml.report.blocks import Block, Chapter, Heading, Notice, Page, Text, Verdict
from ngml.report.folder import OutputFolder
from ngml.report.jsontext import to_json
from ngml.report.page import INDEX, page_files

_CREDIT = (
    "The course's data draws on MNIST (LeCun, Cortes and Burges), the SpamAssassin public "
    "corpus, Labeled Faces in the Wild (UMass Amherst) and MovieLens (GroupLens)."
)


def publish(reports: Sequence[Report], seed: int, folder: OutputFolder | None, json: bool) -> Page:
    """Print the results and return their page, which is drawn and written if there is a folder."""
    page, index = as_page(reports, seed), folder.path / INDEX if folder else None
    if not json:  # first, since drawing takes a while
        terminal.show(*as_blocks(reports))
    if folder:
        folder.write(page_files(page))
    if json:
        print(to_json({"scripts": as_json(reports), "seed": seed, "report": index}))
    elif folder:
        terminal.show(Text(f"The report, with {len(page.plots)} plots: {index}"))
    return page


def missed(reports: Sequence[Report]) -> list[str]:
    """Name the scripts in which a figure differs from the published one."""
    return [report.name for report in reports if False in _verdicts([report])]


def unfinished(reports: Sequence[Report]) -> list[str]:
    """Name the scripts in which a learner's code stopped, or ngml's stood in for it."""
    return [r.name for r in reports if r.authors and (r.authors.ours or r.authors.error)]


def as_json(reports: Sequence[Report]) -> list[dict[str, Any]]:
    """Return an entry for each script."""
    return [
        {
            "name": report.name,
            "data": report.data,
            "files": report.origins,
            "figures": [
                {"name": f.name, "value": f.value, "expected": f.expected, "ok": f.ok}
                for f in report.figures.values()
            ],
        }
        | _authors_as_json(report)
        | _extra_as_json(report)
        for report in reports
    ]


def as_blocks(reports: Sequence[Report]) -> list[Block]:
    """Return each script's figures and tables, without its text and plots; then the summary."""
    blocks: list[Block] = []
    for report in reports:
        blocks += [Heading(f"{report.name}: {report.title}"), *_notes(report)]
        if figures := list(report.figures.values()):
            blocks.append(figure_table(figures))
        blocks += report.tables
    summary = _summary(reports)
    return [*blocks, Heading("Summary"), *summary] if summary else blocks


def as_page(reports: Sequence[Report], seed: int) -> Page:
    """Return the page, with a chapter for each script."""
    opening = Text(
        "The programming exercises of Andrew Ng's Machine Learning course, worked in Python. "
        f"Every result and plot below was computed in this run, with seed {seed}."
    )
    chapters = [
        Chapter(report.name, report.title, [*_notes(report), *report.blocks], _score(report))
        for report in reports
    ]
    return Page("Machine Learning: the exercises", [opening, *_summary(reports)], chapters, _CREDIT)


def _verdicts(reports: Sequence[Report]) -> list[bool]:
    return [f.ok for report in reports for f in report.figures.values() if f.ok is not None]


def _score(report: Report) -> Verdict:
    if report.authors and report.authors.error:
        return Verdict(False, "stopped")
    if unfinished([report]) and not missed([report]):
        return Verdict(None, "not all yours")
    if verdicts := _verdicts([report]):
        return Verdict(all(verdicts), f"{sum(verdicts)} of {len(verdicts)}")
    return Verdict(None, "extra" if report.extra else "practice data")


def _summary(reports: Sequence[Report]) -> list[Block]:
    blocks: list[Block] = []
    if verdicts := _verdicts(reports):
        text = f"{sum(verdicts)} of {len(verdicts)} figures match the published ones."
        if misses := missed(reports):
            text += f" Misses are in {', '.join(misses)}."
        blocks.append(Verdict(None if unfinished(reports) and not misses else not misses, text))
    authors = {report.name: report.authors for report in reports if report.authors}
    if stopped := [name for name, each in authors.items() if each.error]:
        blocks.append(Verdict(False, f"Stopped early: {', '.join(stopped)}."))
    if ours := dict.fromkeys(name for each in authors.values() for name in each.ours):
        blocks.append(
            Notice(
                f"Still to write: {', '.join(ours)}. Figures that may rest on ngml's do not count."
            )
        )
    if practice := [report.name for report in reports if report.data == "practice"]:
        blocks.append(
            Notice(
                f"Run on practice data, and so compared with nothing: {', '.join(practice)}. "
                "Fetch the course's files with 'ngml data', or name your copy with --data DIR."
            )
        )
    return blocks


def _authors_as_json(report: Report) -> dict[str, Any]:
    if not (authors := report.authors):
        return {}
    return {"yours": authors.yours, "ngml": authors.ours, "error": authors.error or None}


def _extra_as_json(report: Report) -> dict[str, Any]:
    """An extra script's results are its tables. If it loads no file, it makes its data up."""
    if not report.extra:
        return {}
    tables = [{"title": t.title, "columns": t.columns, "rows": t.rows} for t in report.tables]
    data = report.data if report.origins else "practice"
    return {"data": data, "tables": tables, "notices": report.notices}


def _notes(report: Report) -> list[Block]:
    blocks = [*_data_notes(report), *map(Notice, report.notices)]
    if authors := report.authors:
        if authors.yours or authors.ours:
            blocks.append(Text(f"Your functions: {', '.join(authors.yours) or 'none yet'}."))
        if authors.ours:
            blocks.append(Notice(f"Not written yet, so still ngml's: {', '.join(authors.ours)}."))
        if authors.error:
            blocks.append(Verdict(False, f"Stopped: {authors.error}"))
    return blocks


def _data_notes(report: Report) -> list[Block]:
    origins = report.origins.items()
    if made_up := [name for name, origin in origins if origin == "practice"]:
        return [
            Notice(
                f"Practice data: a made-up stand-in replaces the course's {', '.join(made_up)}, "
                "so no published figure applies."
            )
        ]
    if "rebuilt" in report.origins.values():
        return [Text("The digits are the course's, rebuilt from MNIST.")]
    return []
