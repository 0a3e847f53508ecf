import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from texview.descriptors.dinov2 import weights
from texview.gui.jobs import JobRunner
from texview.gui.weights_dialog import WeightsDialog, ask_before_downloading


@pytest.fixture
def asked(qtbot, hub):
    """The dialog that a job in need of the weights brings up, and the list of that job's outcomes."""
    parent, outcomes = QWidget(), []
    qtbot.addWidget(parent)
    ask_before_downloading()
    JobRunner(parent).start(weights.obtain, outcomes.append, outcomes.append)
    qtbot.waitUntil(lambda: parent.findChild(WeightsDialog) is not None, timeout=60_000)
    yield parent.findChild(WeightsDialog), outcomes


def click(qtbot, button):
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def test_nothing_is_fetched_until_download_and_then_the_job_goes_on(qtbot, hub, asked):
    dialog, outcomes = asked
    assert "4 MB" in dialog.offer.text()
    assert not hub.requests
    hub.status = 503
    click(qtbot, dialog.download_button)
    qtbot.waitUntil(lambda: "error 503" in dialog.status.text(), timeout=60_000)
    hub.status = 200
    click(qtbot, dialog.download_button)
    qtbot.waitUntil(lambda: bool(outcomes), timeout=60_000)
    assert outcomes[0].read_bytes() == hub.content


def test_a_chosen_folder_is_checked_and_remembered(qtbot, hub, asked, chosen, tmp_path):
    dialog, outcomes = asked
    chosen += [tmp_path, tmp_path]
    click(qtbot, dialog.folder_button)
    qtbot.waitUntil(lambda: "found no" in dialog.status.text(), timeout=60_000)
    assert not weights.named_folder()
    (tmp_path / weights.FILE_NAME).write_bytes(hub.content)
    click(qtbot, dialog.folder_button)
    qtbot.waitUntil(lambda: bool(outcomes), timeout=60_000)
    weights.use_folder(None)
    ask_before_downloading()
    assert outcomes == [weights.obtain()] == [tmp_path / weights.FILE_NAME]
    assert not hub.requests


def test_cancel_ends_the_job_with_its_reason(qtbot, hub, asked):
    dialog, outcomes = asked
    click(qtbot, dialog.cancel_button)
    assert "not on this computer" in outcomes[0]
    assert not hub.requests
