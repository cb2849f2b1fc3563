"""Blocks on the terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ngml.report.blocks import Block, Heading, Notice, Table, Text, Verdict, cell_text

if TYPE_CHECKING:
    import rich.table
    import rich.text

_STYLES = {"pass": "green", "fail": "bold red", "open": "yellow"}


def show(*blocks: Block) -> None:
    """Print the blocks on standard output, leaving out plots and listings."""
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    for block in blocks:
        match block:
            case Heading(text):
                console.print(f"\n{text}", style="bold")
            case Text(text):
                console.print(text, soft_wrap=True)  # a path stays in one piece
            case Notice(text):
                console.print(text, style="yellow")
            case Verdict():
                console.print(_cell(block))
            case Table():
                console.print(_table(block))


def _cell(cell: Any) -> rich.text.Text:
    import rich.text

    return rich.text.Text(cell_text(cell), _STYLES[cell.kind] if isinstance(cell, Verdict) else "")


def _table(table: Table) -> rich.table.Table:
    import rich.box
    import rich.table

    grid = rich.table.Table(
        title=table.title or None,
        title_justify="left",
        min_width=len(table.title),
        box=rich.box.ROUNDED,
        border_style="dim",
    )
    for index, column in enumerate(table.columns):
        grid.add_column(
            column, justify="right" if table.is_numeric(index) else "left", overflow="fold"
        )
    for row in table.rows:
        grid.add_row(*map(_cell, row))
    return grid
