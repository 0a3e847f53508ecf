"""The one way from a worker to the GUI thread."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal, Slot


class _Bridge(QObject):
    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @Slot(object)
    def _call(self, function: Callable[[], None]) -> None:
        function()


# It lives as long as the process, so a worker that outlasts its window never touches a deleted object.
_bridge = _Bridge()


def on_gui_thread(function: Callable[..., None], *args: Any) -> None:
    """Call `function` from the event loop. Any thread may call this."""
    _bridge.posted.emit(partial(function, *args))
