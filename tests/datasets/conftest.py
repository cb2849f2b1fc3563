"""Every test here starts offline, with no data and a cache of its own."""

import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ngml.datasets import digits, download, load, locate, path
from ngml.datasets.catalog import FILES


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NGML_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NGML_DATA", "")
    monkeypatch.setenv("NGML_OFFLINE", "1")
    monkeypatch.setattr(locate, "bundled", lambda folder: tmp_path / "checkout")
    monkeypatch.setattr(digits, "find_spec", lambda module: None)
    monkeypatch.setattr(download, "SOURCES", ())
    monkeypatch.setattr(download, "_failures", {})
    return tmp_path / "cache"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty folder that NGML_DATA names."""
    (tmp_path / "data").mkdir()
    monkeypatch.setenv("NGML_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(scope="session")
def course_files(tmp_path_factory):
    """A flat copy of the course's own files, made before `cache` hides them."""
    folder = tmp_path_factory.mktemp("course")
    for name in FILES:
        if load(name, practice=True).origin != "course":
            pytest.skip(f"needs the course's own {name}; `ngml data` fetches it")
        shutil.copyfile(path(name), folder / name)
    return folder


@pytest.fixture
def course(course_files, monkeypatch):
    """The folder of the course's own files, which NGML_DATA names."""
    monkeypatch.setenv("NGML_DATA", str(course_files))
    return course_files


class _Source(BaseHTTPRequestHandler):
    """Answers /BEHAVIOUR/FILE."""

    def do_GET(self):
        self.server.asked.append(self.path)
        _, behaviour, name = self.path.split("/")
        body = self.server.files.get(name)
        if behaviour == "absent" or body is None:
            self.send_error(404)
            return
        if behaviour != "silent":
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write({"good": body, "wrong": body[::-1]}.get(behaviour, body[:5]))
        if behaviour in ("silent", "stalled"):
            self.server.waiting.set()
            self.server.closing.wait(30)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """A loopback server of `files`. `offer(*behaviours)` makes it the sources, one for each."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Source) as http:
        http.files, http.asked = {}, []
        http.waiting, http.closing = threading.Event(), threading.Event()

        def offer(*behaviours):
            sources = [f"http://127.0.0.1:{http.server_port}/{b}/{{name}}" for b in behaviours]
            monkeypatch.setattr(download, "SOURCES", sources)
            return sources

        http.offer = offer
        monkeypatch.setenv("NGML_OFFLINE", "0")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        yield http
        http.closing.set()
        http.shutdown()
