import csv
import io
import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import texview
from tests.textures import folder_of, save, texture
from texview.cli.main import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """A function that runs a command beside the folder `data`, and gives its status, output and error lines."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("texview.cli.printing._LOG_INTERVAL", 1e9)
    folder_of(tmp_path / "data")

    def run(line):
        status = main(shlex.split(line))
        out, err = capsys.readouterr()
        return status, out, err.splitlines()

    return run


def table(path):
    return list(csv.DictReader(Path(path).read_text("utf-8").splitlines()))


def test_the_demo_is_hard_but_not_hopeless(run):
    assert run("demo demo")[0] == 0
    assert 0.8 < json.loads(run("evaluate demo --augment off --json")[1])["accuracy"] < 1


def test_json_names_skipped_files_and_its_command_repeats_the_run(run):
    Path("data/fine/broken.png").write_text("not an image")
    status, out, err = run(
        "evaluate data --json --alpha 0.2 --iterations 2 --rings '8,1 12,1.5' --seed 3 --protocol halves --augment on"
    )
    result = json.loads(out)
    assert (status, result["n_images"], result["protocol"], result["classes"]) == (
        0,
        24,
        "halves",
        ["coarse", "fine", "streaky"],
    )
    assert result["descriptor"] == {"name": "catex", "alpha": 0.2, "iterations": 2, "rings": [[8, 1], [12, 1.5]]}
    assert [entry["path"] for entry in result["skipped"]] == [os.path.join("data", "fine", "broken.png")]
    assert "broken.png" in err[0]
    assert "--augment on" in result["command"]
    assert json.loads(run(result["command"].removeprefix("texview ") + " --json")[1]) == result


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("evaluate data", "Accuracy 100.0 ± 0.0%"),
        ("check data", "nothing amiss"),
        ("inspect data --augment off --output map.csv", "0 likely wrong labels"),
        ("compare data --descriptors catex --iterations 1 --output runs.tex", "CATex (K = 1)"),
        ("sweep data tau --values 0 5 --steps 2 --output tau.csv", "optimistic"),
        ("cache --clear", "0 of 4,096 MB"),
    ],
)
def test_commands_print_their_result(run, line, words):
    status, out, err = run(line)
    assert (status, err) == (0, [])
    assert words in out
    assert "--output" not in line or Path(line.split()[-1]).stat().st_size


def test_describe_writes_what_the_api_gives(run):
    for name in ("features.csv", "features.npz"):
        assert run(f"describe data/fine/0.png ./data --descriptor diffusion --steps 2 --output {name}")[0] == 0
    with np.load("features.npz") as saved:
        files, features = saved["files"].tolist(), saved["features"]
    assert files[:2] == ["data/fine/0.png", os.path.join("./data", "coarse", "0.png")]
    assert np.array_equal(features, texview.Diffusion(steps=2).transform(files))
    assert np.allclose(
        [[float(cell) for cell in list(row.values())[1:]] for row in table("features.csv")], features, atol=1e-9
    )


def test_train_then_predict_explain_and_map(run):
    Path("data/fine").rename("data/=1+1")
    save("new/deep/a.png", texture("fine", 0))
    save("new/b.png", np.uint8(255 * np.tri(40)))
    Path("new/c.png").touch()
    assert run("train data --color on --output model")[0] == 0
    assert run("predict model new --output names.csv")[0] == 0
    rows = table("names.csv")
    assert list(rows[0])[:4] == ["file", "label", "confidence", "status"]
    assert [(Path(row["file"]).name, row["status"]) for row in rows] == [
        ("b.png", "unsure"),
        ("c.png", "unreadable"),
        ("a.png", "ok"),
    ]
    assert rows[2]["label"] == "'=1+1"
    for command, words in (("explain", "orange favours =1+1"), ("map", "100.0%")):
        out = run(f"{command} model new/deep/a.png --output {command}.png")[1]
        assert words in out and "e+0" not in out
        with Image.open(f"{command}.png") as picture:
            assert picture.size == (40, 40)
    assert run("predict model new/c.png --output none.csv")[0] == 2


def words_for_a_missing_file():
    """They differ between systems."""
    with pytest.raises(FileNotFoundError) as caught:
        os.stat("missing.png")
    return caught.value.strerror


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("evaluate missing", "missing"),
        ("evaluate data/fine", "one subfolder for each class"),
        ("evaluate data --alpha nan", "alpha must be a number from 0 to 1, not nan"),
        ("evaluate data --steps 201", "steps must be a whole number from 0 to 200, not 201"),
        ("evaluate data --classifier knn", "invalid choice"),
        ("evaluate data --seed -1", "seed must be"),
        ("evaluate data --jobs 0", "jobs must be"),
        ("evaluate data --groups '('", "not a regular expression"),
        ("evaluate data --report missing/report.html", "folder does not exist"),
        ("describe data --output features.txt", "must end in .csv or .npz"),
        ("describe missing.png --output features.csv", f"missing.png: {words_for_a_missing_file()}"),
        ("predict data/fine/0.png data --output names.csv", "not a texview model"),
        ("render data/fine/0.png --output data/fine/0.png", "one of the files that were read"),
        ("sweep data alpha --descriptor diffusion", "alpha is a setting of catex"),
        ("evalute data", "evalute is not a command"),
    ],
)
def test_a_fault_is_one_line_and_status_two(run, line, words):
    status, out, err = run(line)
    assert (status, out, len(err)) == (2, "", 1)
    assert words in err[0]


@pytest.mark.parametrize(("typed", "flag", "status"), [("n\n", "", 2), ("y\n", "", 0), ("", "--force", 0)])
def test_at_a_terminal_replacing_a_file_is_asked_about(run, monkeypatch, typed, flag, status):
    Path("features.csv").write_text("earlier")
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    assert run(f"describe data/fine/0.png --output features.csv {flag}")[0] == status
    assert (Path("features.csv").read_text() == "earlier") == bool(status)


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "texview", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "evaluate" in done.stdout
    assert not [name for name in ("PySide6", "numba", "sklearn", "scipy") if name in done.stderr]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_commands_are_offered():
    bare = {
        key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    done = subprocess.run([sys.executable, "-m", "texview"], env=bare, capture_output=True, text=True)
    assert done.returncode == 2
    assert "display" in done.stderr and "evaluate" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_stops_quietly_and_leaves_the_earlier_file(demo, tmp_path, cache_folder):
    output = tmp_path / "features.csv"
    output.write_text("earlier")
    command = [
        sys.executable,
        "-m",
        "texview",
        "describe",
        demo,
        "--kappa",
        "0.1",
        "--steps",
        "200",
        "--output",
        output,
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not os.listdir(cache_folder):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        err = process.communicate()[1]
    assert (process.returncode, err.splitlines()[-1], output.read_text()) == (130, "texview: cancelled", "earlier")
