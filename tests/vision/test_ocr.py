"""Photo OCR with the shipped weights, and its parts."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter, features
from typer.testing import CliRunner

from ngml.cli import app
from ngml.exercises import photo_ocr, run_script
from ngml.report.blocks import Page
from ngml.report.page import page_files
from ngml.vision import distortions
from ngml.vision.boxes import overlaps, suppress
from ngml.vision.ceiling import Stage, ceiling_analysis
from ngml.vision.labels import opened, read_labels
from ngml.vision.lettering import bundled_font
from ngml.vision.text.correction import MARK, Word, WordList, correct, read_words
from ngml.vision.text.detection import Line
from ngml.vision.text.pipeline import WEIGHTS, load_pipeline
from ngml.vision.text.recognition import Choice, Lattice
from ngml.vision.text.scene import draw_notices, draw_scene
from ngml.vision.text.scoring import exact, share_in_order, word_accuracy, word_f1
from ngml.vision.text.strips import CHARACTERS
from tests.shared import shared_file

SCENE, LABELS = draw_scene(np.random.default_rng(0))
GREY = np.array(Image.fromarray(SCENE).convert("L"))
same_lettering = pytest.mark.skipif(
    not features.check("raqm"), reason="without Raqm, Pillow spaces the picture's letters otherwise"
)


def test_dark_and_light_words_a_name_and_a_number_are_read_in_their_case():
    words = load_pipeline().read(GREY)
    assert word_f1([words], [LABELS]) == 1
    assert {"Bakery", "OPEN", "407", "Kwazimbo", "daily"} <= {word.text for word in words}


def page_of(*blocks, size=(900, 500)):
    """Return a white page with each block's (x, y, text) on it."""
    page = Image.new("L", size, 255)
    for x, y, text in blocks:
        ImageDraw.Draw(page).text((x, y), text, 0, bundled_font("STIXGeneral", 28), spacing=14)
    return page


def lines_of(page):
    return [" ".join(w.text for w in line) for line in load_pipeline().read_lines(np.array(page))]


def test_a_full_page_is_read_and_its_zeros_stay_digits():
    lines = ["Line 1000 seven wizards quietly judge boxing over the lazy dog"] * 28
    assert lines_of(page_of((40, 20, "\n".join(lines)), size=(1200, 1300))) == lines


def test_every_character_can_be_read():
    lines = [
        "The quick brown fox jumps over a lazy dog",
        "PACK MY BOX WITH FIVE DOZEN LIQUOR JUGS",
        "Pay $12.30, £45 or €67 (89%) now!",
        'Is "this" Ann\'s? Note: yes; fish & chips',
        "set [key] = {one} + <two> * 3/4",
        "mail@home #tag well-known snake_case",
        "up^down back\\slash this|that ~/home `code`",
    ]
    assert set("".join(lines)) == {" ", *CHARACTERS}
    page = Image.new("L", (1000, 500), 255)
    ImageDraw.Draw(page).text(
        (30, 30), "\n".join(lines), 0, bundled_font("DejaVuSans", 32), spacing=20
    )
    assert lines_of(page) == lines


def test_short_words_prices_and_symbols_are_kept():
    result = CliRunner().invoke(app, ["ocr", str(shared_file("cases/ocr/sign.png")), "--text"])
    assert result.stdout == "NO PARKING\nDo not go in\nCoffee $3.50\nSave 25% today\nGate B 7\n"


@pytest.mark.parametrize("angles", [(0,), (8, -8), (30, -30), (90, 180, 270)], ids=str)
def test_notices_in_unseen_fonts_are_read_at_any_angle(angles):
    notices = draw_notices(angles, np.random.default_rng(1))
    pairs = [([word.text for word in load_pipeline().read(grey)], due) for grey, due in notices]
    assert share_in_order(pairs) >= 0.97


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_the_boxes_of_a_turned_page_are_in_its_own_pixels(quarters):
    level = load_pipeline().read(GREY)
    turned = load_pipeline().read(np.rot90(GREY, quarters))
    assert [word.text for word in turned] == [word.text for word in level]
    for word, other in zip(level, turned, strict=True):
        inside = np.zeros_like(GREY)
        inside[word.box[1] : word.box[3], word.box[0] : word.box[2]] = 1
        y, x = np.nonzero(np.rot90(inside, quarters))
        assert overlaps(other.box, [x.min(), y.min(), x.max() + 1, y.max() + 1]) > 0.75


@same_lettering
def test_a_word_that_cannot_be_read_leaves_a_mark():
    page = page_of((30, 30, "Please return the"), (240, 30, "keys"), (302, 30, "before you leave"))
    page.paste(page.crop((238, 28, 296, 66)).filter(ImageFilter.GaussianBlur(3)), (238, 28))
    assert lines_of(page) == [f"Please return the {MARK} before you leave"]


@pytest.mark.parametrize("shade", [120, 170, 200])
@same_lettering
def test_a_faded_point_does_not_cut_an_amount_in_two(shade):
    page, font = page_of((30, 30, "Total 14")), bundled_font("STIXGeneral", 28)
    for before, text, ink in (("Total 14", ".", shade), ("Total 14.", "00 paid", 0)):
        ImageDraw.Draw(page).text((30 + font.getlength(before), 30), text, ink, font)
    assert lines_of(page) in (["Total 14.00 paid"], [f"Total 14{MARK}00 paid"])


def test_a_space_between_two_numbers_stays():
    assert lines_of(page_of((30, 30, "Ring 0800 35 60 3 7"))) == ["Ring 0800 35 60 3 7"]


def test_small_print_is_found_in_a_large_photo():
    text = "The small print is here\nand it costs £12.50 a month"
    assert lines_of(page_of((2100, 1500, text), size=(5000, 4000))) == text.splitlines()


def test_text_of_several_photos_is_headed_by_their_names(tmp_path):
    for name in "ab":
        page_of((30, 30, f"Go to gate {name.upper()}")).save(tmp_path / f"{name}.png")
    files = [str(tmp_path / name) for name in ("a.png", "b.png")]
    printed = CliRunner().invoke(app, ["ocr", *files, "--text"]).stdout
    assert printed == "==> a.png <==\nGo to gate A\n\n==> b.png <==\nGo to gate B\n"
    assert CliRunner().invoke(app, ["ocr", *files, "--text", "--json"]).exit_code == 2


def test_held_out_photos():
    photos = opened(read_labels(shared_file("photos/scene_text"), "test"))
    pipeline = load_pipeline()
    assert word_f1([pipeline.read(grey) for grey, _ in photos], [each for _, each in photos]) >= 0.8
    assert word_accuracy(pipeline, photos) >= 0.82


def test_a_word_list_may_be_written_in_any_way(tmp_path):
    (tmp_path / "words.txt").write_text("Kwazimbo, B&B\r\nwalk-in;407\n", "utf-16")
    assert read_words(tmp_path / "words.txt") == ["Kwazimbo", "B&B", "walk-in", "407"]


def test_the_weights_are_small():
    assert sum(file.stat().st_size for file in WEIGHTS.parent.iterdir()) < 5e6


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 3), (300, 400)])
def test_a_blank_or_noisy_picture_has_no_words(shape):
    noise = np.random.default_rng(0).integers(100, 140, shape, np.uint8)
    assert load_pipeline().read(np.full(shape, 200, np.uint8)) == load_pipeline().read(noise) == []


def test_the_command_reads_every_form_upright_and_goes_on_past_a_broken_file(tmp_path):
    picture, turned = Image.fromarray(SCENE), Image.Exif()
    turned[0x0112] = 6
    picture.rotate(90, expand=True).save(tmp_path / "turned.jpg", exif=turned, quality=95)
    picture.quantize(255).save(tmp_path / "palette.png")
    picture.convert("RGBA").save(tmp_path / "alpha.png")
    picture.resize((3000, 2000)).save(tmp_path / "large.jpg")
    Image.fromarray(GREY.astype(np.uint16) * 257).save(tmp_path / "deep.png")
    (tmp_path / "broken.jpg").write_bytes(b"\xff\xd8 no picture")
    files = sorted(map(str, tmp_path.iterdir()))
    result = CliRunner().invoke(app, ["ocr", *files, "--json", "--draw", str(tmp_path / "drawn")])
    assert (result.exit_code, "broken.jpg" in result.stderr) == (2, True)
    found = {
        name: words for name, words in json.loads(result.stdout).items() if "broken" not in name
    }
    assert len(found) == 5
    for name, words in found.items():
        (box,) = [word["box"] for word in words if word["text"] == "Bakery"]
        assert overlaps(np.divide(box, 4 if "large" in name else 1), LABELS[1]["box"]) > 0.8


def lattice(*columns):
    choices = [[Choice(i + 1, c, s) for c, s in each.items()] for i, each in enumerate(columns)]
    return Lattice((0, 0, 1, 1), choices)


@pytest.mark.parametrize(("doubt", "text"), [(-1.0, "house"), (-8.0, "hause")])
def test_correction_mends_a_doubtful_letter_and_leaves_a_sure_one(doubt, text):
    columns = {"h": 0}, {"a": 0, "o": doubt}, {"u": 0}, {"s": 0}, {"e": 0}
    assert correct(lattice(*columns), WordList(["House"])).text == text


def test_a_number_is_not_exchanged_for_a_word():
    columns = {"5": -0.1, "S": -2.5}, {"0": -0.1, "O": -2.5}, {"5": -0.1, "S": -2.5}
    assert correct(lattice(*columns), WordList(["sos"])).text == "505"
    columns = {"R": 0}, {"M": 0}, {"5": 0, "S": -3.6}
    assert correct(lattice(*columns), WordList(["rms"])).text == "RM5"


@pytest.mark.parametrize("doubtful", [{"3": -0.6, "8": -0.8}, {"": -0.6, ".": -0.8}])
def test_a_doubtful_part_of_a_number_is_marked(doubtful):
    assert correct(lattice({"1": 0}, doubtful, {"5": 0}), WordList([])).text == f"1{MARK}5"


@given(st.floats(-50, 800), st.floats(-50, 550), st.floats(1, 400), st.floats(1, 400))
def test_any_box_gives_one_word_in_that_box(left, top, width, height):
    word = load_pipeline().read_box(GREY, box := (left, top, left + width, top + height))
    assert (word.box, 0 <= word.score <= 1, " " in word.text) == (box, True, False)


def test_a_stage_can_be_replaced():
    pipeline = replace(load_pipeline(), detect=lambda _: [Line(LABELS[1]["box"])])
    assert [word.text for word in pipeline.read(GREY)] == ["Bakery"]


def test_scoring_is_one_to_one_and_ignores_short_words():
    labels = [{"box": [0, 0, 9, 9], "text": "Café!"}, {"box": [20, 0, 29, 9], "text": "at"}]
    right, on_ignored = Word([0, 0, 9, 9], "CAFE", 1), Word([20, 0, 29, 9], "cat", 1)
    assert word_f1([[right, on_ignored, Word([50, 0, 59, 9], "ab", 1)]], [labels]) == 1
    assert word_f1([[right, right]], [labels]) == pytest.approx(2 / 3)
    assert word_f1([[right._replace(box=[0, 0, 4, 9])]], [labels]) == 0


def test_the_strict_score_counts_short_words_and_symbols():
    labels = [{"box": [0, 0, 9, 9], "text": "NO"}, {"box": [20, 0, 29, 9], "text": "$3.50"}]
    words = [Word([0, 0, 9, 9], "no", 1), Word([20, 0, 29, 9], "350", 1)]
    assert (word_f1([words], [labels]), word_f1([words], [labels], exact)) == (1, 0.5)


def test_words_count_only_in_their_order():
    assert share_in_order([(["b", "c", "a"], ["a", "b", "c"]), (["d", "e"], ["d"])]) == 3 / 5


def test_ceiling_analysis_replaces_stages_cumulatively():
    stages = [
        Stage("halve", lambda _, x: x // 2 if x != 4 else -1, lambda x: x // 2),
        Stage("square", lambda _, x: x * x if x < 3 else 0, lambda x: (x // 2) ** 2),
    ]
    ceiling = ceiling_analysis(
        stages, [2, 4, 6, 8], lambda out: np.mean(np.equal(out, [1, 4, 9, 16]))
    )
    assert (ceiling.scores, ceiling.gains) == ([0.25, 0.5, 1], {"halve": 0.25, "square": 0.5})


@given(st.integers(0, 999))
def test_suppression_keeps_boxes_that_are_apart_and_covers_the_rest(seed):
    rng = np.random.default_rng(seed)
    corners = rng.uniform(0, 30, (25, 2))
    boxes = np.c_[corners, corners + rng.uniform(5, 15, (25, 2))]
    kept = boxes[suppress(boxes, rng.random(25), 0.3)]
    assert (overlaps(kept, kept) > 0.3).sum() == len(kept)
    assert (overlaps(boxes, kept).max(axis=1) > 0.3).all()


def test_enlarging_keeps_the_originals_and_repeats_with_its_seed():
    X = np.random.default_rng(0).random((3, 48))
    larger, y = distortions.enlarge(X, [1, 2, 3], 6, 2, rng=0)
    assert (larger.shape, list(y)) == ((9, 48), [1, 2, 3] * 3)
    assert np.array_equal(larger[:3], X)
    assert not np.allclose(larger[3:6], X)
    assert np.array_equal(larger, distortions.enlarge(X, [1, 2, 3], 6, 2, rng=0)[0])


def test_the_script_draws_each_stage(monkeypatch):
    monkeypatch.setattr(photo_ocr, "SIZES", (20, 50))
    report = run_script("photo_ocr")
    assert len(page_files(Page("", report.blocks))) == 9
    plain, enlarged = map(float, report.tables[-1].rows[-1][1:])
    assert enlarged < plain
