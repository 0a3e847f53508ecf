"""One tab's project: where it is saved, whether it has changed since, and the question before work is dropped."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from texview.gui import dialogs
from texview.gui.jobs import JobRunner
from texview.gui.projects.keeper import Keeper
from texview.session.history import History
from texview.session.projects.file import PROJECT_SUFFIX, kind_of, save_project

Then = Callable[[], object]

_TURN_MS = 20


class Project(QObject):
    """`jobs` runs the tab's long work, and `writer` the saving, so that neither can cancel the other."""

    changed = Signal()
    saved = Signal(str)

    def __init__(self, tab: str, history: History, jobs: JobRunner, writer: JobRunner, widget: QWidget) -> None:
        super().__init__(widget)
        self.tab, self.history, self.path, self.keeper = tab, history, "", Keeper(tab)
        self._kind, self._jobs, self._writer, self._widget = kind_of(tab), jobs, writer, widget
        self._saved_work: tuple[object, ...] | None = ()
        self._next: tuple[str, bool] = "", False
        self._restarts = history.restarts
        history.listen(lambda *_: self._follow())

    @property
    def title(self) -> str:
        return os.path.basename(self.path) or self._kind.title(self.history.value)

    @property
    def unsaved(self) -> bool:
        now, saved = self._kind.work(self.history.value), self._saved_work
        return saved is None or len(now) != len(saved) or any(a is not b for a, b in zip(now, saved, strict=True))

    @property
    def _unsaved_in_words(self) -> str:
        if self.path:
            return f"“{self.title}” has changes that are not saved."
        return f"The work on “{self.title}” is not saved in a project."

    def take(self, state: Any, path: str, unsaved: bool = False) -> None:
        """Show other work in the tab."""
        self._jobs.cancel()
        self._next = path, unsaved
        self.history.restart(state)

    def after_asking(self, then: Then, loss: str = "") -> None:
        """Go on with something that drops the work or stops its job, once the user has had the chance to save.

        `loss` says what would go, where that is only a part of the work.
        """
        running = " The job that is running will be stopped." * self._jobs.busy
        if self.unsaved:
            question = f"{loss} {self._unsaved_in_words}{running}".strip()
            answers: dict[str, Then] = {"Save project": partial(self.save, then), "Go on" if loss else "Discard": then}
            dialogs.ask(self._widget, question, answers)
        elif running:
            dialogs.confirm(self._widget, running.strip(), "Stop it and go on", then)
        else:
            then()

    def may_close(self, close: Then) -> bool:
        """Work that is kept for next time needs no question, unless its project file would be left out of date."""
        self.keeper.wait()
        if not (self.unsaved and (self.path or self.keeper.fault)):
            return True
        question, other = self._unsaved_in_words, "Keep them for next time"
        if self.keeper.fault:
            question, other = f"{question} They cannot be kept for next time ({self.keeper.fault}).", "Discard"
        dialogs.ask(self._widget, question, {"Save project": partial(self.save, close), other: close})
        return False

    def save(self, then: Then = lambda: None) -> None:
        self._write(self.path, then) if self.path else self.save_as(then)

    def save_as(self, then: Then = lambda: None) -> None:
        name = self.path or f"{os.path.splitext(self.title)[0] or 'work'}{PROJECT_SUFFIX}"
        kinds = {"texview project": PROJECT_SUFFIX}
        dialogs.ask_save_path(self._widget, "Save the project", name, kinds, partial(self._write, then=then))

    def _write(self, path: str, then: Then) -> None:
        def done(_: None) -> None:
            if self.history.restarts == restarts:
                self.path, self._saved_work = path, self._kind.work(state)
                self._follow()
            self.saved.emit(path)
            then()

        def failed(message: str) -> None:
            dialogs.confirm(self._widget, message, "Save elsewhere…", partial(self.save_as, then))

        def start() -> None:
            # A new job would take the place of a save that is under way.
            if self._writer.busy:
                QTimer.singleShot(_TURN_MS, self, start)
            else:
                self._writer.start(partial(save_project, path, self.tab, state), done, failed)

        state, restarts = self.history.value, self.history.restarts
        start()

    def _follow(self) -> None:
        state = self.history.value
        if self._restarts != self.history.restarts:
            (self.path, unsaved), self._next, self._restarts = self._next, ("", False), self.history.restarts
            self._saved_work = None if unsaved else self._kind.work(state) if self.path else ()
        if self._kind.title(state) or self.unsaved:
            self.keeper.keep(state, self.path, self.unsaved)
        else:
            self.keeper.clear()
        self.changed.emit()
