"""What differs between shells and systems: wildcards, quotes, encodings, pipes and files in use."""

import csv
import errno
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.textures import save, texture
from texview.cli.main import main
from texview.cli.printing import Console
from texview.core.errors import FileError
from texview.core.files import atomic_write
from texview.reports.command import for_cmd, for_sh

ROOT = Path(__file__).parents[2]
TEXVIEW = [sys.executable, "-m", "texview"]
only_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows locks a file that is open")


@pytest.fixture(autouse=True)
def images(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(("scan [1]/b.png", "scan [1]/a.png", "scan [1]/deep/c.png", "α.png")):
        save(name, texture("fine", seed))


def describe(*paths, output="out.csv"):
    return main(["describe", *paths, "--descriptor", "lbp", "--output", output])


@pytest.mark.parametrize(
    ("pattern", "names"),
    [("scan [1]/*.png", "ab"), ("scan*/?.png", "ab"), ("**/c.*", "c"), ("scan [1]/a.png", "a"), ("~/*.png", "α")],
)
def test_wildcards_are_expanded(pattern, names, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert describe(pattern) == 0
    rows = csv.DictReader(Path("out.csv").read_text("utf-8").splitlines())
    assert [Path(row["file"]).stem for row in rows] == list(names)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["describe", "*.tif", "-o", "out.csv"], "*.tif"),
        (["render", "scan*/*.png", "-o", "out.png"], "it matches 2 paths"),
        (["render", "?.png", "-o", "α.png"], "one of the files that were read"),
    ],
)
def test_a_wildcard_that_does_not_fit_is_named(words, message, capsys):
    assert main(words) == 2
    assert message in capsys.readouterr().err


def test_redirected_text_is_utf8_whatever_the_code_page():
    done = subprocess.run([*TEXVIEW, "β"], env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert done.stderr.decode().startswith("texview: β is not a command")


def test_help_into_a_closed_pipe_is_silent():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*TEXVIEW, "--help"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(("code", "is_fault"), [(errno.EINVAL, False), (errno.EPIPE, False), (errno.EIO, True)])
def test_only_a_closed_pipe_is_no_fault(code, is_fault, monkeypatch):
    monkeypatch.setattr("texview.cli.printing._write", lambda *_: OSError(code, os.strerror(code)))
    monkeypatch.setattr(Console, "note", lambda *_: None)
    assert main(["cache"]) == 2 * is_fault


def test_a_command_runs_with_no_console():
    script = "import sys; sys.stdin = sys.stdout = sys.stderr = None; from texview.cli.main import run; run()"
    subprocess.run([sys.executable, "-c", script, "describe", "α.png", "--descriptor=lbp", "-o", "out.csv"], check=True)
    assert Path("out.csv").exists()


@only_windows
def test_an_output_that_is_open_elsewhere_is_refused_before_the_work(capsys, cache_folder):
    Path("α.csv").write_text("earlier")
    with open("α.csv"):
        assert describe("α.png", output="α.csv") == 2
    assert "open in another program" in capsys.readouterr().err
    assert (os.listdir(cache_folder), Path("α.csv").read_text()) == ([], "earlier")
    assert describe("α.png", output="α.csv") == 0


@only_windows
def test_an_output_opened_during_the_work_gets_the_same_hint():
    Path("out.csv").write_text("earlier")
    with pytest.raises(FileError, match="open in another program"), atomic_write("out.csv"):
        held = open("out.csv")  # noqa: SIM115
    held.close()


def test_a_command_line_reaches_the_program_word_for_word():
    words = ["R&D (old)", "C:\\my data\\", r"^(\w+)_|<x>", "8,1 16,2", 'say "a&b"', "it's", "$HOME!", "", "5% or 9%"]
    words += ["%PATH%", "*.png"]
    Path("echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    line = (for_cmd if os.name == "nt" else for_sh)([sys.executable, "echo.py", *words])
    assert json.loads(subprocess.run(line, shell=True, capture_output=True, check=True).stdout) == words


def test_cmd_gets_double_quotes_and_no_variable():
    assert for_cmd(["C:\\a\\b", "R&D", "^(.*)_", "a b\\", "5%"]) == r'C:\a\b "R&D" "^(.*)_" "a b\\" "5%"'
    assert for_cmd(["a%OS%b"]) == '"a"%"OS"%"b"'


def test_the_manual_quotes_as_every_shell_does():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    lines = [line for page in pages for line in page.read_text("utf-8").splitlines()]
    assert [line for line in lines if re.search(r"--[a-z-]+[ =]'|^(texview|pip) .* '", line)] == []
