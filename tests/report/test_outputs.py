"""Blocks as a page, on the terminal and as JSON."""

import io
import json
import re
from base64 import b64encode
from html import unescape
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngml.report import terminal
from ngml.report.blocks import Chapter, Heading, Notice, Page, Plot, Table, Text, Verdict, cell_text
from ngml.report.drawing import to_png
from ngml.report.jsontext import to_json
from ngml.report.page import page_files
from ngml.system.progress import track

MARKUP = r'<b>"R&D" [/red] :cat: $\cost$ {{1}}'


def lines(ax):
    ax.plot([0, 1], label=MARKUP)
    ax.plot([1, 0], label="down")


PLOT = Plot("lines", MARKUP, lines, MARKUP, (MARKUP, "y"))
BLOCKS = [
    *(kind(MARKUP) for kind in (Heading, Text, Notice)),
    Verdict(False, MARKUP),
    Table([MARKUP, "n"], [[MARKUP, 1], [Verdict(True, MARKUP), 2.5]], MARKUP),
    PLOT,
]


@pytest.fixture(scope="module")
def files():
    return page_files(Page("Title", [], [Chapter("one", "One", BLOCKS), Chapter("two", "Two", [])]))


def test_the_page_needs_nothing_beside_it(files):
    html = files["index.html"].decode()
    assert set(files) == {"index.html", "lines.png"}
    assert b64encode(files["lines.png"]).decode() in html
    for target in re.findall(r'(?:src|href)="([^"]*)"', html):
        assert target.startswith("data:") or f'id="{target[1:]}"' in html


def test_text_stays_text_on_the_page(files):
    html = files["index.html"].decode()
    assert "<b>" not in html
    assert unescape(html).count(MARKUP) == 10


def test_text_stays_text_on_the_terminal(capsys):
    terminal.show(*BLOCKS)
    assert capsys.readouterr().out.count(MARKUP) == 8


def test_a_picture_ignores_and_keeps_the_users_settings(files):
    with matplotlib.rc_context({"axes.facecolor": "black", "font.size": 30}):
        assert to_png(PLOT) == files["lines.png"]
        assert matplotlib.rcParams["font.size"] == 30


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (1234567, "1234567"),
        (np.float32(0.123456), "0.1235"),
        (293081.46, "293081"),
        (1e-9, "1e-09"),
    ],
)
def test_cells_are_short_and_readable(cell, text):
    assert cell_text(cell) == text


@given(st.lists(st.floats()))
def test_json_is_strict_and_loses_no_digit(numbers):
    text = to_json({"x": np.array(numbers), "more": (np.int64(3), np.True_, Path("a"))})
    assert json.loads(text, parse_constant=pytest.fail) == {
        "x": [x if np.isfinite(x) else None for x in numbers],
        "more": [3, True, "a"],
    }


@pytest.mark.parametrize("on_terminal", [True, False])
def test_progress_shows_only_on_a_terminal(on_terminal, monkeypatch, capsys):
    stream = io.StringIO()
    stream.isatty = lambda: on_terminal
    monkeypatch.setattr("sys.stderr", stream)
    monkeypatch.setenv("TERM", "xterm")
    assert list(track([1, 2], "Counting")) == [1, 2]
    assert ("Counting" in stream.getvalue()) == on_terminal
    assert not capsys.readouterr().out
