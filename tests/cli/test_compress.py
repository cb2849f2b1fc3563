"""`ngml compress`, and the reading of pictures."""

import json

import numpy as np
import pytest
from PIL import Image
from sklearn.cluster import KMeans
from typer.testing import CliRunner

from ngml.cli import app
from ngml.datasets import pictures
from ngml.datasets.pictures import read_picture
from ngml.errors import InputError

NOISE = np.random.default_rng(0).integers(0, 256, (60, 90, 4), dtype=np.uint8)
RAMP = np.tile(np.arange(256, dtype=np.uint8), (8, 1))


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def compress(*arguments):
    return CliRunner().invoke(app, ["compress", *arguments])


def test_the_sizes_and_the_error_are_real_and_nothing_is_overwritten(tmp_path):
    Image.fromarray(NOISE[..., :3]).save("a.png")
    result = json.loads(compress("a.png", "--json").stdout)
    written = (tmp_path / "a-16.png").read_bytes()
    assert result["compressed_bytes"] == len(written) < result["original_bytes"] / 4
    errors = read_picture("a-16.png") - NOISE[..., :3].astype(float)
    assert result["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))
    peer = KMeans(16, random_state=0).fit(NOISE[..., :3].reshape(-1, 3).astype(float))
    assert result["rmse"] < 1.01 * np.sqrt(peer.inertia_ / errors.size)
    assert compress("a.png", "--seed", "1").exit_code == 2
    assert (tmp_path / "a-16.png").read_bytes() == written
    assert compress("a.png", "--force").exit_code == 0
    assert (tmp_path / "a-16.png").read_bytes() == written


@pytest.mark.parametrize("colours", ["3", "16"])
def test_clear_stays_clear_and_opaque_opaque(colours):
    Image.fromarray(NOISE).save("a.png")
    compress("a.png", "--colours", colours, "--out", "b.png")
    alpha = read_picture("b.png", "RGBA")[..., 3]
    for value in (0, 255):
        assert np.array_equal(alpha == value, NOISE[..., 3] == value)


@pytest.mark.parametrize("count", [1, 5])
def test_few_colours_are_kept_exactly(count):
    picture = NOISE[0, :count][NOISE[..., 0] % count]
    Image.fromarray(picture).save("a.png")
    assert json.loads(compress("a.png", "--json").stdout)["colours"] == count
    assert np.array_equal(read_picture("a-16.png", "RGBA"), picture)


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.png", "L"), ("a.png", "LA"), ("a.gif", "P"), ("a.bmp", "RGB"), ("a.tif", "CMYK")],
)
def test_every_mode_gives_the_same_grey(name, mode):
    Image.fromarray(RAMP).convert(mode).save(name)
    assert np.array_equal(read_picture(name, "L"), RAMP)


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.pgm"])
def test_sixteen_bits_are_scaled(name):
    Image.fromarray(RAMP.astype(np.uint16) * 257).save(name)
    assert np.array_equal(read_picture(name)[..., 1], RAMP)


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_exif_rotation(name):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(NOISE[..., :3]).save(name, exif=exif)
    assert np.array_equal(read_picture(name), np.rot90(NOISE[..., :3], -1))


@pytest.mark.parametrize("ink", [0, 255])
def test_ink_on_nothing_stays_visible(ink):
    Image.fromarray(np.dstack([np.full_like(RAMP, ink), RAMP])).save("a.png")
    assert read_picture("a.png", "L")[0, [0, -1]].tolist() == [255 - ink, ink]


def test_bad_files_get_a_message(tmp_path, monkeypatch):
    Image.fromarray(NOISE[..., :3]).save("a.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "a.jpg").read_bytes()[:1500])
    (tmp_path / "text.jpg").write_text("hello")
    for name, cause in {"cut": "cut short", "text": "not a picture", "no": "No such"}.items():
        with pytest.raises(InputError, match=f"{name}.jpg: .*{cause}"):
            read_picture(f"{name}.jpg")
    monkeypatch.setattr(pictures, "MOST_PIXELS", 1000)
    assert "megapixels" in compress("a.jpg").stderr
