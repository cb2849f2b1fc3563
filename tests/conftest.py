"""Settings and fixtures for the whole suite."""

import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from ngml.course.reference import Reference
from ngml.datasets import export
from tests.shared import SHARED, needs_octave

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A shell starts background jobs with Ctrl-C ignored, and some tests send it.
signal.signal(signal.SIGINT, signal.default_int_handler)

if (SHARED / "ex_data").is_dir() and "NGML_OFFLINE" not in os.environ:
    os.environ.setdefault("NGML_DATA", str(SHARED / "ex_data"))
if os.environ.get("NGML_DATA"):  # some tests change folder
    os.environ["NGML_DATA"] = os.path.abspath(os.environ["NGML_DATA"])  # noqa: PTH100


def pytest_xdist_auto_num_workers(config):
    """Benchmarks and single files run in this process; else each core gets one worker."""
    if any("benchmarks" in arg or ".py" in arg for arg in config.args):
        return 0
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    return min(os.cpu_count(), 8)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With NGML_NO_SKIPS set, as in CI, a skipped test is a failed one."""
    report = yield
    if report.skipped and os.environ.get("NGML_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"nothing may be skipped: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def reference(octave_session, tmp_path_factory):
    needs_octave()
    data = tmp_path_factory.mktemp("reference-data")
    export(data)
    return Reference(octave_session, data)


@pytest.fixture
def same_files(reference, monkeypatch):
    """Let `getVocabList` and the like read the reference's files, which may be practice data."""
    monkeypatch.setenv("NGML_DATA", str(reference.data))
