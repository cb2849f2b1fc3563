"""Recordings: what they keep, and when they must refuse."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from ngml.parity import Call, Cell, Handle, Opaque, Outcome, Rule, StructArray, compare
from ngml.parity.errors import RecordingError
from ngml.parity.testing.json_format import decode, encode
from ngml.parity.testing.recording import Recording
from ngml.parity.testing.staleness import hash_sources

FORMAT_1 = Path(__file__).with_name("format-1.json")  # never rewrite it: users have such files
V = np.array([0.1, 0.2, np.nan])
CALL = Call("f", ({"v": V}, 2.0))


@pytest.fixture
def code(write):
    return write(f="y = x;")


@pytest.fixture
def path(tmp_path, code):
    recording = Recording(tmp_path / "test.json")
    recording.add([CALL, CALL], [Outcome((1.0,)), Outcome((2.0,))], hash_sources([code]), "7.3.0")
    recording.save(complete=True)
    return recording.path


def replay(path, code, *calls):
    outcomes = Recording.open(path).replay(calls or [CALL], hash_sources([code]))
    return [outcome.outputs[0] for outcome in outcomes]


LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.complex_numbers() | st.text()
NUMBERS = arrays.arrays(st.sampled_from("?BifdD"), arrays.array_shapes(min_side=0, max_side=3))


def holders(inner):
    lists = st.lists(inner, max_size=3)
    return lists | lists.map(tuple) | lists.map(Cell) | st.dictionaries(st.text(), inner)


@given(st.recursive(LEAVES | NUMBERS, holders, max_leaves=5))
def test_values_survive_strict_json(value):
    back = decode(json.loads(json.dumps(encode(value), allow_nan=False)))
    assert type(back) is type(value)
    with np.printoptions(floatmode="unique"):
        assert repr(back) == repr(value)


def test_a_recording_of_format_1_opens_whole():
    recording = Recording.open(FORMAT_1)
    sources = [{"f.m": "c9a1"}]
    calls = [Call("deal", (V, "é"), 2, 5), Call(Handle("@() kinds()")), Call("error", ("no",))]
    dealt, kinds, failed = recording.replay(calls, sources)
    assert recording.octave == "7.3.0"
    assert len(recording.calls) == len(calls)
    assert compare((V, "é"), dealt.outputs, Rule(rtol=0))
    assert failed.error.message == "no"
    (cell,) = kinds.outputs
    matrix, integers, structs, *rest = cell
    assert cell.shape == (1, 8)
    assert matrix.toarray().tolist() == [[0, 2], [3, 0]]
    assert (integers.dtype, integers.tolist()) == (np.int8, [[1, 2], [3, 4]])
    assert (type(structs), structs) == (StructArray, [{"a": 1}, {"a": 2}])
    assert rest == [True, 1 + 2j, -np.inf, Handle("@sin"), Opaque("containers.Map")]


def test_repeated_calls_replay_in_order(path, code):
    assert replay(path, code, CALL, CALL) == [1, 2]


def test_line_endings_environments_and_the_folders_place_do_not_count(path, code):
    (code / "venv").mkdir()
    for name in ("venv/pyvenv.cfg", "venv/g.m", "._f.m"):
        (code / name).touch()
    (code / "f.m").write_text(
        (code / "f.m").read_text(), newline="\n" if os.name == "nt" else "\r\n"
    )
    assert replay(path, code.rename(code.with_name("moved"))) == [1]


@pytest.mark.parametrize("name", ["f.m", "new.m", "private/g.m", "+package/g.m"])
def test_any_source_in_reach_makes_it_stale(path, code, name):
    (code / name).parent.mkdir(exist_ok=True)
    (code / name).write_text("% edited")
    with pytest.raises(RecordingError, match=r"stale.*--parity-mode=record") as caught:
        replay(path, code)
    assert f"{name} changed" in str(caught.value)


@pytest.mark.parametrize(
    "call",
    [Call("g", CALL.args), Call("f", (V,)), Call("f", CALL.args, 2), Call("f", CALL.args, seed=0)],
)
def test_another_call_is_not_answered(path, code, call):
    with pytest.raises(RecordingError, match="has no call"):
        replay(path, code, call)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-30], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"outputs":[1.0]', '"outputs":[3.0]'), "damaged"),
        (lambda text: '{"format": 2}', "format 2.*upgrade ngml"),
    ],
)
def test_a_spoilt_file_is_refused(path, spoil, message):
    path.write_text(spoil(path.read_text()))
    with pytest.raises(RecordingError, match=message):
        Recording.open(path)


def test_inputs_that_differ_in_the_last_bits_become_the_recorded_ones(path):
    recording = Recording.open(path)
    with pytest.warns(UserWarning, match="last bits"):
        settled = recording.settle(({"v": np.nextafter(V, 1)}, np.nextafter(2, 3)))
    assert compare(settled, CALL.args, Rule(rtol=0))
    further = ({"v": V * (1 + 1e-10)}, 2.0)
    assert recording.settle(further) is further


@pytest.mark.parametrize(("complete", "kept"), [(False, 3), (True, 1)])
def test_only_a_test_that_ran_to_its_end_drops_old_answers(path, code, complete, kept):
    recording = Recording(path)
    recording.add([Call("g")], [Outcome((0.0,))], hash_sources([code]), "7.3.0")
    recording.save(complete)
    assert len(Recording.open(path).calls) == kept
