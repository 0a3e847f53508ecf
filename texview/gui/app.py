"""Starting and ending the application."""

import gc
import os
import signal
import sys
from typing import NoReturn

from texview.core.errors import InputError
from texview.session.workers import start_worker, wait_for_workers

_INTERRUPTED = 130
_NO_DISPLAY = (
    "there is no display to open the window on. These commands need none: "
    "texview demo, describe, evaluate, train, predict and render (see texview --help)"
)


def uses_display_server() -> bool:
    return sys.platform not in ("win32", "darwin")


def launch(path: str | None) -> NoReturn:
    """Run the app, on an image, folder, project, session or model if one is given. Ends the process."""
    if uses_display_server() and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError(_NO_DISPLAY)
    _run(path)


def _exit_now(status: int) -> NoReturn:
    """Python's own shutdown is slow, waits for thread pools, and pulls libraries from under work still running."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    os._exit(status)


def _compile() -> None:
    """While the user looks at the first frame, so that no later action waits for the compiler."""
    from texview.descriptors.kernels.compiling import compile_kernels

    compile_kernels()


def _run(path: str | None) -> NoReturn:
    # Starting up makes many objects and no garbage, so collecting would only delay the window.
    gc.disable()
    from PySide6.QtCore import Qt, QTimer, QtMsgType, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    from texview.gui.application import Application

    def explain(kind: QtMsgType, _: object, message: str) -> None:
        # Qt aborts after a fatal message, as when DISPLAY names a screen that cannot be reached.
        if kind == QtMsgType.QtFatalMsg:
            print(f"texview: {_NO_DISPLAY}", *(f"Qt says: {line}" for line in said[:2]), sep=". ", file=sys.stderr)
            _exit_now(2)
        said.append(message)

    said: list[str] = []
    qInstallMessageHandler(explain)
    app = QApplication.instance() or Application(["texview"])
    QApplication.setDesktopFileName("texview")
    qInstallMessageHandler(None)

    from texview.gui import dialogs
    from texview.gui.window import MainWindow

    window = MainWindow(path)
    window.frame_shown.connect(lambda: start_worker("compiler", _compile), Qt.ConnectionType.SingleShotConnection)
    if isinstance(app, Application):
        app.file_opened.connect(window.open)
    gc.freeze()
    gc.enable()
    interrupts = 0

    def interrupt(*_: object) -> None:
        # The first one asks about unsaved work, as closing does. The second does not.
        nonlocal interrupts
        interrupts += 1
        QTimer.singleShot(0, lambda: (interrupts > 1 or window.close()) and app.exit())

    sys.excepthook = lambda _, error, __: dialogs.show_unexpected(window, error)
    signal.signal(signal.SIGINT, interrupt)
    # Python sees a signal only when it runs, so give it turns.
    pulse = QTimer(window, interval=100)
    pulse.timeout.connect(lambda: None)
    pulse.start()
    window.show()
    status = app.exec()
    window.stop_work()
    wait_for_workers(0.1)
    _exit_now(_INTERRUPTED if interrupts else status)
