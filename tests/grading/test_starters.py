"""`ngml start`, and the helpers that it supplies."""

import errno
import json
import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from typer.testing import CliRunner

import ngml
from ngml import ex4, ex5, ex6, ex7, ex8
from ngml.algorithms.kernels import Gaussian
from ngml.cli import app
from ngml.course.hints import tasks
from ngml.course.parts import PARTS
from ngml.course.reference import reference_file
from ngml.grading import supplied
from ngml.grading.starters import write_starters
from ngml.parity import find_octave
from tests.shared import needs_octave


def released_starters(folder):
    """The Python files that `ngml start` wrote in version 0.1.0, and that learners still have."""
    shutil.unpack_archive(Path(__file__).with_name("starters-0.1.0.zip"), folder)


def octave_starters(folder):
    needs_octave()
    write_starters(folder, octave=True)


def in_octave(folder, code):
    command = [find_octave(), "--norc", "--eval", code]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize("start", [write_starters, released_starters, octave_starters])
def test_starters_are_all_todo(tmp_path, start):
    start(tmp_path)
    parts = json.loads(CliRunner().invoke(app, ["grade", str(tmp_path), "--json"]).stdout)["parts"]
    assert [part["status"] for part in parts] == ["todo"] * len(PARTS)


def test_work_is_kept(tmp_path):
    (tmp_path / "ex2.py").write_text("mine")
    written, kept = write_starters(tmp_path)
    assert (len(written), kept) == (7, [tmp_path / "ex2.py"])
    assert kept[0].read_text() == "mine"


def test_a_full_disk_leaves_no_half_starter(tmp_path, monkeypatch):
    whole = Path.write_bytes

    def write_bytes(file, content):
        if file.name != "ex3.py":
            return whole(file, content)
        whole(file, content[:100])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_bytes)
        result = CliRunner().invoke(app, ["start", str(tmp_path)])
    assert result.exit_code == 2
    assert "ex3.py: No space left" in result.stderr
    assert sorted(file.name for file in tmp_path.iterdir()) == ["ex1.py", "ex2.py"]
    assert len(write_starters(tmp_path)[0]) == 6


@pytest.mark.parametrize("start", [write_starters, released_starters])
def test_solved_starters_have_working_imports_and_helpers(tmp_path, start):
    start(tmp_path)
    solved = {}
    for number in range(1, 9):
        names = {}
        exec((tmp_path / f"ex{number}.py").read_text(encoding="utf-8"), names)
        names.update({name: getattr(getattr(ngml, f"ex{number}"), name) for name in tasks(number)})
        solved |= names
    X = np.random.default_rng(0).normal(size=(20, 2))
    y, kernel = X[:, 0] > 0, lambda a, b: ex6.gaussianKernel(a, b, 0.3)
    assert solved["checkNNGradients"](3) < 1e-9
    assert solved["checkCostFunction"](1, 0) < 1e-8
    assert solved["trainLinearReg"](X, X @ [2, 3], 0) == pytest.approx([2, 3])
    assert solved["runkMeans"](X, X[:3], 4)[0] == pytest.approx(ex7.runkMeans(X, X[:3], 4)[0])
    assert solved["email_stems"]("Running dogs") == ["run", "dog"]
    assert (solved["svmPredict"](solved["svmTrain"](X, y, 10, kernel), X) == y).all()
    axes = solved["plotFit"](0, 1, [0, 0], [1, 1], [1, 0, 2], 2, ax=Figure().subplots())
    x, fit = axes.lines[-1].get_data()
    assert fit == pytest.approx(1 + 2 * x**2)


def test_helpers_call_the_learners_functions(tmp_path):
    write_starters(tmp_path)
    X = np.eye(2)
    for number, helper, args in [
        (4, "checkNNGradients", ()),
        (5, "trainLinearReg", (X, [1, 2], 0)),
        (7, "runkMeans", (X, X, 1)),
        (8, "checkCostFunction", ()),
    ]:
        with pytest.raises(NotImplementedError):
            runpy.run_path(str(tmp_path / f"ex{number}.py"))[helper](*args)


def test_helpers_give_ngmls_results_on_ngmls_functions():
    X = np.random.default_rng(0).normal(size=(20, 2))
    assert supplied.checkNNGradients(ex4.nnCostFunction, 3) == ex4.checkNNGradients(3)
    assert supplied.checkCostFunction(ex8.cofiCostFunc, 1, 0) == ex8.checkCostFunction(1, 0)
    theta = supplied.trainLinearReg(ex5.linearRegCostFunction, X, X[:, 0] ** 2, 1)
    assert theta == pytest.approx(ex5.trainLinearReg(X, X[:, 0] ** 2, 1))
    centroids, _ = supplied.runkMeans(ex7.findClosestCentroids, ex7.computeCentroids, X, X[:3], 4)
    assert centroids == pytest.approx(ex7.runkMeans(X, X[:3], 4)[0])


@pytest.mark.parametrize("power", [1, 2])
def test_svm_follows_the_learners_kernel_gaussian_or_not(power):
    def kernel(a, b):
        return np.exp(-np.sum(np.abs(a - b) ** power))

    X = np.random.default_rng(0).normal(size=(20, 2))
    model = supplied.svmTrain(X, X[:, 0] > 0, 1, kernel)
    assert isinstance(model.kernel, Gaussian) == (power == 2)
    assert model.kernel(X[0], X[1]) == pytest.approx(kernel(X[0], X[1]))
    assert model.b == pytest.approx(ex6.svmTrain(X, X[:, 0] > 0, 1, kernel).b, abs=1e-2)


def test_octave_reuses_an_earlier_exercises_function(tmp_path):
    octave_starters(tmp_path)
    code = "function p = predict(A, B, X)\n  p = 14 * sigmoid(X);\nend\n"
    (tmp_path / "ex3" / "predict.m").write_text(code)
    assert in_octave(tmp_path / "ex4", "disp(predict(1, 1, 0))") == "7"


@pytest.mark.parametrize(
    ("number", "claim"),
    [
        (3, "isequal(size(oneVsAll([1; 2; 3], [1; 2; 2], 2, 1)), [2 2])"),
        (4, "checkNNGradients(3) < 1e-9"),
        (5, "norm(trainLinearReg([1 1; 1 2], [3; 5], 0) - [1; 2]) < 1e-6"),
        (6, "isequal(emailStems('Running dogs'), {'run', 'dog'})"),
        (6, "svmPredict(svmTrain([0; 1], [0; 1], 9, @(a, b) gaussianKernel(a, b, 1)), 0.9)"),
        (7, "isequal(runkMeans([0; 2; 10], [0; 9], 2), [1; 10])"),
        (8, "checkCostFunction(1) < 1e-8"),
    ],
)
def test_solved_octave_starters_need_nothing_else(tmp_path, number, claim):
    octave_starters(tmp_path)
    folder = tmp_path / f"ex{number}"
    for name in [*tasks(number), *["crossEntropy", "costFunctionReg"] * (number in (3, 4))]:
        shutil.copy(reference_file(number, name), folder)
    assert in_octave(folder, f"disp({claim})").endswith("1")
