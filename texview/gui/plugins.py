"""Loading plug-ins from the window. Only the user's own choice of a file ever runs code."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from texview.core.errors import InputError
from texview.descriptors.registry import load_entry_points, load_plugin
from texview.gui import dialogs
from texview.gui.jobs import JobRunner

_KINDS = {"Python files": ".py"}


class Plugins(QObject):
    """`loaded` gives the titles of the descriptors that a file brought."""

    loaded = Signal(list)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self.loader = window, JobRunner(window)

    def load_installed(self) -> None:
        def show(faults: tuple[InputError, ...]) -> None:
            if faults:
                dialogs.show_message(self._window, "\n\n".join(f"texview goes on, but {fault}" for fault in faults))

        self.loader.start(load_entry_points, show)

    def ask(self, then: Callable[[], object] = lambda: None) -> None:
        def load(path: str) -> None:
            self.loader.start(lambda: [kind.title for kind in load_plugin(path)], done)

        def done(titles: list[str]) -> None:
            self.loaded.emit(titles)
            then()

        dialogs.ask_open_path(self._window, "Load a plug-in that you trust: it is a program", _KINDS, load)
