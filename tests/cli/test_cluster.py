import importlib.util
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.textures import folder_of
from texview.cli.main import main
from texview.descriptors.registry import descriptor_named
from texview.features.cluster import on_cluster
from texview.features.extraction import Extractor
from texview.features.preparation import Preparation

pytestmark = [
    pytest.mark.skipif(not importlib.util.find_spec("distributed"), reason="needs Dask"),
    pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning"),
]

CLUSTER = """
import sys
from distributed import LocalCluster
with LocalCluster(
    n_workers=1, threads_per_worker=2, processes=False, protocol="tcp", host="127.0.0.1",
    dashboard_address="127.0.0.1:0"
) as cluster:
    print(cluster.scheduler_address, flush=True)
    sys.stdin.read()
"""
PLUGIN = """
import os
import texview

class Where(texview.BaseDescriptor):
    name, version = "where", 1
    def describe(self, image):
        return [os.getpid() == {pid}, {value}]
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """In a process and a folder of its own, so that it sees none of the tests' relative paths."""
    command, folder = [sys.executable, "-c", CLUSTER], tmp_path_factory.mktemp("cluster")
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().strip()
        process.kill()


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return folder_of(Path("data"), 2)


def described(*flags):
    assert main(["describe", "data", "--no-cache", "--output", "out.npz", *flags]) == 0
    with np.load("out.npz") as saved:
        return saved["features"]


def test_a_cluster_gives_the_same_features_and_a_bad_file_is_still_skipped(cluster, capsys):
    Path("data/fine/broken.png").write_text("not an image")
    flags = ["--descriptor", "lbp+catex", "--iterations", "2", "--color", "on"]
    assert np.array_equal(described(*flags, "--dask", cluster), described(*flags))
    assert capsys.readouterr().err.count("broken.png") == 2


def test_masks_reach_the_workers(cluster):
    Image.fromarray(np.uint8(255 * np.tri(40))).save("mask.png")
    extractor, paths = Extractor(descriptor_named("lbp"), Preparation(1)), ["data/fine/0.png"] * 2
    with on_cluster(cluster):
        masked, whole = (each.rows for each in extractor.describe_files(paths, None, ["mask.png", None]))
    assert np.array_equal(masked, next(extractor.describe_files(paths, 1, ["mask.png", None])).rows)
    assert not np.array_equal(masked, whole)


def test_a_plugin_runs_on_the_workers_as_it_is_now(cluster, capsys):
    flags = ["--plugin", "where.py", "--descriptor", "where", "--dask", cluster]
    for value in (1, 2):
        Path("where.py").write_text(PLUGIN.format(pid=os.getpid(), value=value))
        assert described(*flags).tolist() == [[0, value]] * 6
    Path("where.py").write_text(PLUGIN.format(pid=0, value=f"1 / (os.getpid() == {os.getpid()})"))
    assert main(["describe", "data", "--output", "out.npz", *flags]) == 2
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_a_plugin_file_that_the_workers_cannot_see_is_sent(cluster):
    from texview.descriptors.registry import load_plugin
    from texview.features import cluster as module

    Path("where.py").write_text(PLUGIN.format(pid=os.getpid(), value=3))
    descriptor, image = load_plugin("where.py")[0](), np.zeros((20, 20), np.float32)
    with on_cluster(cluster):
        module._active.order_for(descriptor)
        Path("where.py").unlink()
        assert module.features_of(descriptor, image, 1).tolist() == [0, 3]


def test_what_a_worker_lacks_ends_the_run_in_one_line(cluster, capsys, monkeypatch):
    Path("data/only_here.py").touch()
    monkeypatch.syspath_prepend(Path("data").resolve())
    Path("where.py").write_text("import only_here" + PLUGIN.format(pid=0, value=1))
    flags = ["--plugin", "where.py", "--descriptor", "where", "--dask", cluster]
    assert main(["describe", "data", "--output", "out.npz", *flags]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cluster in line and "No module named 'only_here'" in line


def test_an_address_that_does_not_answer_is_one_line(capfd, monkeypatch):
    monkeypatch.setattr("texview.features.cluster._WAIT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert main(["describe", "data", "--output", "out.npz", "--dask", address]) == 2
    assert capfd.readouterr().err.splitlines() == [f"texview: the Dask cluster at {address} does not answer"]


@pytest.mark.parametrize("address", ["", "foo://127.0.0.1:1", "127.0.0.1:port", "127.0.0.1"])
def test_what_is_no_address_is_one_line(address, capfd):
    assert main(["describe", "data", "--output", "out.npz", "--dask", address]) == 2
    (line,) = capfd.readouterr().err.splitlines()
    assert "tcp://HOST:8786" in line
