"""Files that ngml 0.1.0 wrote open whole. Its models are in tests/workflow/format-1.

The networks in these files are tiny, and their weights are 0, ¼, ½, and so on.
"""

from pathlib import Path

import cv2
import numpy as np
import pytest

from ngml.errors import InputError
from ngml.scale import OnlineLearner
from ngml.vision.detector import Detector
from ngml.vision.text.pipeline import load_pipeline
from ngml.vision.text.strips import Line

FILES = Path(__file__).with_name("version-1")


def sizes_of(*networks):
    for sizes, weights in networks:
        count = np.dot(np.add(sizes[:-1], 1), sizes[1:])
        assert weights.tolist() == [k / 4 for k in range(count)]
    return [sizes for sizes, _ in networks]


def test_a_detector_opens_and_can_be_saved_again(tmp_path):
    Detector.load(FILES / "detector.npz").save(tmp_path / "detector.npz")
    for folder in (FILES, tmp_path):
        zoom, coarse, fine, *networks = Detector.load(folder / "detector.npz")
        assert (zoom, coarse, fine) == (1.5, (2, 3), (4, 5))
        assert sizes_of(*networks) == [[3, 1], [2, 3, 4], [2, 2, 1]]


def test_ocr_weights_open():
    pipeline = load_pipeline(weights=FILES / "ocr.npz")
    stages = pipeline.detect, pipeline.segment, pipeline.recognise, pipeline.correct
    *networks, words = (value for stage in stages for value in stage.keywords.values())
    assert sizes_of(*networks) == [[2, 1], [3, 2], [2, 2, 3]]
    assert [word in words for word in ("bakery", "open", "shut")] == [True, True, False]


@pytest.mark.skipif(cv2.__version__ < "5", reason="OpenCV 4 interpolates in coarser steps")
def test_ocr_networks_of_full_size_answer_as_they_did(tmp_path):
    rng, arrays = np.random.default_rng(0), {"format": 1, "words": np.frombuffer(b"open", "u1")}
    shapes = {"spotter": (723, 1, 0.1), "splitter": (1081, 2, 0.1), "recogniser": (1081, 71, 0.01)}
    for name, (inputs, outputs, spread) in shapes.items():
        arrays[name] = rng.normal(0, spread, (inputs + 1) * outputs).astype(np.float16)
        arrays[f"{name}_sizes"] = [inputs, outputs]
    arrays["recogniser"][:71] -= 3  # its biases, so that no letters tie at a probability of 1
    np.savez(tmp_path / "ocr.npz", **arrays)
    pipeline, grey = load_pipeline(weights=tmp_path / "ocr.npz"), np.full((60, 200), 230, np.uint8)
    for x in range(20, 170, 22):
        grey[18:42, x : x + 4 + x % 9] = 30

    (line,), word = pipeline.detect(grey), pipeline.segment(grey, Line((20, 18, 165, 42)))[0]
    best = [max(each, key=lambda choice: choice.score) for each in pipeline.recognise(word).choices]
    assert line.box == pytest.approx((20, 18, 164, 42))
    assert word.cuts[:5] == pytest.approx([2.667, 6.985, 12.831, 17.094, 20.006], abs=1e-3)
    assert "".join(choice.character for choice in best[:6]).lower() == "ecqdqa"
    assert [choice.score for choice in best[:2]] == pytest.approx([-1.713, -2.164], abs=1e-3)


def test_an_online_network_takes_the_step_that_it_would_have_taken():
    learner = OnlineLearner.load(FILES / "online.npz")
    assert learner.learn([2, 1], 2) == pytest.approx(2.1933237104093743, rel=1e-12)
    expected = [0.07977859805814987, 0.06045601429002086, -0.018255529214071555]
    assert (learner.theta[:3], learner.examples) == (pytest.approx(expected, rel=1e-12), 3)


@pytest.mark.parametrize(
    ("load", "own"),
    [
        (Detector.load, "detector"),
        (lambda file: load_pipeline(weights=file), "ocr"),
        (OnlineLearner.load, "online"),
    ],
)
def test_no_kind_is_taken_for_another(load, own):
    for other in {"detector", "ocr", "online"} - {own}:
        with pytest.raises(InputError, match="is not a saved"):
            load(FILES / f"{other}.npz")
