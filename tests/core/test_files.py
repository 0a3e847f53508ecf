import csv
import errno
import os
import random
import subprocess
import sys
import time

import pytest

from texview.core.errors import FileError
from texview.core.files import atomic_write, unguarded, write_csv, write_text

WRITER = """
import sys
from texview.core.files import atomic_write
print(flush=True)
for turn in range(10_000):
    with atomic_write(sys.argv[1]) as file:
        for _ in range(50):
            file.write(bytes([turn % 256]) * 10_000)
"""


def test_twenty_kills_at_random_moments_leave_a_whole_file(tmp_path):
    target, moments = tmp_path / "saved", random.Random(0)
    target.write_bytes(b"\xff" * 500_000)
    for _ in range(20):
        with subprocess.Popen([sys.executable, "-c", WRITER, target], stdout=subprocess.PIPE) as writer:
            writer.stdout.readline()
            time.sleep(moments.uniform(0, 0.03))
            writer.kill()
        content = target.read_bytes()
        assert content == content[:1] * 500_000
    assert content[0] != 0xFF


def test_a_full_disk_leaves_the_earlier_file_and_no_litter(tmp_path):
    target = tmp_path / "saved"
    target.write_text("earlier")
    with pytest.raises(FileError, match=r"saved: cannot be written \(No space"), atomic_write(target) as file:
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert target.read_text() == "earlier"
    assert os.listdir(tmp_path) == ["saved"]


def test_a_read_only_target_is_not_replaced(tmp_path, monkeypatch):
    target = tmp_path / "saved"
    target.write_text("earlier")
    monkeypatch.setattr(os, "access", lambda path, _: path != target)  # Root may write anywhere.
    with pytest.raises(FileError, match="read-only"):
        write_text(target, "later")
    assert target.read_text() == "earlier"


@pytest.mark.parametrize(("name", "words"), [("missing/file", "folder does not exist"), ("", "is a folder")])
def test_an_impossible_target_is_named(tmp_path, name, words):
    with pytest.raises(FileError, match=words):
        write_text(tmp_path / name, "text")


def test_text_in_a_csv_is_never_a_formula(tmp_path):
    texts = ["=1+1", "@x", "-x", "'=x", "'plain", "a,\n“b”"]
    write_csv(tmp_path / "table.csv", [[*texts, -1.5]])
    with open(tmp_path / "table.csv", encoding="utf-8", newline="") as file:
        ((*cells, number),) = csv.reader(file)
    assert not any(cell[0] in "=@-" for cell in cells)
    assert ([unguarded(cell) for cell in cells], number) == (texts, "-1.5")
