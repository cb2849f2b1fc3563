import pytest

from ngml.course.reference import open_reference


@pytest.fixture(scope="session")
def reference():
    with open_reference() as session:
        yield session
