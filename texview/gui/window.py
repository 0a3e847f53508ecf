"""The main window: it builds the tabs, joins them to the menus and the status bar, and closes them."""

import os
from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QMargins, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QPaintEvent, QShortcut
from PySide6.QtWidgets import QMainWindow, QTabWidget, QWidget

from texview.core.files import PathLike, resource
from texview.descriptors.base import BaseDescriptor
from texview.gui import dialogs, preferences, theme, weights_dialog
from texview.gui.explore.tab import ExploreTab
from texview.gui.intake import OWN_SUFFIXES, Intake, can_take
from texview.gui.jobs import JobRunner
from texview.gui.learn.presentation import Presentation
from texview.gui.menus import Menus
from texview.gui.plugins import Plugins
from texview.gui.projects.bars import ActionBar, KeptBar
from texview.gui.projects.desk import Desk
from texview.gui.status import StatusBar
from texview.gui.widgets.layout import column, holding
from texview.gui.widgets.tabs import FlatTabBar
from texview.session.explore.picture import Picture
from texview.session.workers import wait_for_workers

if TYPE_CHECKING:
    from texview.gui.classify.tab import ClassifyTab
    from texview.gui.learn.tab import LearnTab
    from texview.gui.segment.tab import SegmentTab

EXPLORE, CLASSIFY, SEGMENT, LEARN = range(4)
_TABS = ("explore", "classify", "segment", "learn")
_FIRST_SAMPLE = "brick"
# The first image loads once the window is painted, or after this long in a window that nobody shows.
_UNSHOWN_MS = 500
_CLOSING_SECONDS = 0.3
_WINDOW_FRAME = QMargins(2, 36, 2, 4)


class MainWindow(QMainWindow):
    """Opens on `path`, or on a sample. `frame_shown` fires when the views hold the frame for the controls' values."""

    frame_shown = Signal()
    plugins_changed = Signal()

    def __init__(self, path: PathLike | None = None) -> None:
        super().__init__()
        theme.apply(preferences.recall("theme", "system"))
        self.setWindowTitle("texview")
        self.setWindowIcon(QIcon(str(resource("icon.svg"))))
        self.setAcceptDrops(True)
        # Fixed, so that no view or text size can push the window past a small screen.
        room = self.screen().availableSize().shrunkBy(_WINDOW_FRAME)
        self.setMinimumSize(room.boundedTo(QSize(900, 520)))
        weights_dialog.ask_before_downloading()
        self.jobs, self.plugins = JobRunner(self), Plugins(self)
        self.desk = Desk(self, self.show_tab)
        self._intake = Intake(self)
        self._let_go: set[str] = set()
        self.tabs = QTabWidget()
        self.tabs.setTabBar(FlatTabBar(prominent=True))
        self.tabs.setDocumentMode(True)
        self.tabs.tabBar().setExpanding(False)
        self.explore = ExploreTab()
        self.tabs.addTab(self.explore, "Explore")
        for name in _TABS[1:]:
            self.tabs.addTab(holding(column()), name.title())
        self.kept_bar = KeptBar(self.desk)
        self._body = column(self.kept_bar, (self.tabs, 1), spacing=0)
        self.setCentralWidget(holding(self._body))
        self.presentation = Presentation(self, self.tabs)
        self.presentation.action.toggled.connect(self.explore.timeline.set_presenting)
        self.menus = Menus(self, self.tabs, self.explore, self.desk, self.plugins, self.presentation)
        self._project_bar = ActionBar(self.menus.undo, self.menus.redo, self.menus.save_project)
        self.tabs.setCornerWidget(self._project_bar)
        self.setMenuBar(self.menus)
        self._status = StatusBar()
        self.setStatusBar(self._status)
        self.job_status = self._status.jobs
        self._watch(self.explore.store.opener, self.desk.opener, self.plugins.loader)
        self._watch(self.explore.exports.writer, self.desk.writer, self.jobs)
        self._restore_layout(room)

        self.tabs.currentChanged.connect(self._build_tab)
        self.menus.path_chosen.connect(self.open)
        self.menus.open_file.triggered.connect(self._intake.ask_to_open)
        self.menus.paste.triggered.connect(self._intake.paste)
        self.plugins.loaded.connect(self._note_plugins)
        self.desk.saved.connect(self._note_saved)
        self.desk.changed.connect(self._follow_project)
        self.plugins_changed.connect(self.explore.follow_plugins)
        self.plugins.loader.busy_changed.connect(lambda busy: None if busy else self.explore.sidebar.follow_plugins())
        self._follow_project()
        self.explore.lagging.connect(self._status.computing.setVisible)
        self.explore.frame_shown.connect(self.frame_shown)
        self.explore.sidebar.open_requested.connect(self._intake.ask_to_open)
        self.explore.exports.saved.connect(self._note_saved)
        self.explore.store.open_failed.connect(self._ensure_picture)
        self.job_status[self.explore.store.opener].cancel_button.clicked.connect(self._ensure_picture)
        QShortcut("Esc", self, self._cancel_one)
        self.explore.sidebar.open_button.setFocus()
        self._first_path = path
        self._start = QTimer(self, singleShot=True)
        self._start.timeout.connect(self._begin)
        self._start.start(_UNSHOWN_MS)

    def open(self, path: PathLike) -> None:
        """Open an image, session, lesson, project or model, or a folder to classify. Faults are shown, never raised."""
        self._first_path = None
        self._intake.open(path)

    def show_tab(self, name: str) -> None:
        self.tabs.setCurrentIndex(_TABS.index(name))

    @property
    def tab_in_view(self) -> str:
        return _TABS[self.tabs.currentIndex()]

    def files_read(self) -> Iterator[PathLike]:
        """The files that no export may replace."""
        yield from self._intake.images_opened
        if "classify" in vars(self):
            yield from self.classify.workspace.state.files_read()
        if "segment" in vars(self):
            yield from self.segment.marking.paths

    def data_folders(self) -> Iterator[PathLike]:
        """The folders that no export is suggested in."""
        yield from filter(os.path.isdir, preferences.recent())
        if "classify" in vars(self):
            yield from self.classify.workspace.state.data_folders()
        if "segment" in vars(self):
            yield from filter(None, map(os.path.dirname, self.segment.marking.paths))

    @property
    def at_rest(self) -> bool:
        """Whether nothing is loading, computing or being written."""
        busy = any(runner.busy for runner in (*self.job_status, self.explore.sidebar.samples.loader))
        busy = busy or ("classify" in vars(self) and not self.classify.at_rest)
        return self.explore.settled and not busy and not self._start.isActive()

    def stop_work(self) -> None:
        self._start.stop()
        for runner in self.job_status:
            runner.cancel()
        self.explore.stop()
        if "classify" in vars(self):
            self.classify.stop_work()
        for project in self.desk.projects.values():
            project.keeper.wait()

    @cached_property
    def classify(self) -> "ClassifyTab":
        from texview.gui.classify.tab import ClassifyTab

        def share_folder() -> None:
            state = tab.workspace.state
            self.explore.store.set_folder((state.data, state.options) if state.data else None)

        tab = ClassifyTab(self.jobs, self._explorer_descriptor)
        tab.workspace.after_asking = self.desk.add("classify", tab.history, self.jobs).after_asking
        tab.workspace.explore_requested.connect(self.open)
        tab.workspace.saved.connect(self._note_saved)
        tab.workspace.noticed.connect(self._status.tell)
        self.plugins_changed.connect(tab.take_plugins)
        tab.workspace.follow(lambda state: (state.data, state.options), share_folder)
        self._fill_tab(CLASSIFY, tab)
        return tab

    @cached_property
    def segment(self) -> "SegmentTab":
        from texview.gui.segment.tab import SegmentTab

        # A runner of its own, so that writing a map never stops a training.
        tab = SegmentTab(jobs := JobRunner(self))
        self._watch(*tab.runners, jobs)
        self.desk.add("segment", tab.history, jobs)
        tab.saved.connect(self._note_saved)
        self._fill_tab(SEGMENT, tab)
        return tab

    @cached_property
    def learn(self) -> "LearnTab":
        from texview.gui.learn.tab import LearnTab

        tab = LearnTab(self.explore, self._body)
        tab.explore_requested.connect(lambda: self.tabs.setCurrentIndex(EXPLORE))
        tab.demo_requested.connect(self._show_demo)
        self._fill_tab(LEARN, tab)
        return tab

    def _show_demo(self) -> None:
        self.tabs.setCurrentIndex(CLASSIFY)
        self.classify.open_demo()

    def _fill_tab(self, index: int, content: QWidget) -> None:
        self.tabs.widget(index).layout().addWidget(content)  # type: ignore[union-attr]

    def _build_tab(self, index: int) -> None:
        getattr(self, _TABS[index])
        self._follow_project()

    def _explorer_descriptor(self) -> BaseDescriptor:
        setup = self.explore.store.setup
        return setup.descriptor.changed(rings=(setup.ring,))

    def _follow_project(self) -> None:
        project = self.desk.projects.get(self.tab_in_view)
        self.menus.follow_project(project)
        self._project_bar.setVisible(project is not None)
        title = project and project.title and project.title + " (not saved)" * project.unsaved
        self.setWindowTitle(f"{title} – texview" if title else "texview")
        if project and project.keeper.fault:
            self._status.tell(f"Your work is not being kept, so save it: {project.keeper.fault}")

    def _note_plugins(self, titles: list[str]) -> None:
        self._status.tell(f"Loaded {', '.join(titles)}")
        self.plugins_changed.emit()

    def _watch(self, *runners: JobRunner) -> None:
        for runner in runners:
            self._status.watch(runner)
            runner.plugin_wanted.connect(self.plugins.ask)

    def _note_saved(self, path: str) -> None:
        self._status.tell(f"Saved {path}")
        if path.lower().endswith(OWN_SUFFIXES):
            preferences.add_recent(path)

    def _cancel_one(self) -> None:
        busy = next((runner for runner in self.job_status if runner.busy), None)
        (busy.cancel if busy else self.presentation.back_out)()
        self._ensure_picture()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._start.isActive():
            self._start.start(0)

    def _begin(self) -> None:
        if self._first_path is not None:
            self.open(self._first_path)
        self._ensure_picture()
        self.explore.sidebar.samples.load_icons()
        self.plugins.load_installed()
        self.desk.find_kept()

    def _ensure_picture(self) -> None:
        store = self.explore.store
        if store.scene is None and not store.opener.busy:
            store.open(partial(Picture.sample, _FIRST_SAMPLE))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if can_take(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if self._intake.take(event.mimeData()):
            # Never a move: the source would then delete its file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def _restore_layout(self, room: QSize) -> None:
        def saved(key: str) -> QByteArray:
            return QByteArray.fromBase64(preferences.recall(key, "").encode(errors="replace"))

        if not self.restoreGeometry(saved("geometry")):
            self.resize(room.boundedTo(QSize(1366, 800)))
        self.explore.splitter.restoreState(saved("splitter"))

    def _may_close(self, let_go: set[str]) -> bool:
        """Each question that the user answers with a yes closes the window again, without that question."""

        def close_without(part: str) -> None:
            self._let_go = let_go | {part}
            self.close()

        if "file" not in let_go and (self.explore.exports.writer.busy or self.desk.writer.busy):
            question = "A file is still being written. Close without it?"
            dialogs.confirm(self, question, "Close", partial(close_without, "file"))
            return False
        if "learn" in vars(self) and not self.learn.may_close():
            return False
        projects = self.desk.projects.items()
        return all(tab in let_go or project.may_close(partial(close_without, tab)) for tab, project in projects)

    def closeEvent(self, event: QCloseEvent) -> None:
        let_go, self._let_go = self._let_go, set()
        if not self._may_close(let_go):
            event.ignore()
            return
        for key, state in (("geometry", self.saveGeometry()), ("splitter", self.explore.splitter.saveState())):
            preferences.remember(key, bytes(state.toBase64().data()).decode())
        self.stop_work()
        for project in self.desk.projects.values():
            project.keeper.release()
        wait_for_workers(_CLOSING_SECONDS)
