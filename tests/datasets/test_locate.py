import subprocess
import sys

import pytest

from ngml.datasets import DataNotFoundError, configure, download, load, path
from ngml.datasets.catalog import FILES
from ngml.errors import InputError


def put(file):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("1,2\n")
    return file


def test_order_of_search(folder, cache, tmp_path):
    places = [folder, folder / "machine-learning-ex1" / "ex1", tmp_path / "checkout", cache]
    for file in [put(place / "ex1data1.txt") for place in places]:
        assert path("ex1data1") == file
        file.unlink()
    with pytest.raises(DataNotFoundError, match=r"ex1data1\.txt was not found in .*ngml data"):
        path("ex1data1")


def test_letter_case_does_not_matter(folder):
    file = put(folder / "EX1DATA1.TXT")
    assert path("Ex1Data1").samefile(file)


def test_a_link_to_its_own_folder_does_not_trap_the_search(folder):
    (folder / "loop").symlink_to(folder)
    assert load("ex1data1", practice=True).origin == "practice"


def test_a_named_folder_must_exist(tmp_path, cache, monkeypatch):
    put(cache / "ex1data1.txt")
    with pytest.raises(InputError, match=r"--data .* is a file"):
        configure(data=cache / "ex1data1.txt")
    monkeypatch.setenv("NGML_DATA", str(tmp_path / "typo"))
    with pytest.raises(InputError, match=r"NGML_DATA .*typo does not exist"):
        load("ex1data1", practice=True)


def test_a_wrong_name_lists_the_near_ones():
    with pytest.raises(InputError, match=r"Did you mean .*ex3data1\.mat"):
        load("ex3data")


def test_settings_reach_a_child_process_which_imports_nothing_heavy(tmp_path, monkeypatch):
    put(tmp_path / "mine" / "ex1data1.txt")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NGML_OFFLINE")
    configure(data="mine", offline=True)
    program = (
        "import sys, ngml.datasets as d; print(d.load('ex1data1').y, d.settings.is_offline(),"
        "{'scipy', 'pooch', 'nltk', 'rich', 'requests'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], cwd="mine", text=True)
    assert printed == "[2.] True set()\n"


def test_the_registry_lists_every_file():
    assert set(download.registry()) == set(FILES)


def test_the_registry_matches_the_course_files(course):
    sums = download.registry()
    for name in set(FILES) - {"ex3data1.mat", "ex4data1.mat", "ex7faces.mat"}:  # may be remade
        assert download.checksum((course / name).read_bytes()) == sums[name], name
