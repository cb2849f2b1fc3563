"""The 14 scripts reach every published figure, and draw every plot."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.figure import Figure

from ngml import datasets, ex1
from ngml.course.published import PUBLISHED
from ngml.datasets import dataset
from ngml.errors import InputError
from ngml.exercises import SCRIPTS, results, run_script, select
from ngml.report.blocks import Plot
from ngml.report.drawing import to_png
from tests.shared import needs_course_data

report_of = cache(run_script)


def plots(report):
    return [block for block in report.blocks if isinstance(block, Plot)]


@pytest.mark.parametrize(("script", "key"), [(s, key) for s in SCRIPTS for key in PUBLISHED[s]])
def test_published_figure(script, key):
    report = report_of(script)
    if report.data == "practice":
        needs_course_data(*report.origins)
    figure = report.figures[key]
    assert figure.ok is True, f"computed {figure.text}; published {figure.published.text}"


@pytest.mark.parametrize("script", SCRIPTS)
def test_every_figure_is_recorded_and_every_plot_draws(script):
    report = report_of(script)
    assert set(report.figures) == set(PUBLISHED[script])
    assert len({plot.name for plot in plots(report)}) == len(plots(report)) > 0
    for plot in plots(report):
        ax = Figure().add_subplot(projection="3d" if len(plot.labels) == 3 else None)
        plot.draw(ax)
        assert ax.has_data(), plot.name
        assert plot.labels or ax.get_xlabel() or not ax.axison, plot.name


def test_the_second_top_ten_has_only_well_rated_films_that_are_new_to_the_user():
    rated, _, popular = report_of("ex8_cofi").tables
    films, stars, counts = zip(*popular.rows, strict=True)
    assert len(films) == 10
    assert min(counts) >= 20
    assert list(stars) == sorted(stars, key=float, reverse=True)
    assert not set(films) & {film for film, _ in rated.rows}


def test_a_seed_repeats_exactly_and_another_differs():
    first, again, other = (to_png(plots(run_script("ex7", seed=s))[-1]) for s in (1, 1, 2))
    assert first == again != other


def test_a_wrong_function_in_the_namespace_misses_its_figures():
    needs_course_data("ex1data1")
    functions = SimpleNamespace(**vars(ex1))
    functions.computeCost = lambda X, y, theta: np.mean((X @ theta - y) ** 2)  # the ½ forgotten
    report = run_script("ex1", functions=functions)
    misses = {key for key, figure in report.figures.items() if not figure.ok}
    assert misses == {"cost_at_zero", "cost_at_test_theta"}
    assert results.missed([report]) == ["ex1"]


@pytest.mark.parametrize("script", ["ex2_reg", "ex6_spam", "ex8"])
def test_practice_data_is_owned_up_to_and_claims_no_figure(script, monkeypatch):
    def nowhere(file):
        raise datasets.DataNotFoundError(file.name)

    monkeypatch.setattr(dataset, "locate", nowhere)
    report = run_script(script)
    (entry,) = results.as_json([report])
    assert entry["data"] == "practice"
    assert {(figure["expected"], figure["ok"]) for figure in entry["figures"]} == {(None, None)}
    assert {plot.stamp for plot in plots(report)} == {"practice data"}
    assert not results.missed([report])
    for output in (repr(results.as_blocks([report])), repr(results.as_page([report], 0))):
        assert "Practice data" in output
        assert "Published" not in output


def test_scripts_are_selected_once_each_in_the_order_given():
    assert select(["EX2_reg.m", "ex1", "ex2_reg"]) == ["ex2_reg", "ex1"]
    assert select(["ex1", "all"]) == list(SCRIPTS)
    with pytest.raises(InputError, match=r"no script 'ex9'.*ex8_cofi"):
        select(["ex1", "ex9"])
