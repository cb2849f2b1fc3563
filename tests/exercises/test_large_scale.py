"""The extra script, without Dask. Its map-reduce is tested with the cluster."""

import pytest
from matplotlib.figure import Figure
from typer.testing import CliRunner

from ngml import installation
from ngml.cli import app
from ngml.exercises import results, run_script, select


@pytest.fixture(autouse=True)
def no_dask(monkeypatch):
    monkeypatch.setattr(installation, "find_spec", lambda _: None)


def test_it_shows_the_rest_and_says_how_to_get_dask():
    report = run_script("large_scale")
    assert 'pip install ".[cluster]"' in report.notices[0]
    descents, clicks = report.tables
    after_one_pass, *others = (float(row[-1]) for row in descents.rows)
    assert max(others) < 0.6 < 2 < after_one_pass  # noise of variance 1 alone costs 0.5
    learnt, best, random = (float(row[-1].rstrip("%")) for row in clicks.rows)
    assert 2 * random < 0.95 * best < learnt <= best
    plots = results.as_page([report], 0).plots
    assert len({plot.name for plot in plots}) == 8
    for plot in plots:
        plot.draw(ax := Figure().add_subplot())
        assert ax.has_data(), plot.name


def test_it_is_not_among_all():
    assert select(["all", "Large_Scale"])[14:] == ["large_scale"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("large_scale --workers 2", ".[cluster]"),
        ("ex1 --workers 2", "large_scale alone"),
        ("large_scale --solutions .", "no --solutions"),
    ],
)
def test_options_that_cannot_apply_are_refused(arguments, message):
    result = CliRunner().invoke(app, ["run", "--no-plots", *arguments.split()])
    assert result.exit_code == 2
    assert message in result.output
