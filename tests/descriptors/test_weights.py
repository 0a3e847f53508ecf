import io
import os
import sys
from pathlib import Path

import pytest
from huggingface_hub import constants

from texview.core.tasks import Cancelled, Task
from texview.descriptors.dinov2 import weights


def stored_bytes():
    # Older clients keep an .incomplete file until the next try.
    return sum(path.stat().st_size for path in Path(constants.HF_HUB_CACHE).rglob("blobs/*") if not path.suffix)


def flipped(content):
    return content[:-1] + bytes([content[-1] ^ 1])


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_the_size_is_said_first_and_a_second_use_is_offline(hub, capsys):
    said, progress = [], []

    def watch(step):
        said.append(capsys.readouterr().err)
        progress.append((step.done, step.total))

    assert not weights.at_hand()
    assert not hub.requests
    assert Task(watch).run(weights.obtain).read_bytes() == hub.content
    assert "(4 MB)" in said[0]
    assert progress[0][0] == 0 < progress[-1][0] == progress[-1][1]
    hub.requests.clear()
    assert weights.at_hand()
    assert weights.obtain().read_bytes() == hub.content
    assert not hub.requests
    assert not capsys.readouterr().err


@pytest.mark.parametrize(("answer", "agreed"), [("\n", True), ("Y\n", True), ("n\n", False), ("", False)])
def test_a_terminal_is_asked(hub, monkeypatch, answer, agreed):
    monkeypatch.setattr(sys, "stdin", Terminal(answer))
    monkeypatch.setattr(sys, "stderr", Terminal())
    if agreed:
        assert weights.obtain().is_file()
    else:
        with pytest.raises(weights.MissingWeightsError, match="not on this computer"):
            weights.obtain()
    assert bool(hub.requests) == agreed
    assert "[Y/n]" in sys.stderr.getvalue()


def test_no_connection(hub):
    hub.stop()
    with pytest.raises(weights.NoConnectionError, match=r"no connection.*--weights"):
        weights.obtain()


def test_a_server_that_refuses(hub):
    hub.status = 403
    with pytest.raises(weights.NoConnectionError, match="error 403"):
        weights.obtain()


@pytest.mark.parametrize("damage", [flipped, lambda content: content[:300_000], lambda _: b"<html>Sign in</html>"])
def test_a_damaged_download_is_discarded_and_can_be_tried_again(hub, damage):
    whole, hub.content = hub.content, damage(hub.content)
    with pytest.raises(weights.DamagedWeightsError, match="discarded"):
        weights.obtain()
    assert stored_bytes() == 0
    hub.content = whole
    assert weights.obtain().read_bytes() == whole


def test_a_copy_that_was_damaged_later_is_fetched_again(hub):
    path = weights.obtain()
    path.write_bytes(flipped(hub.content))
    os.utime(path, (1, 1))
    assert weights.obtain().read_bytes() == hub.content


def test_a_cancel_stops_the_download(hub):
    task = Task(lambda _: "GET" in hub.requests and task.cancel())
    hub.content *= 2
    with pytest.raises(Cancelled):
        task.run(weights.obtain)
    assert stored_bytes() == 0


def test_a_cache_that_cannot_be_written(hub, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "file" / "hub"))
    with pytest.raises(weights.WeightsError, match="cannot be saved here"):
        weights.obtain()


def test_a_named_folder_is_checked_and_nothing_is_downloaded(hub, tmp_path):
    path = tmp_path / weights.FILE_NAME
    weights.use_folder(tmp_path)
    with pytest.raises(weights.MissingWeightsError, match=r"found no model\.safetensors"):
        weights.obtain()
    path.write_bytes(flipped(hub.content))
    os.utime(path, (1, 1))
    with pytest.raises(weights.DamagedWeightsError, match="other weights"):
        weights.obtain()
    assert path.exists()
    path.write_bytes(hub.content)
    assert weights.obtain() == path
    assert not hub.requests
