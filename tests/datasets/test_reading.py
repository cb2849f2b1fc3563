import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from scipy.io import savemat

from ngml.datasets import (
    DataNotFoundError,
    getVocabList,
    load,
    loadMovieList,
    processEmail,
    readFile,
)
from ngml.errors import InputError

PLAIN = "6.25,17.125\n5.5,-9\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("ex1data1.txt", "1,2\n3,", "line 2 should hold 2 numbers"),
        ("ex1data1.txt", "1,1e999", "finite"),
        ("ex1data1.txt", "404: Not Found", "no rows of 2 numbers"),
        ("ex1data2.txt", "2.104;3;399.900", "thousands or decimals"),
        ("ex2data1.txt", "1,2,0.5", "labels from 0 to 1"),
        ("ex3data1.mat", "", "empty"),
        ("ex3data1.mat", "\n\n<!DOCTYPE html><html>", "web page"),
        ("vocab.txt", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("vocab.txt", "1\taa\n3\tab\n", "expected 2"),
        ("ex5data1.mat", "# Created by Octave\n", "save with -v7"),
        ("bird_small.png", "not a picture", "damaged"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(folder, name, content, message):
    (folder / name).write_text(content)
    with pytest.raises(InputError, match=f"{name} is not a usable.*{message}"):
        load(name, practice=True)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"X": np.ones((3, 2))}, "no variable y"),
        ({"X": np.ones((3, 5)), "y": [0, 1, 1]}, r"X should have shape \(3, 2\), not \(3, 5\)"),
        ({"X": np.ones((3, 2)), "y": [0, 1]}, r"y should have shape \(3,\), not \(2,\)"),
        ({"X": "text", "y": [0]}, "finite numbers"),
    ],
)
def test_wrong_variables_are_named(folder, variables, message):
    savemat(folder / "ex6data1.mat", variables)
    with pytest.raises(InputError, match=message):
        load("ex6data1")


@pytest.mark.parametrize("compressed", [False, True])
def test_a_mat_file_cut_anywhere_is_refused(folder, compressed):
    file = folder / "ex6data1.mat"
    savemat(file, {"X": np.eye(2), "y": [0.0, 1.0]}, do_compression=compressed)
    whole = file.read_bytes()
    for size in range(0, len(whole) - 8, 3):
        file.write_bytes(whole[:size])
        with pytest.raises(InputError):
            load("ex6data1")


def test_reading_a_table_does_not_load_pandas(folder):
    (folder / "ex1data1.txt").write_text(PLAIN)
    code = "import sys, ngml; ngml.datasets.load('ex1data1'); sys.exit('pandas' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_each_call_gives_fresh_arrays_and_follows_the_file(folder):
    (folder / "ex1data1.txt").write_text(PLAIN)
    load("ex1data1").X[:] = 0
    assert load("ex1data1").X[0, 0] == 6.25
    (folder / "ex1data1.txt").write_text("7,8\n")
    assert load("ex1data1").X.tolist() == [[7]]


def test_a_dataset_is_a_dict_with_attributes():
    data = load("ex1data1", practice=True)
    data.y = data.y[:3]
    for twin in (pickle.loads(pickle.dumps(data)), copy.deepcopy(data)):
        assert (list(twin), twin["y"].shape, twin.origin) == (["X", "y"], (3,), "practice")
    with pytest.raises(AttributeError, match="has X, y"):
        _ = data.Xval


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-8-sig"])
def test_titles_keep_their_accents(folder, encoding):
    (folder / "movie_ids.txt").write_text("1 Misérables, Les (1995) \n2 Á (1994)\n", encoding)
    assert loadMovieList() == ["Misérables, Les (1995)", "Á (1994)"]


def test_the_default_vocabulary_follows_the_data_folder(tmp_path, monkeypatch):
    for words, indices in (("1\tcat\n2\tdog\n", [2, 1]), ("1\tdog\n", [1])):
        place = tmp_path / str(len(words))
        place.mkdir()
        (place / "vocab.txt").write_text(words)
        monkeypatch.setenv("NGML_DATA", str(place))
        getVocabList().clear()
        assert processEmail("Dogs and cats").tolist() == indices
    assert processEmail("Dogs and cats", vocab=["and"]).tolist() == [1]


def test_readfile_prefers_a_path_to_a_course_name(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder / "emailSample1.txt").write_text("the course's")
    assert readFile("emailSample1.txt") == "the course's"
    for text in ("mine", ""):
        (tmp_path / "emailSample1.txt").write_text(text)
        assert readFile("emailSample1.txt") == text
    with pytest.raises(DataNotFoundError, match="no file"):
        readFile("elsewhere/emailSample1.txt")


def test_the_course_files_do_not_wrap_round(course):
    assert sum(load("ex8_movies").Y[0]) == 1753
    sizes = load("ex8_movieParams")
    assert sizes.num_users * sizes.num_movies == 1586126
    assert set(2 * load("ex6data1").y - 1) == {-1, 1}


def test_the_course_texts(course):
    assert loadMovieList()[542] == "Misérables, Les (1995)"
    assert processEmail("aa ab zip").tolist() == [1, 2, 1899]
    assert processEmail(readFile("emailSample1.txt"))[:5].tolist() == [86, 916, 794, 1077, 883]
