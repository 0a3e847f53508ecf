"""Thumbnails, decoded on a worker as they come into view."""

import threading
from collections import OrderedDict

import numpy as np
from PySide6.QtCore import QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPalette
from shiboken6 import isValid

from texview.core.errors import InputError
from texview.core.tasks import checkpoint
from texview.core.workers import memory
from texview.data.images.files import image_size
from texview.data.images.resize import thumbnail
from texview.gui.bridge import on_gui_thread
from texview.gui.widgets.images import to_qimage
from texview.session.workers import start_worker

_SIDE = 192
_KEPT = 600
# About two screenfuls. Older requests have scrolled out of view.
_WAITING = 200
_DECODING_BYTES_PER_PIXEL = 24


def decoded(path: str, side: int) -> QImage:
    """For a worker: it waits until there is memory for the file."""
    with memory.reserve(int(np.prod(image_size(path))) * _DECODING_BYTES_PER_PIXEL):
        checkpoint()
        return to_qimage(thumbnail(path, side))


class Thumbnails(QObject):
    """The newest request is served first, and memory stays level however far the user scrolls."""

    loaded = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._images: OrderedDict[str, QImage] = OrderedDict()
        self._waiting: list[str] = []
        self._decoding: set[str] = set()
        self._lock = threading.Lock()
        self._working = False

    @property
    def busy(self) -> bool:
        return self._working or bool(self._decoding)

    def get(self, path: str) -> QImage | None:
        """None until it is ready; a null image if the file cannot be read."""
        if path in self._images:
            self._images.move_to_end(path)
            return self._images[path]
        with self._lock:
            if path not in self._decoding and path not in self._waiting:
                self._waiting = [*self._waiting[1 - _WAITING :], path]
                if not self._working:
                    self._working = True
                    start_worker("thumbnails", self._work)
        return None

    def paint(self, painter: QPainter, place: QRect, path: str, palette: QPalette) -> None:
        image = self.get(path)
        if image is None or image.isNull():
            painter.fillRect(place, palette.mid())
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, "" if image is None else "?")
            return
        target = QRect(place.topLeft(), image.size().scaled(place.size(), Qt.AspectRatioMode.KeepAspectRatio))
        target.setSize(target.size().expandedTo(QSize(1, 1)))
        target.moveCenter(place.center())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(target, image)

    def stop(self) -> None:
        with self._lock:
            self._waiting = []

    def clear(self) -> None:
        self.stop()
        self._images.clear()

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._working = False
                    return
                self._decoding.add(path := self._waiting.pop())
            try:
                image = decoded(path, _SIDE)
            except (InputError, MemoryError):
                image = QImage()
            on_gui_thread(self._store, path, image)

    def _store(self, path: str, image: QImage) -> None:
        self._images[path] = image
        with self._lock:
            self._decoding.discard(path)
        if len(self._images) > _KEPT:
            self._images.popitem(last=False)
        if isValid(self):
            self.loaded.emit()
