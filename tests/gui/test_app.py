"""The application as a process."""

import os
import signal
import subprocess
import sys

import pytest

from texview.core.errors import InputError
from texview.gui.app import launch, uses_display_server

needs_display_server = pytest.mark.skipif(not uses_display_server(), reason="this system always has a display")

# Reports what was loaded when the window showed, then starts work that can never be interrupted.
SCRIPT = """
import sys, threading
from PySide6.QtCore import QSettings, QTimer
from texview.core.tasks import on_threads
from texview.gui import MainWindow, app

QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, sys.argv[1])

def stuck(_):
    print("stuck", flush=True)
    threading.Event().wait()

def show(window):
    super(MainWindow, window).show()
    print([name for name in ("numba", "scipy", "skimage", "sklearn") if name in sys.modules], flush=True)
    window.jobs.start(lambda: list(on_threads(lambda first: first and stuck(first), [1, 0], 2)), print)
    if sys.argv[2] == "close":
        QTimer.singleShot(300, window.close)

MainWindow.show = show
sys.exit(app.launch(None))
"""


@pytest.mark.parametrize(("way", "status"), [("close", 0), ("interrupt", 130)])
def test_it_shows_before_the_engine_loads_and_exits_without_waiting(tmp_path, way, status):
    if way == "interrupt" and sys.platform == "win32":
        pytest.skip("Ctrl-C cannot be sent to one process here")
    command = [sys.executable, "-c", SCRIPT, tmp_path, way]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert [process.stdout.readline() for _ in range(2)] == ["[]\n", "stuck\n"]
            if way == "interrupt":
                process.send_signal(signal.SIGINT)
            assert (process.wait(60), process.stderr.read()) == (status, "")
        finally:
            process.kill()


@needs_display_server
def test_without_a_display_it_names_the_commands_that_need_none(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(InputError, match=r"no display.*evaluate"):
        launch(None)


def test_a_platform_that_cannot_start_is_one_line_and_no_abort():
    command = [sys.executable, "-c", "from texview.gui.app import launch; launch(None)"]
    done = subprocess.run(command, env=os.environ | {"QT_QPA_PLATFORM": "absent"}, capture_output=True, text=True)
    assert done.returncode == 2 and "no display" in done.stderr and done.stderr.count("\n") == 1


OPEN_EVENT = """
import sys
from PySide6.QtCore import QCoreApplication, QSettings, QTimer
from PySide6.QtGui import QFileOpenEvent
from texview.gui import MainWindow, app

QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, sys.argv[1])

def show(window):
    QCoreApplication.sendEvent(QCoreApplication.instance(), QFileOpenEvent(sys.argv[2]))
    print(*window.files_read(), flush=True)
    QTimer.singleShot(0, QCoreApplication.exit)

MainWindow.show = show
app.launch(None)
"""


def test_a_file_that_macos_hands_over_is_opened(tmp_path, texture):
    done = subprocess.run([sys.executable, "-c", OPEN_EVENT, tmp_path, texture], capture_output=True, text=True)
    assert done.stdout.strip() == str(texture), done.stderr
