"""The window's projects: opening one in its tab, and bringing back what an earlier run kept."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from texview.core.errors import InputError
from texview.gui import dialogs, preferences
from texview.gui.jobs import JobRunner, caused_by
from texview.gui.projects.keeper import left_behind
from texview.gui.projects.project import Project
from texview.session.history import History
from texview.session.projects.file import Opened, load_project
from texview.session.projects.kept import Kept
from texview.session.projects.paths import Moved


class Desk(QObject):
    """`show_tab(name)` brings a tab forward, building it if need be. Building it calls `add`."""

    changed = Signal()
    kept_changed = Signal()
    saved = Signal(str)

    def __init__(self, window: QWidget, show_tab: Callable[[str], object]) -> None:
        super().__init__(window)
        self._window, self._show_tab = window, show_tab
        self.projects: dict[str, Project] = {}
        self.kept: list[Kept] = []
        self.opener, self.writer = JobRunner(window), JobRunner(window)

    def add(self, tab: str, history: History, jobs: JobRunner) -> Project:
        self.projects[tab] = project = Project(tab, history, jobs, self.writer, self._window)
        project.changed.connect(self.changed)
        project.saved.connect(self.saved)
        return project

    def open(self, path: str) -> None:
        def take(project: Project, state: object) -> None:
            project.take(state, path)
            preferences.add_recent(path)

        self._load(partial(load_project, path), take)

    def find_kept(self) -> None:
        self.kept = left_behind()
        self.kept_changed.emit()

    def bring_back(self, kept: Kept) -> None:
        def take(project: Project, state: object) -> None:
            project.take(state, kept.project, kept.unsaved)
            project.keeper.wait()
            if not project.keeper.fault:
                self.discard(kept)

        self._load(kept.load, take)

    def discard(self, kept: Kept) -> None:
        kept.discard()
        self.kept = [other for other in self.kept if other != kept]
        self.kept_changed.emit()

    def _load(
        self, load: Callable[[Path | None], Opened], take: Callable[[Project, object], None], hint: str = ""
    ) -> None:
        def work() -> Opened | InputError:
            try:
                return load(Path(hint) if hint else None)
            except InputError as error:
                if caused_by(error, Moved):
                    return error
                raise

        def done(opened: Opened | InputError) -> None:
            if isinstance(opened, InputError):
                again = partial(self._load, load, take)
                find = partial(dialogs.ask_folder, self._window, "Where are the images now?", again)
                dialogs.confirm(self._window, str(opened), "Find the folder…", find)
                return
            self._show_tab(opened.tab)
            project = self.projects[opened.tab]
            project.after_asking(partial(take, project, opened.state))

        self.opener.start(work, done)
