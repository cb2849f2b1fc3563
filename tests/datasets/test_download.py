import hashlib
import signal
import ssl
import subprocess
import sys

import pytest
import trustme

from ngml.datasets import DataNotFoundError, download, load, path
from ngml.datasets.catalog import FILES
from tests.shared import posix_only

TABLE = b"1,2\n3,4\n5,6\n"
FAULTS = {
    "truncated": "broke off",
    "wrong": "checksum was sha256:",
    "absent": "HTTP status 404",
    "stalled": "no answer",
    "silent": "no answer",
}


@pytest.fixture(autouse=True)
def _small_files(server, monkeypatch):
    server.files |= {"ex1data1.txt": TABLE, "ex3weights.mat": TABLE, "ex7faces.mat": b"hello\n"}
    sums = dict.fromkeys(FILES, "sha256:" + hashlib.sha256(TABLE).hexdigest())
    sums["ex7faces.mat"] = "git:ce013625030ba8dba906f756967f9e9ca394464a"  # git hash-object's
    monkeypatch.setattr(download, "registry", lambda: sums)


@pytest.fixture
def _impatient(monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT", 0.4)


def test_a_file_is_downloaded_once_and_silently(server, capfd):
    server.offer("good")
    assert load("ex1data1").y.tolist() == load("ex1data1").y.tolist() == [2, 4, 6]
    assert server.asked == ["/good/ex1data1.txt"]
    assert capfd.readouterr() == ("", "")


def test_a_terminal_shows_progress(server, capsys, monkeypatch):
    server.offer("good")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    path("ex1data1")
    out, err = capsys.readouterr()
    assert (out, "Downloading ex1data1.txt" in err) == ("", True)


@pytest.mark.usefixtures("_impatient")
def test_every_kind_of_bad_source_is_passed_over(server, cache):
    server.offer(*FAULTS, "good")
    assert path("ex1data1").read_bytes() == TABLE
    assert [file.name for file in cache.iterdir()] == ["ex1data1.txt"]


@pytest.mark.usefixtures("_impatient")
@pytest.mark.parametrize(("behaviour", "reason"), FAULTS.items())
def test_a_failure_is_named_leaves_nothing_and_is_not_repeated(server, cache, behaviour, reason):
    server.offer(behaviour)
    for _ in range(2):
        with pytest.raises(DataNotFoundError, match=reason):
            path("ex1data1")
    assert list(cache.iterdir()) == []
    assert len(server.asked) == 1


@pytest.mark.usefixtures("_impatient")
def test_a_silent_source_is_waited_for_once_and_later_tried_again(server, monkeypatch):
    server.offer("silent")
    for name in ("ex1data1", "ex1data2", "ex2data1"):
        assert load(name, practice=True).origin == "practice"
    assert len(server.asked) == 1
    monkeypatch.setattr(download, "RETRY_AFTER", 0)
    load("ex1data1", practice=True)
    assert len(server.asked) == 2


def test_an_untrusted_certificate_is_named(server, monkeypatch):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    accept = server.get_request

    def secured():
        connection, address = accept()
        return context.wrap_socket(connection, server_side=True), address

    server.get_request = secured
    monkeypatch.setattr(download, "SOURCES", [server.offer("good")[0].replace("http", "https")])
    with pytest.raises(DataNotFoundError, match="certificate is not trusted"):
        path("ex1data1")


def test_a_proxy_that_refuses_is_named(server, monkeypatch):
    monkeypatch.setattr(download, "SOURCES", [server.offer("good")[0].replace("http", "https")])
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{server.server_port}")  # has no CONNECT
    with pytest.raises(DataNotFoundError, match="the proxy"):
        path("ex1data1")


def test_one_absent_file_does_not_rule_out_its_source(server):
    server.offer("good")
    assert load("ex1data2", practice=True).origin == "practice"
    assert load("ex1data1").origin == "course"


def test_the_faces_are_checked_by_their_blob_id(server):
    server.offer("wrong", "good")
    assert path("ex7faces").read_bytes() == b"hello\n"


def test_ex4_takes_the_files_of_ex3(server):
    server.offer("good")
    assert path("ex4weights") == path("ex3weights")
    assert server.asked == ["/good/ex3weights.mat"]


def test_offline_asks_nobody(server, monkeypatch):
    server.offer("good")
    monkeypatch.setenv("NGML_OFFLINE", "1")
    with pytest.raises(DataNotFoundError, match="downloads are off"):
        path("ex1data1")
    assert server.asked == []


def test_a_cache_that_cannot_be_written_is_named(server, cache):
    server.offer("good")
    cache.touch()
    with pytest.raises(DataNotFoundError, match=r"cannot be written.*NGML_CACHE"):
        path("ex1data1")


@posix_only
def test_ctrl_c_leaves_nothing_behind(server, cache):
    program = (
        "import signal, sys; from ngml.cli import main; from ngml.datasets import download, locate;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "locate.bundled = lambda _: locate.cache_folder();"
        "download.SOURCES = [sys.argv.pop()]; main()"
    )
    command = [sys.executable, "-c", program, "data", *server.offer("stalled")]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        assert server.waiting.wait(30)
        assert list(cache.iterdir()) != []
        child.send_signal(signal.SIGINT)
        assert "Traceback" not in child.communicate(timeout=30)[1]
    assert child.returncode == 130
    assert list(cache.iterdir()) == []
