"""An output folder replaces what the same command wrote, and nothing else."""

import pytest

from ngml.errors import InputError
from ngml.report import folder as module
from ngml.report.folder import OutputFolder
from tests.shared import posix_only


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir() if file.name[0] != "."}


@pytest.fixture
def folder(tmp_path):
    folder = OutputFolder(tmp_path / "new" / "report", "run")
    folder.write({"a": b"1", "b": b"1"})
    return folder


def test_a_second_run_replaces_the_first_and_spares_other_files(folder):
    (folder.path / "notes").write_bytes(b"mine")
    folder.write({"a": b"2", "c": b"2"})
    assert contents(folder.path) == {"a": b"2", "c": b"2", "notes": b"mine"}


@pytest.mark.parametrize("name", ["b", "c"], ids=["edited", "foreign"])
def test_a_users_file_stops_the_whole_write(folder, name):
    (folder.path / name).write_bytes(b"mine")
    before = contents(folder.path)
    with pytest.raises(InputError, match=f"{name} is in the way"):
        folder.write({"a": b"2", name: b"2"})
    assert contents(folder.path) == before


def test_an_edited_file_is_not_cleared_away(folder):
    (folder.path / "b").write_bytes(b"mine")
    folder.write({"a": b"2"})
    assert contents(folder.path) == {"a": b"2", "b": b"mine"}


def test_another_commands_files_stay(folder):
    other = OutputFolder(folder.path, "fit")
    other.write({"model": b"3"})
    with pytest.raises(InputError, match="in the way"):
        other.write({"a": b"3"})
    assert contents(folder.path) == {"a": b"1", "b": b"1", "model": b"3"}


@posix_only
def test_the_hidden_list_is_not_written_through_a_link(tmp_path):
    (tmp_path / "notes").write_bytes(b"mine")
    (tmp_path / ".ngml-run").symlink_to("notes")
    with pytest.raises(InputError, match="in the way"):
        OutputFolder(tmp_path, "run").write({"a": b"1"})
    assert contents(tmp_path) == {"notes": b"mine"}


@posix_only
def test_a_link_is_the_users_even_if_broken(folder):
    (folder.path / "c").symlink_to("elsewhere")
    with pytest.raises(InputError, match="in the way"):
        folder.write({"c": b"2"})


@pytest.mark.parametrize("below", ["", "deeper"])
def test_a_file_is_no_folder(folder, below):
    with pytest.raises(InputError, match="is a file"):
        OutputFolder(folder.path / "a" / below, "run").check()


def test_an_interrupted_write_does_not_block_the_next(folder, monkeypatch):
    replace = module.write_file

    def stop_at_b(path, content):
        if path.name == "b":
            raise KeyboardInterrupt
        replace(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(module, "write_file", stop_at_b)
        with pytest.raises(KeyboardInterrupt):
            folder.write({"a": b"2", "b": b"2"})
    assert contents(folder.path) == {"a": b"2", "b": b"1"}
    folder.write({"a": b"3", "b": b"3"})
    assert contents(folder.path) == {"a": b"3", "b": b"3"}
