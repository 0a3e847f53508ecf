"""Long work behind a live window."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import SIGNAL, QObject, Signal
from PySide6.QtWidgets import QWidget

from texview.core.errors import InputError
from texview.core.tasks import Cancelled, Progress, Task
from texview.descriptors.dinov2.weights import WeightsError
from texview.descriptors.registry import MissingPlugin
from texview.gui import dialogs
from texview.gui.bridge import on_gui_thread
from texview.session.workers import start_worker


def caused_by(error: BaseException | None, kind: type[Exception]) -> bool:
    """Whether an error is of this kind, or only adds a file's name to one that is."""
    return error is not None and (isinstance(error, kind) or caused_by(error.__cause__, kind))


class JobRunner(QObject):
    """Runs one job at a time, each on a new thread. Methods, callbacks and signals all belong to the GUI thread."""

    busy_changed = Signal(bool)
    progressed = Signal(object)
    # Carries the function that tries the job again.
    plugin_wanted = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._dialog_parent = parent
        self._task: Task | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None

    def start(
        self,
        work: Callable[[], Any],
        on_done: Callable[[Any], object],
        on_failed: Callable[[str], object] | None = None,
    ) -> None:
        """Run `work` in place of the job before. An InputError's message goes to `on_failed`, or to a message box."""

        def progressed(progress: Progress) -> None:
            if self._task is task:
                self.progressed.emit(progress)

        def finished(result: Any, error: Exception | None) -> None:
            if self._task is not task:
                return
            self._replace(None)
            if error is None:
                on_done(result)
            elif isinstance(error, WeightsError):
                from texview.gui.weights_dialog import offer_weights  # The dialog has a runner of its own.

                retry = partial(self.start, work, on_done, on_failed)
                offer_weights(self._dialog_parent, error, retry, lambda: on_failed and on_failed(str(error)))
            elif caused_by(error, MissingPlugin) and self.receivers(SIGNAL("plugin_wanted(PyObject)")):
                offer = partial(self.plugin_wanted.emit, partial(self.start, work, on_done, on_failed))
                dialogs.confirm(self._dialog_parent, str(error), "Load plug-in…", offer)
            elif not isinstance(error, InputError):
                dialogs.show_unexpected(self._dialog_parent, error)
            elif on_failed:
                on_failed(str(error))
            else:
                dialogs.show_message(self._dialog_parent, str(error))

        def run() -> None:
            try:
                on_gui_thread(finished, task.run(work), None)
            except Cancelled:
                pass
            except Exception as error:
                on_gui_thread(finished, None, error)

        task = Task(lambda progress: on_gui_thread(progressed, progress))
        self._replace(task)
        start_worker("job", run)

    def cancel(self) -> None:
        """Free the window at once, and drop the result."""
        self._replace(None)

    def _replace(self, task: Task | None) -> None:
        earlier, self._task = self._task, task
        if earlier:
            earlier.cancel()
        if (earlier is None) != (task is None):
            self.busy_changed.emit(self.busy)
