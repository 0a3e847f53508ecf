import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import texview
from tests.textures import folder_of
from texview.cli.main import main

STORED = Path(__file__).parents[1] / "stored" / "format1-catex.texmodel"


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = folder_of(Path("data"), 4)
    rows = [f"{path.parent.name}/{path.name},{path.parent.name}" for path in folder.glob("*/*.png")]
    (folder / "labels.csv").write_text("\n".join(["file,label", *rows]))
    return folder


@pytest.mark.parametrize(
    "line",
    [
        "inspect data --output data/labels.csv",
        "compare data --descriptors lbp --output data/fine/../labels.csv",
        "train data --output data/fine/0.png",
        "train data --output linked",
    ],
)
def test_no_output_replaces_what_the_run_read(data, capsys, line):
    os.link(data / "fine/1.png", "linked")
    before = {path: path.read_bytes() for path in data.rglob("*.*")}
    assert main([*line.split(), "--force"]) == 2
    assert "one of the files that were read" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in data.rglob("*.*")} == before


def test_the_report_is_written_though_nobody_reads_the_output(data):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "texview", "evaluate", "data", "--descriptor", "lbp", "--report", "report.html"]
    done = subprocess.run(command, stdout=writing, stderr=writing)
    os.close(writing)
    assert (done.returncode, Path("report.html").exists()) == (0, True)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_on_standard_output_is_one_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [sys.executable, "-m", "texview", "cache"], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (done.returncode, done.stderr) == (
        2,
        "texview: standard output: cannot be written (No space left on device)\n",
    )


@pytest.mark.parametrize("name", ["extra", "axes"])
def test_a_model_with_a_huge_array_is_refused_without_unpacking_it(tmp_path, name, monkeypatch):
    with zipfile.ZipFile(STORED) as source, zipfile.ZipFile(tmp_path / "huge", "w", zipfile.ZIP_DEFLATED) as target:
        for member in set(source.namelist()) - {f"{name}.npy"}:
            target.writestr(member, source.read(member))
        with target.open(f"{name}.npy", "w") as member:
            np.save(member, np.zeros(2**20))
    sizes, read = [], np.lib.format.read_array
    monkeypatch.setattr(np.lib.format, "read_array", lambda *a, **k: sizes.append((got := read(*a, **k)).size) or got)
    with pytest.raises(texview.InputError, match=name):
        texview.load_model(tmp_path / "huge")
    assert 0 < max(sizes) < 2**20
