"""A newcomer's first commands, as whole processes with their output redirected.

They work in a folder with a space and an accent, under a legacy encoding, as on Windows.
"""

import json
import os
import subprocess
import sys

import pytest
from PIL import Image, ImageDraw

from ngml.grading.solutions.workspace import Workspace
from ngml.vision.lettering import bundled_font

WITHOUT_NUMBA = """
import sys
sys.modules["numba"] = None
import numpy as np
from scipy.sparse import random_array
from ngml import ex6, ex7

rng = np.random.default_rng(0)
X = rng.normal(size=(4000, 2))
y = (X[:, 0] * X[:, 1] > 0).astype(float)
model = ex6.svmTrain(X, y, 1, lambda a, b: ex6.gaussianKernel(a, b, 0.5))
assert (ex6.svmPredict(model, X) == y).mean() > 0.95
words = random_array((4000, 300), density=0.02, rng=rng, format="csr")
spam = (words @ rng.normal(size=300) > 0).astype(float)
model = ex6.svmTrain(words, spam, 10, ex6.linearKernel)
assert (ex6.svmPredict(model, words) == spam).mean() > 0.95
points = np.repeat([[0.0, 0.0], [9.0, 9.0]], 300_000, axis=0)
assert (ex7.runkMeans(points, [[1, 1], [8, 8]], 3)[0] == [[0, 0], [9, 9]]).all()
"""


@pytest.fixture
def python(tmp_path):
    folder = tmp_path / "Zoë's work"
    folder.mkdir()

    def run(*words, status=0):
        env = os.environ | {"PYTHONIOENCODING": "cp1252"}
        done = subprocess.run([sys.executable, *words], cwd=folder, env=env, capture_output=True)
        assert done.returncode == status, done.stderr
        return done.stdout.decode("utf-8")

    run.folder = folder
    return run


def test_run_writes_its_report(python):
    assert "θ" in python("-m", "ngml", "run", "ex1", "--out", "the report")
    assert "<html" in (python.folder / "the report/index.html").read_text(encoding="utf-8")


def test_start_and_grade(python):
    python("-m", "ngml", "start", "my work")
    with (python.folder / "my work/ex1.py").open("a", encoding="utf-8") as starter:
        starter.write("\n\ndef warmUpExercise():\n    return np.eye(5)\n")
    marks = python("-m", "ngml", "grade", "my work", "-e", "1", status=1)
    assert "✓ warmUpExercise" in marks


def test_fit_and_predict_keep_every_letter(python):
    rows = "".join(f"{x},{'Łódź' if x < 30 else 'Kraków'}\n" for x in range(60))
    (python.folder / "towns.csv").write_text(f"x,town\n{rows}", encoding="utf-8")
    (python.folder / "new.csv").write_text("x\n1\n58\n")
    python("-m", "ngml", "fit", "logistic", "towns.csv", "--target", "town", "--out", "model")
    _, first, second = python("-m", "ngml", "predict", "model", "new.csv").splitlines()
    assert "Łódź" in first
    assert "Kraków" in second


def test_ocr_reads_a_sign(python):
    sign = Image.new("L", (420, 120), 255)
    ImageDraw.Draw(sign).text((30, 35), "Open until 21", 0, bundled_font("STIXGeneral", 44))
    sign.save(python.folder / "café.png")
    assert python("-m", "ngml", "ocr", "café.png", "--text").strip() == "Open until 21"


def test_large_work_is_done_without_numba(python):
    python("-c", WITHOUT_NUMBA)
    learn = "import sys; sys.modules['numba'] = None; from ngml.cli import main; main()"
    assert json.loads(python("-c", learn, "run", "ex8_cofi", "--no-plots", "--json"))


def test_a_file_in_other_capitals_is_copied_under_the_name_that_octave_calls(tmp_path):
    (tmp_path / "ex1").mkdir()
    (tmp_path / "ex1/computecost.m").write_text("function J = computeCost()\nJ = 1;\nend\n")
    copy = Workspace(tmp_path / "work").copy(tmp_path / "ex1")
    assert "computeCost.m" in [file.name for file in copy.iterdir()]
