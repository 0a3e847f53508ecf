"""Which tab gets whatever is opened, dropped or pasted."""

import os
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from texview.core.archive import MODEL_SUFFIX
from texview.core.files import PathLike
from texview.data.images.files import IMAGE_SUFFIXES
from texview.descriptors.plane import unit_image
from texview.gui import dialogs, preferences
from texview.gui.learn import LESSON_SUFFIX, LESSON_SUFFIXES
from texview.gui.widgets.images import to_array
from texview.segmentation import SEGMENTER_SUFFIX
from texview.session.explore.files import SESSION_SUFFIX, load_session
from texview.session.explore.picture import Picture
from texview.session.projects.file import PROJECT_SUFFIX, is_project

if TYPE_CHECKING:
    from texview.gui.window import MainWindow

# These open alike whichever tab they are dropped on.
_DOCUMENT_SUFFIXES = (PROJECT_SUFFIX, SESSION_SUFFIX, LESSON_SUFFIX)
OWN_SUFFIXES = (*_DOCUMENT_SUFFIXES, MODEL_SUFFIX, SEGMENTER_SUFFIX)


def _local_paths(data: QMimeData) -> list[str]:
    return [os.path.normpath(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def _is_image(path: str) -> bool:
    return os.path.splitext(path)[1].lower() in IMAGE_SUFFIXES


def can_take(data: QMimeData) -> bool:
    return bool(_local_paths(data)) or data.hasImage()


class Intake:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.images_opened: set[str] = set()

    def open(self, path: PathLike) -> None:
        window, path = self._window, os.path.abspath(path)
        remember = partial(preferences.add_recent, path)
        if is_project(path):
            window.desk.open(path)
        elif path.lower().endswith(LESSON_SUFFIXES):
            window.show_tab("learn")
            window.learn.open(path, then=remember)
        elif path.lower().endswith(SEGMENTER_SUFFIX) or (window.tab_in_view == "segment" and _is_image(path)):
            window.show_tab("segment")
            window.segment.open([path])
            remember()
        elif os.path.isdir(path) or path.lower().endswith(MODEL_SUFFIX):
            window.show_tab("classify")
            (window.classify.open_folder if os.path.isdir(path) else window.classify.open_model)(path)
        else:
            window.show_tab("explore")
            load = load_session if path.lower().endswith(SESSION_SUFFIX) else Picture.from_file
            window.explore.store.open(partial(load, path), then=remember)
            if _is_image(path):
                self.images_opened.add(path)

    def ask_to_open(self) -> None:
        kinds = {"Images, projects, sessions, lessons and models": {*IMAGE_SUFFIXES, *OWN_SUFFIXES}}
        dialogs.ask_open_path(self._window, "Open", kinds, self._window.open)

    def paste(self) -> None:
        data = QApplication.clipboard().mimeData()
        if not (data and self.take(data)):
            dialogs.show_message(self._window, "The clipboard holds no image. Copy an image or an image file first.")

    def take(self, data: QMimeData) -> bool:
        """Whether it held files or an image."""
        window, tab = self._window, self._window.tab_in_view
        if paths := _local_paths(data):
            for_the_tab = tab in ("classify", "segment") and not paths[0].lower().endswith(_DOCUMENT_SUFFIXES)
            if not (for_the_tab and getattr(window, tab).take_drop(paths)):
                window.open(paths[0])
        elif data.hasImage() and not (image := QImage(data.imageData())).isNull():
            window.show_tab("explore")
            window.explore.store.open(lambda: Picture("pasted image", unit_image(to_array(image))))
        else:
            return False
        return True
