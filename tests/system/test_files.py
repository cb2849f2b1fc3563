"""A file is written whole or not at all, and otherwise as a plain write would."""

import errno
import os
import stat

import pytest

from ngml.errors import InputError
from ngml.system.files import atomically, check_writable, write_file
from tests.shared import posix_only


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine").write_text("mine")
    return tmp_path / "mine"


def mode(file):
    return stat.S_IMODE(file.stat().st_mode)


def interrupted(target, error):
    with atomically(target) as draft:
        draft.write_text("half")
        raise error


def test_a_new_file_gets_its_folders_and_the_usual_permissions(mine, tmp_path):
    write_file(tmp_path / "a" / "b" / "new", "θ\n")
    (new,) = (tmp_path / "a" / "b").iterdir()
    assert (new.read_bytes(), mode(new)) == ("θ\n".encode(), mode(mine))


@posix_only
def test_a_private_file_stays_private(mine):
    mine.chmod(0o600)
    write_file(mine, b"new")
    assert (mine.read_text(), mode(mine)) == ("new", 0o600)


@posix_only
def test_a_link_stays_and_its_file_is_replaced(mine, tmp_path):
    (tmp_path / "link").symlink_to("mine")
    write_file(tmp_path / "link", b"new")
    assert ((tmp_path / "link").is_symlink(), mine.read_text()) == (True, "new")


def test_ctrl_c_leaves_the_old_file_and_no_draft(mine, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        interrupted(mine, KeyboardInterrupt())
    assert (list(tmp_path.iterdir()), mine.read_text()) == ([mine], "mine")


def test_a_full_disk_is_reported_with_the_targets_name(mine, tmp_path):
    with pytest.raises(OSError, match="No space") as caught:
        interrupted(mine, OSError(errno.ENOSPC, "No space left on device"))
    assert caught.value.filename == str(mine)
    assert (list(tmp_path.iterdir()), mine.read_text()) == ([mine], "mine")


def test_without_replace_nothing_is_replaced(mine):
    with pytest.raises(FileExistsError):
        write_file(mine, b"new", replace=False)
    assert mine.read_text() == "mine"


@posix_only
def test_without_replace_a_broken_link_is_not_followed(tmp_path):
    (tmp_path / "broken").symlink_to("nowhere")
    with pytest.raises(FileExistsError):
        write_file(tmp_path / "broken", b"new", replace=False)
    assert not (tmp_path / "nowhere").exists()


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    def work():
        with atomically(tmp_path / "late", replace=False) as draft:
            draft.write_text("new")
            (tmp_path / "late").write_text("mine")

    with pytest.raises(FileExistsError):
        work()
    assert (tmp_path / "late").read_text() == "mine"


def test_a_read_only_file_is_refused(mine, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # a mode would not stop root
    with pytest.raises(PermissionError):
        write_file(mine, b"new")
    assert mine.read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "replace", "message"),
    [
        ("mine", False, "mine exists. Ask"),
        (".", True, "Not a regular file"),
        ("mine/below", True, "mine is not a writable folder"),
    ],
)
def test_a_refusal_can_be_had_before_the_work(mine, tmp_path, name, replace, message):
    with pytest.raises(InputError, match=message):
        check_writable(tmp_path / name, replace=replace, advice="Ask.")
