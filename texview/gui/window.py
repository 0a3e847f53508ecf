"""The main window: three tabs, and the routing of whatever is opened, dropped or pasted."""

import os
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QMargins, QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QImage, QPaintEvent, QShortcut
from PySide6.QtWidgets import QApplication, QMainWindow, QTabWidget, QWidget

from texview.core.archive import MODEL_SUFFIX
from texview.core.files import PathLike, resource
from texview.data.images.files import IMAGE_SUFFIXES
from texview.descriptors.plane import unit_image
from texview.gui import dialogs, preferences, theme, weights_dialog
from texview.gui.explore.tab import ExploreTab
from texview.gui.jobs import JobRunner
from texview.gui.menus import Menus, add_recent
from texview.gui.status import JobStatus
from texview.gui.widgets.images import to_array
from texview.gui.widgets.layout import column, holding
from texview.gui.widgets.tabs import FlatTabBar
from texview.gui.widgets.text import Label
from texview.session.explore.files import SESSION_SUFFIX, load_session
from texview.session.explore.picture import Picture
from texview.session.workers import wait_for_workers

if TYPE_CHECKING:
    from texview.gui.classify.tab import ClassifyTab
    from texview.gui.learn.bar import LessonBar
    from texview.gui.learn.tab import LearnTab

EXPLORE, CLASSIFY, LEARN = range(3)
_FIRST_SAMPLE = "brick"
# The first image loads once the window is painted, or after this long in a window that nobody shows.
_UNSHOWN_MS = 500
_CLOSING_SECONDS = 0.3
_WINDOW_FRAME = QMargins(2, 36, 2, 4)


def _local_paths(data: QMimeData) -> list[str]:
    return [os.path.normpath(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class MainWindow(QMainWindow):
    """Opens on `path`, or on a sample. `frame_shown` fires when the views hold the frame for the controls' values."""

    frame_shown = Signal()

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
        self.jobs = JobRunner(self)
        self.tabs = QTabWidget()
        self.tabs.setTabBar(FlatTabBar(prominent=True))
        self.tabs.setDocumentMode(True)
        self.tabs.tabBar().setExpanding(False)
        self.explore = ExploreTab()
        self.tabs.addTab(self.explore, "Explore")
        for title in ("Classify", "Learn"):
            self.tabs.addTab(holding(column()), title)
        self._body = column((self.tabs, 1), spacing=0)
        self.setCentralWidget(holding(self._body))
        self.menus = Menus(self)
        self.setMenuBar(self.menus)
        self._runners = (self.explore.store.opener, self.explore.exports.writer, self.jobs)
        self._build_status_bar()
        self._restore_layout(room)

        self.tabs.currentChanged.connect(self._build_tab)
        self.explore.frame_shown.connect(self.frame_shown)
        self.explore.sidebar.open_requested.connect(self.ask_to_open)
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
        """Open an image, a session, a folder to classify or a model. Faults are shown, never raised."""
        path = os.path.abspath(path)
        self._first_path = None
        if os.path.isdir(path) or path.lower().endswith(MODEL_SUFFIX):
            self.tabs.setCurrentIndex(CLASSIFY)
            (self.classify.open_folder if os.path.isdir(path) else self.classify.open_model)(path)
            add_recent(path)
        else:
            self.tabs.setCurrentIndex(EXPLORE)
            load = load_session if path.lower().endswith(SESSION_SUFFIX) else Picture.from_file
            self.explore.store.open(partial(load, path), then=partial(add_recent, path))

    def ask_to_open(self) -> None:
        kinds = {"Images, sessions and models": {*IMAGE_SUFFIXES, SESSION_SUFFIX, MODEL_SUFFIX}}
        dialogs.ask_open_path(self, "Open", kinds, self.open)

    def paste(self) -> None:
        data = QApplication.clipboard().mimeData()
        if not (data and self._take(data)):
            dialogs.show_message(self, "The clipboard holds no image. Copy an image or an image file first.")

    def show_lesson_step(self, lesson: int, step: int) -> None:
        from texview.session.explore.lessons import lessons

        chosen = lessons()[lesson].steps[step]
        self.lesson_bar.show_step(lesson, step)
        self.tabs.setCurrentIndex(CLASSIFY if chosen.demo else EXPLORE)
        if chosen.demo:
            self.classify.open_demo()
        else:
            self.explore.timeline.pause()
            self.explore.store.open(chosen.scene)

    @property
    def at_rest(self) -> bool:
        """Whether nothing is loading, computing or being written."""
        busy = any(runner.busy for runner in (*self._runners, self.explore.sidebar.samples.loader))
        busy = busy or ("classify" in vars(self) and not self.classify.at_rest)
        return self.explore.settled and not busy and not self._start.isActive()

    def stop_work(self) -> None:
        self._start.stop()
        for runner in self._runners:
            runner.cancel()
        self.explore.stop()
        if "classify" in vars(self):
            self.classify.stop_work()

    @cached_property
    def classify(self) -> "ClassifyTab":
        from texview.gui.classify.tab import ClassifyTab

        tab = ClassifyTab(self.jobs, lambda: self.explore.store.setup.descriptor)
        tab.explore_requested.connect(self.open)
        tab.saved.connect(self._note_saved)
        self._fill_tab(CLASSIFY, tab)
        return tab

    @cached_property
    def learn(self) -> "LearnTab":
        from texview.gui.learn.tab import LearnTab

        tab = LearnTab()
        tab.step_chosen.connect(self.show_lesson_step)
        self._fill_tab(LEARN, tab)
        return tab

    @cached_property
    def lesson_bar(self) -> "LessonBar":
        from texview.gui.learn.bar import LessonBar

        bar = LessonBar()
        bar.step_chosen.connect(self.show_lesson_step)
        self._body.addWidget(bar)
        return bar

    def _fill_tab(self, index: int, content: QWidget) -> None:
        self.tabs.widget(index).layout().addWidget(content)  # type: ignore[union-attr]

    def _build_tab(self, index: int) -> None:
        if index != EXPLORE:
            _ = self.classify if index == CLASSIFY else self.learn

    def _build_status_bar(self) -> None:
        computing = Label("Computing…", muted=True)
        self.explore.lagging.connect(computing.setVisible)
        self.job_status = {runner: JobStatus(runner) for runner in self._runners}
        # As tall as it ever gets, so that the views do not jump when a job begins.
        self.statusBar().setMinimumHeight(self.job_status[self.jobs].sizeHint().height() + 6)
        for widget in (computing, *self.job_status.values()):
            self.statusBar().addPermanentWidget(widget)
            widget.hide()

    def _note_saved(self, path: str) -> None:
        self.statusBar().showMessage(f"Saved {path}", 8000)
        if path.lower().endswith(SESSION_SUFFIX):
            add_recent(path)

    def _cancel_one(self) -> None:
        next((runner for runner in self._runners if runner.busy), self.jobs).cancel()
        self._ensure_picture()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._start.isActive():
            self._start.start(0)

    def _begin(self) -> None:
        if self._first_path is not None:
            self.open(self._first_path)
        self._ensure_picture()
        self.explore.sidebar.samples.load_icons()

    def _ensure_picture(self) -> None:
        store = self.explore.store
        if store.scene is None and not store.opener.busy:
            store.open(partial(Picture.sample, _FIRST_SAMPLE))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_paths(event.mimeData()) or event.mimeData().hasImage():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if self._take(event.mimeData()):
            # Never a move: the source would then delete its file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def _take(self, data: QMimeData) -> bool:
        if paths := _local_paths(data):
            if not (self.tabs.currentIndex() == CLASSIFY and self.classify.take_drop(paths)):
                self.open(paths[0])
        elif data.hasImage() and not (image := QImage(data.imageData())).isNull():
            self.tabs.setCurrentIndex(EXPLORE)
            self.explore.store.open(lambda: Picture("pasted image", unit_image(to_array(image))))
        else:
            return False
        return True

    def _restore_layout(self, room: QSize) -> None:
        def saved(key: str) -> QByteArray:
            return QByteArray.fromBase64(preferences.recall(key, "").encode(errors="replace"))

        if not self.restoreGeometry(saved("geometry")):
            self.resize(room.boundedTo(QSize(1366, 800)))
        self.explore.splitter.restoreState(saved("splitter"))

    def _close_unsaved(self) -> None:
        self.explore.exports.writer.cancel()
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if writing := self.explore.exports.writer.busy:
            question = "A file is still being written. Close without it?"
            dialogs.confirm(self, question, "Close", self._close_unsaved)
        if writing or ("classify" in vars(self) and not self.classify.may_close()):
            event.ignore()
            return
        for key, state in (("geometry", self.saveGeometry()), ("splitter", self.explore.splitter.saveState())):
            preferences.remember(key, bytes(state.toBase64().data()).decode())
        self.stop_work()
        wait_for_workers(_CLOSING_SECONDS)
