"""Starting Octave from where installers put it. The programs here are stand-ins."""

import json
import os
import sys
from pathlib import Path, PureWindowsPath

import pytest
from distlib.scripts import ScriptMaker

from ngml.errors import InputError
from ngml.grading.classroom.confinement import environment
from ngml.parity import Octave, OctaveNotFoundError, find_octave
from ngml.parity.octave import launch
from ngml.parity.octave.file_watch import stand_ins
from ngml.parity.script.mirror import Mirror
from ngml.system import sandbox
from ngml.system.sandbox import Sandbox
from ngml.system.scratch import Scratch
from tests.shared import linux_only

RECORDER = """#!python
import json, os, sys
with open(os.environ["STARTS"], "a") as log:
    print(json.dumps(sys.argv[1:]), file=log)
print("10.1.0")
"""
DRIVES = {"C:/Users/Zoë/a.txt": "/C/Users/Zoë/a.txt", "D:/": "/D/", "//nas/lab/a": "/UNC/nas/lab/a"}


def test_a_program_in_a_folder_with_a_space_and_an_accent_is_started(monkeypatch, tmp_path):
    (tmp_path / "octave-cli.py").write_text(RECORDER)
    folder = tmp_path / "Program Files de Zoë/GNU Octave/Octave-10.1.0/mingw64/bin"
    folder.mkdir(parents=True)
    (program,) = ScriptMaker(tmp_path, folder, add_launchers=True).make("octave-cli.py")
    Path(program).chmod(0o755)
    monkeypatch.setenv("STARTS", str(tmp_path / "starts"))
    if sys.platform == "win32" and find_octave() is None:  # then it must be found, too
        monkeypatch.setenv("PROGRAMFILES", str(tmp_path / "Program Files de Zoë"))
    else:
        monkeypatch.setenv("OCTAVE_EXECUTABLE", program)
    with pytest.raises(OctaveNotFoundError, match="did not start as Octave"):
        Octave().folder().call("pi")
    version, session = map(json.loads, (tmp_path / "starts").read_text().splitlines())
    assert "disp(version)" in version
    assert "--interactive" in session


def test_a_class_keeps_the_settings_by_which_octave_is_found(monkeypatch):
    places = "PROGRAMFILES", "LOCALAPPDATA", "SYSTEMDRIVE", "FLATPAK_USER_DIR", "HOME"
    for name in places:
        monkeypatch.setenv(name, "somewhere")
    assert not set(places) & set(environment())


@linux_only
def test_a_flatpak_is_found_and_told_where_it_may_write(session, monkeypatch, tmp_path):
    exported = tmp_path / "exports/bin/org.octave.Octave"
    exported.parent.mkdir(parents=True)
    exported.touch()
    script = f"""#!/bin/sh
echo "$@" >>'{tmp_path}/asked'
while [ "$1" != org.octave.Octave ]; do shift; done; shift
'{find_octave()}' "$@"
"""
    (tmp_path / "flatpak").write_text(script)
    (tmp_path / "flatpak").chmod(0o755)
    with monkeypatch.context() as alone:
        alone.setattr("shutil.which", lambda _: None)
        alone.delenv("OCTAVE_EXECUTABLE", raising=False)
        alone.setenv("FLATPAK_USER_DIR", str(tmp_path))
        alone.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
        with Octave(sandbox=Sandbox(write=[tmp_path / "out"])) as octave:
            assert octave.folder().call("getpid") == octave.pid
    asked = (tmp_path / "asked").read_text().split()
    assert {"--filesystem=host:ro", f"--filesystem={tmp_path}/out"} <= set(asked)


@linux_only
def test_a_snap_is_given_a_folder_that_it_can_see(monkeypatch, tmp_path):
    (tmp_path / "snap-launcher").mkdir()
    (launcher := tmp_path / "snap-launcher/snap").touch(0o755)
    (octave := tmp_path / "octave").symlink_to(launcher)
    monkeypatch.setenv("OCTAVE_EXECUTABLE", str(octave))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", "/tmp")
    with Scratch() as scratch:
        assert scratch.folder.parent == tmp_path / "snap/octave/common"
    assert launch.landlock_for(octave, Sandbox()) is None
    if sandbox.available():
        with pytest.raises(InputError, match="is a snap, which cannot start in ngml's sandbox"):
            launch.landlock_for(octave, Sandbox(read=[]))


@pytest.mark.parametrize(("path", "inside"), DRIVES.items())
def test_each_drive_has_its_own_folder_in_a_mirror(path, inside):
    mirror, path = Mirror(PureWindowsPath(r"C:\Temp\mirror")), PureWindowsPath(path)
    copy = mirror.copy_of(path / "b")
    assert copy == PureWindowsPath(f"C:/Temp/mirror{inside}/b")
    assert mirror.restore(f"cannot open {copy}.") == f"cannot open {path / 'b'}."
    assert mirror.restore(copy.as_posix()) == (path / "b").as_posix()


@pytest.mark.parametrize(("path", "inside"), DRIVES.items())
def test_octave_gives_each_drive_the_same_folder(session, path, inside):
    call = session.folder(stand_ins()).call
    assert call("__ngml_drive__", path, "to folder", True) == inside
    assert call("__ngml_drive__", inside, "from folder", True) == path
