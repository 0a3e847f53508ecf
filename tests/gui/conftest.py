import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings
from PySide6.QtWidgets import QApplication, QMessageBox

from tests.gui.driving import write_texture
from texview.gui import dialogs, theme
from texview.session.workers import wait_for_workers

PATIENCE_MS = 120_000


def pytest_itemcollected(item):
    # The offscreen platform's own remarks, made whenever a dialog is sized or raised.
    # And Windows' own, on a lock in a folder that could not be made.
    item.add_marker(pytest.mark.qt_log_ignore("This plugin does not support", "unexpected locking error", extend=True))


@pytest.fixture(autouse=True)
def isolated_settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("settings")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    return folder


@pytest.fixture
def message_boxes(qapp):
    """A function that lists the open message boxes."""
    return lambda: [box for box in QApplication.topLevelWidgets() if isinstance(box, QMessageBox) and box.isVisible()]


@pytest.fixture
def chosen(monkeypatch):
    """Answers for file dialogs, in turn: append a path or a list of paths. With none left, the user cancels."""
    answers = []

    def choose(parent, title, mode, filters, name, then):
        if answers:
            answer = answers.pop(0)
            then([str(path) for path in (answer if isinstance(answer, list) else [answer])], "")

    monkeypatch.setattr(dialogs, "choose_files", choose)
    return answers


@pytest.fixture
def open_window(qtbot, message_boxes):
    """A function that shows a new window. A leaked thread or an unexpected-error dialog fails the test."""
    from texview.gui import MainWindow

    threads, windows = set(threading.enumerate()), []

    def make(*args):
        windows.append(MainWindow(*args))
        windows[-1].show()
        return windows[-1]

    yield make
    faults = [box.detailedText() for box in message_boxes() if box.objectName() == dialogs.UNEXPECTED]
    for box in message_boxes():
        box.reject()
    for window in windows:
        window.stop_work()
        window.hide()
    wait_for_workers(PATIENCE_MS / 1000)
    QCoreApplication.processEvents()
    for window in windows:
        window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    theme.set_large_text(False)
    assert not faults, faults[0]
    qtbot.waitUntil(lambda: set(threading.enumerate()) <= threads, timeout=5000)


@pytest.fixture
def settle(qtbot):
    """A function that waits until a window has no work left."""
    return lambda window: qtbot.waitUntil(lambda: window.at_rest, timeout=PATIENCE_MS)


@pytest.fixture
def window(open_window, settle):
    """The main window, at rest on its first sample."""
    window = open_window()
    settle(window)
    return window


@pytest.fixture
def texture(tmp_path):
    """A small image file, which keeps tests quick."""
    write_texture(tmp_path / "texture.png")
    return tmp_path / "texture.png"


@pytest.fixture
def small(open_window, settle, texture):
    """The main window, at rest on `texture`."""
    window = open_window(texture)
    settle(window)
    return window
