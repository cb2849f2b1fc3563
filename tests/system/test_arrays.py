"""The one file of arrays."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as shapes

from ngml.errors import InputError
from ngml.system.arrays import ArrayFormat

FORMAT = ArrayFormat("thing", 2, first_mark="thing_format")
WHOLE = FORMAT.pack({"a": np.arange(5.0)}, size=3)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("arrays") / "thing.npz"


def read(file, content):
    file.write_bytes(content)
    with FORMAT.opened(file) as (arrays, settings):
        return arrays["a"], settings["size"]


@given(shapes.arrays(shapes.scalar_dtypes(), shapes.array_shapes(min_dims=0)), st.text())
def test_any_array_and_setting_come_back_exactly(file, array, size):
    found, setting = read(file, FORMAT.pack({"a": array}, size=size))
    np.testing.assert_array_equal(found, array, strict=True)
    assert setting == size


def test_objects_are_never_pickled():
    with pytest.raises(ValueError, match="allow_pickle"):
        FORMAT.pack({"a": np.array([{}])})


def test_a_file_cut_anywhere_is_refused(file):
    for size in range(len(WHOLE)):
        with pytest.raises(InputError, match="not a saved thing"):
            read(file, WHOLE[:size])


def test_no_changed_byte_changes_the_contents_in_silence(file):
    for at in range(len(WHOLE)):
        try:
            array, size = read(file, WHOLE[:at] + bytes([WHOLE[at] ^ 0x55]) + WHOLE[at + 1 :])
        except InputError:
            continue
        assert (array.tolist(), size) == ([0, 1, 2, 3, 4], 3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ArrayFormat("other", 1).pack({"a": 1}, size=3), "not a saved thing"),
        (FORMAT.pack({}, size=3), "not a saved thing, or is damaged"),
        (ArrayFormat("thing", 3).pack({}), "version 3 .* reads up to 2"),
    ],
    ids=["another kind", "an array missing", "newer"],
)
def test_a_file_that_cannot_be_used_says_why(file, content, message):
    with pytest.raises(InputError, match=message):
        read(file, content)


def test_version_1_is_known_by_its_mark(file):
    np.savez(file, thing_format=1, a=7)
    with FORMAT.opened(file) as found:
        assert found == ({"a": 7}, {"version": 1})
