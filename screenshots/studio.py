"""The real window, at a fixed size and with fresh settings, for taking pictures of."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from texview.gui.window import MainWindow

FOLDER = Path(__file__).parent
SIZE = (1366, 728)


@contextmanager
def studio() -> Iterator[tuple[MainWindow, Path]]:
    """The window at rest, and a scratch folder, which also holds its settings and its feature cache."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _ = QApplication.instance() or QApplication(["texview"])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TEXVIEW_CACHE"] = str(Path(scratch, "cache"))
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        window = MainWindow()
        window.resize(*SIZE)
        window.show()
        settle(window)
        yield window, Path(scratch)
        window.stop_work()
        window.hide()


def settle(window: MainWindow) -> None:
    """Wait for all work, and for the few turns of the event loop that layouts take after it."""
    quiet = 0
    while quiet < 5:
        QApplication.processEvents()
        time.sleep(0.005)
        quiet = quiet + 1 if window.at_rest else 0


def picture(window: MainWindow) -> QImage:
    settle(window)
    if focused := window.focusWidget():
        focused.clearFocus()
    return window.grab().toImage()


def shoot(window: MainWindow, name: str) -> None:
    picture(window).save(str(FOLDER / f"{name}.png"))
