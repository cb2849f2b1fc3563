"""Starting, joining and leaving a cluster."""

import os
import signal
import socket
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

from ngml import installation
from ngml.errors import InputError, MissingExtraError
from ngml.scale import cluster
from ngml.scale.cluster import connection, partitions
from tests.shared import posix_only

ENDLESS = """
import numpy as np
from ngml.scale import cluster
if __name__ == "__main__":
    try:
        with cluster.connect(workers=2) as client:
            data = cluster.Partitions(client, np.ones((1000, 3)))
            print("running", flush=True)
            while True:
                cluster.moments(data)
    except KeyboardInterrupt:
        print("interrupted")
"""


@pytest.mark.parametrize("when", ["starting", "running"])
@posix_only
def test_a_local_cluster_keeps_to_loopback_and_ends_with_ctrl_c(tmp_path, when):
    (script := tmp_path / "endless.py").write_text(ENDLESS)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, script], start_new_session=True, **pipes) as driver:
        try:
            while len(psutil.Process(driver.pid).children()) < 3 and driver.poll() is None:
                time.sleep(0.01)  # two workers, and Python's resource tracker
            if when == "running":
                assert driver.stdout.readline() == "running\n"
            family = [psutil.Process(driver.pid), *psutil.Process(driver.pid).children(True)]
            sockets = [each for process in family for each in process.net_connections()]
            os.killpg(driver.pid, signal.SIGINT)  # as a terminal does
            output = driver.communicate(timeout=30)
        finally:
            driver.kill()
    assert len(family) > 2
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    assert output == ("interrupted\n", "")
    alive = psutil.wait_procs(family, timeout=1)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


@pytest.mark.parametrize("listening", [False, True], ids=["closed", "silent"])
def test_an_unreachable_scheduler(listening, monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) if listening else socket.socket() as server:
        if not listening:
            server.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        with (
            pytest.raises(cluster.ClusterError, match=f"no Dask scheduler answered at {address}"),
            cluster.connect(address=address),
        ):
            pass


def test_a_scheduler_without_workers_and_one_that_ends(monkeypatch):
    monkeypatch.setattr(partitions, "WORKER_SECONDS", 0.2)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "processes": False}
    with (
        LocalCluster(n_workers=0, protocol="tcp", **options) as local,
        Client(local.scheduler_address, timeout=0.5) as client,
    ):
        with pytest.raises(cluster.ClusterError, match="has had no worker"):
            cluster.Partitions(client, np.eye(2))
        local.scale(1)
        client.wait_for_workers(1)
        data = cluster.Partitions(client, np.eye(2))
        local.close()
        with pytest.raises(cluster.ClusterError, match="scheduler was lost"):
            cluster.moments(data)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"workers": 0}, "workers: expected a whole number from 1"),
        ({"workers": 10**6}, "for each core"),
        ({"workers": 2, "address": "127.0.0.1:1"}, "not both"),
        ({"address": ""}, "one like tcp://HOST:8786"),
        ({"address": "127.0.0.1"}, "one like tcp://HOST:8786"),
        ({"address": "127.0.0.1:port"}, "one like tcp://HOST:8786"),
        ({"address": "http://127.0.0.1:1"}, "one like tcp://HOST:8786"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(InputError, match=message), cluster.connect(**options):
        pass


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(installation, "find_spec", lambda _: None)
    with pytest.raises(MissingExtraError, match=r"\.\[cluster\]"), cluster.connect(1):
        pass
