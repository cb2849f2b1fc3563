import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from typer.testing import CliRunner

from ngml.cli import app
from ngml.errors import InputError
from ngml.vision.boxes import overlaps
from ngml.vision.detector import Detector, average_precision
from ngml.vision.labels import read_labels
from tests.shared import shared_file


def ngml(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def scene(seed):
    """A wide, light sign with a dark bar, on noise."""
    rng = np.random.default_rng(seed)
    picture = rng.integers(60, 110, (110, 160, 3), np.uint8)
    left, top, height = map(int, rng.integers([5, 5, 20], [65, 55, 40]))
    sign = picture[top : top + height, left : left + 2 * height]
    sign[:] = 230
    sign[height // 3 : -height // 3, 8:-8] = 10
    return picture, [{"box": [left, top, left + 2 * height, top + height]}]


@pytest.fixture(scope="module")
def signs(tmp_path_factory):
    folder, labels = tmp_path_factory.mktemp("signs"), {}
    for seed in range(8):
        picture, labels[f"{seed}.png"] = scene(seed)
        Image.fromarray(picture).save(folder / f"{seed}.png")
    (folder / "labels.json").write_text(json.dumps(labels))
    result = ngml("train-detector", folder, "--out", folder / "signs.npz", "--effort", 0.1)
    assert result.exit_code == 0, result.output
    return folder


def test_learns_a_users_boxes_and_finds_them_in_the_upright_photo(signs, tmp_path):
    detector = Detector.load(signs / "signs.npz")
    assert detector.coarse.columns > detector.coarse.rows
    pictures, labels = zip(*map(scene, range(20, 26)), strict=True)
    assert average_precision([detector.find(picture) for picture in pictures], labels) > 0.9

    large = np.zeros((1200, 1920, 3), np.uint8) + 85
    large[:330, :480] = pictures[0].repeat(3, 0).repeat(3, 1)
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(large)).save(tmp_path / "large.jpg", exif=exif)
    result = ngml("detect", tmp_path / "large.jpg", "--model", signs / "signs.npz", "--json")
    best = json.loads(result.stdout)["large.jpg"][0]
    assert overlaps(best["box"], 3 * np.array(labels[0][0]["box"])) > 0.6


def test_photos_that_are_held_out_give_the_average_precision(signs, tmp_path):
    out = tmp_path / "signs.npz"
    result = ngml("train-detector", signs, "--out", out, "--effort", 0.01, "--hold-out")
    test = read_labels(signs, "test")
    assert f"boxes in {8 - len(test)} photos" in result.stdout
    assert f"{len(test)} other photos: {Detector.load(out).precision_on(test):.3f}" in result.stdout


def test_training_refuses_before_it_starts(tmp_path):
    out = tmp_path / "mine.npz"
    out.write_text("mine")
    assert "exists" in ngml("train-detector", tmp_path, "--out", out).stderr
    Image.new("RGB", (50, 50)).save(tmp_path / "a.png")
    outside, speck = [{"box": [60, 0, 70, 9]}], [{"box": [0, 0, 4, 4]}]
    for boxes, cause in ([], "no photo has a box"), (outside, "outside"), (speck, "too small"):
        (tmp_path / "labels.json").write_text(json.dumps({"a.png": boxes}))
        assert cause in ngml("train-detector", tmp_path, "--out", out, "--force").stderr
    assert out.read_text() == "mine"


def test_a_bad_photo_stops_no_other_and_no_file_is_replaced(tmp_path):
    bad, blank, foreign = (tmp_path / name for name in ("bad.jpg", "a.png", "a-boxes.jpg"))
    bad.write_text("no picture")
    foreign.write_text("mine")
    Image.new("L", (200, 200), 128).save(blank)
    result = ngml("detect", bad, blank, "--json", "--draw", tmp_path)
    assert (result.exit_code, json.loads(result.stdout)) == (2, {"a.png": []})
    assert len(result.stderr.splitlines()) == 1
    assert foreign.read_text() == "mine"
    assert (tmp_path / "a-boxes-2.jpg").exists()


def draw_person(pen, middle, top, height, coat):
    """Draw legs, arms, a body, hair and a face, and return the box round them."""

    def at(*points):
        return [(middle + x * height, top + y * height) for x, y in points]

    for side in (-1, 1):
        pen.line(at((0.045 * side, 0.5), (0.08 * side, 1)), (30, 35, 60), height // 12)
        pen.line(at((0.1 * side, 0.18), (0.15 * side, 0.5)), coat, height // 18)
    pen.rounded_rectangle(at((-0.1, 0.15), (0.1, 0.54)), height // 25, coat)
    pen.ellipse(at((-0.05, 0), (0.05, 0.13)), (50, 35, 25))
    pen.ellipse(at((-0.04, 0.04), (0.04, 0.15)), (200, 150, 120))
    return {"box": np.ravel(at((-0.17, 0), (0.17, 1)))}


def street(seed):
    """Two drawn people, and between them a ball and a bench."""
    rng = np.random.default_rng(seed)
    image = Image.fromarray(rng.integers(150, 180, (360, 520, 3), np.uint8))
    pen, labels = ImageDraw.Draw(image), []
    for middle in (130, 380):
        height, top = rng.integers([180, 20], [290, 60]).tolist()
        labels.append(draw_person(pen, middle, top, height, tuple(rng.integers(20, 120, 3))))
    pen.ellipse((215, 60, 295, 140), (60, 40, 40))
    pen.rectangle((195, 270, 315, 310), (30, 35, 60))
    return np.array(image), labels


def test_the_shipped_weights_find_drawn_people_and_nothing_else():
    pictures, labels = zip(*map(street, range(6)), strict=True)
    found = [Detector.load().find(picture) for picture in pictures]
    assert average_precision(found, labels) > 0.9
    assert max(map(len, found)) == 2


def test_the_shipped_weights_on_held_out_photos():
    labels = read_labels(shared_file("photos/pedestrians"), "test")
    assert Detector.load().precision_on(labels) > 0.83


@given(st.integers(1, 120), st.integers(1, 120), st.integers(0, 255))
def test_a_blank_photo_has_no_pedestrians(height, width, grey):
    assert Detector.load().find(np.full((height, width, 3), grey, np.uint8)) == []


def test_other_files_are_not_taken_for_detectors(tmp_path):
    path = tmp_path / "model.npz"
    np.savez(path, detector_format=99)
    with pytest.raises(InputError, match="version 99"):
        Detector.load(path)
    for content in b"", b"text", path.read_bytes()[:60]:
        path.write_bytes(content)
        with pytest.raises(InputError, match="not a saved detector"):
            Detector.load(path)


def test_average_precision_counts_a_second_box_as_wrong():
    a, b, missed = ([x, 0, x + 10, 10] for x in (0, 20, 40))
    found = [{"box": a, "score": 0.9}, {"box": a, "score": 0.8}, {"box": b, "score": 0.7}]
    labels = [{"box": box} for box in (a, b, missed)]
    assert average_precision([found], [labels]) == pytest.approx((1 + 2 / 3) / 3)
    assert average_precision([[]], [labels]) == 0
