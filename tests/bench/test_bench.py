"""`ngml bench` works. No time is asserted."""

import json

import pytest
from typer.testing import CliRunner

from ngml.bench import measure
from ngml.bench.workloads import select
from ngml.cli import app
from tests.shared import needs_octave


def test_the_command_times_both_sides_and_draws_a_chart(tmp_path, monkeypatch):
    needs_octave()
    monkeypatch.setattr(measure, "thread_counts", lambda: [1])
    result = CliRunner().invoke(app, ["bench", "computecost", "--json", "--out", str(tmp_path)])
    (workload,) = json.loads(result.stdout)["workloads"]
    ours, theirs = workload["sides"]["ngml"], workload["sides"]["octave"]
    assert workload["seconds"] == {"ngml": ours["seconds"], "octave": theirs["seconds"]}
    assert workload["speedup"] == {"octave": theirs["seconds"] / ours["seconds"]}
    assert ours["quality"] == pytest.approx(theirs["quality"])
    assert {"index.html", "speed-1.png", "bench.json"} <= {file.name for file in tmp_path.iterdir()}


def test_a_peer_is_judged_by_the_same_measure(monkeypatch):
    monkeypatch.setattr(measure, "WARM_SECONDS", 0)
    (workload,) = select(["svm-curve"])
    ours, theirs = (measure.time_here(workload, side, 1) for side in ("ngml", "libsvm"))
    assert ours.quality == pytest.approx(theirs.quality, rel=1e-4)


def test_an_unknown_workload_lists_the_known():
    result = CliRunner().invoke(app, ["bench", "nope"])
    assert result.exit_code == 2
    assert "oneVsAll" in result.stderr


def test_a_script_is_judged_on_its_time_above_the_imports(tmp_path):
    needs_octave()
    result = CliRunner().invoke(app, ["bench", "script-ex1", "--json", "--out", str(tmp_path)])
    (workload,) = json.loads(result.stdout)["workloads"]
    ours, imports, octave = (workload["seconds"][side] for side in ("ngml", "imports", "octave"))
    assert workload["met"] == {"octave": 2 * (ours - imports) <= octave}
    assert workload["speedup"] == {"octave": octave / ours}
