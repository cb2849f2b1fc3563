"""One Octave for the harness's tests, and folders of .m files made on the spot."""

import pytest

from tests.shared import needs_octave


@pytest.fixture(scope="session")
def session(octave_session):
    needs_octave()
    return octave_session


@pytest.fixture(scope="session")
def library(session):
    return session.folder()


@pytest.fixture
def write(tmp_path):
    """`write("a", f="y = x;")` makes the folder a with a function y = f(x), and returns it."""

    def write(folder="code", /, **bodies):
        path = tmp_path / folder
        path.mkdir(exist_ok=True)
        for name, body in bodies.items():
            source = f"function y = {name}(x)\n{body}\nend\n"
            (path / f"{name}.m").write_text(source, encoding="utf-8")
        return path

    return write
