"""Choosing what to explore: a sample, a file, or a region of a large image."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap, QResizeEvent, QTransform
from PySide6.QtWidgets import QFrame, QListView, QListWidget, QListWidgetItem

from texview.data.images.files import IMAGE_SUFFIXES
from texview.data.images.resize import for_display, rescale
from texview.data.samples import SAMPLES
from texview.gui import theme
from texview.gui.explore.store import Store
from texview.gui.jobs import JobRunner
from texview.gui.widgets.image_view import ImageView
from texview.gui.widgets.images import to_qimage
from texview.gui.widgets.text import set_tooltip
from texview.session.explore.picture import Picture

IMAGE_KINDS = {"Images": IMAGE_SUFFIXES}
_ICON_SIDE = 36
_CELL_SIDE = _ICON_SIDE + 6
_REGION_STEP = 64


def _thumbnails() -> list[np.ndarray]:
    thumbnails = []
    for load in SAMPLES.values():
        image = load()
        side = min(image.shape[:2]) // 2
        top, left = ((length - side) // 2 for length in image.shape[:2])
        thumbnails.append(for_display(rescale(image[top : top + side, left : left + side], 2 * _ICON_SIDE / side)))
    return thumbnails


class SampleList(QListWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.loader = JobRunner(self)
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setIconSize(QSize(_ICON_SIDE, _ICON_SIDE))
        self.setGridSize(QSize(_CELL_SIDE, _CELL_SIDE))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAutoFillBackground(False)
        self.setAccessibleName("Sample images")
        for name in SAMPLES:
            item = QListWidgetItem(self)
            item.setToolTip(name)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, name)
            item.setSizeHint(QSize(_CELL_SIDE - 2, _CELL_SIDE - 2))
        self.itemClicked.connect(self._open)
        self.itemActivated.connect(self._open)

    def load_icons(self) -> None:
        def show(thumbnails: list[np.ndarray]) -> None:
            for index, pixels in enumerate(thumbnails):
                pixmap = QPixmap.fromImage(to_qimage(pixels))
                icon, framed = QIcon(pixmap), pixmap.copy()
                with QPainter(framed) as painter:
                    painter.setPen(QPen(QColor(theme.SERIES[0]), 12))
                    painter.drawRect(framed.rect())
                icon.addPixmap(framed, QIcon.Mode.Selected)
                self.item(index).setIcon(icon)

        self.loader.start(_thumbnails, show)

    def mark(self, name: str) -> None:
        self.setCurrentRow(list(SAMPLES).index(name) if name in SAMPLES else -1)

    def _open(self, item: QListWidgetItem) -> None:
        self._store.open(partial(Picture.sample, item.toolTip()))

    def minimumSizeHint(self) -> QSize:
        return QSize(3 * _CELL_SIDE, _CELL_SIDE)

    sizeHint = minimumSizeHint

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        across = max(1, (self.width() - 2) // _CELL_SIDE)
        self.setFixedHeight(-(-self.count() // across) * _CELL_SIDE + 2)


class Overview(ImageView):
    """A large image, small, with the explored region to drag."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.pans = self.arrows_pan = False
        self.annotate = self._draw_region
        self.setFixedHeight(130)
        self.setAccessibleName("Overview")
        set_tooltip(self, "Drag the box, or use the arrow keys, to explore another part at full resolution.")
        self.clicked.connect(self._centre_on)
        self.dragged.connect(lambda _, __, row, column: self._centre_on(row, column))
        self.arrow_pressed.connect(self._step)
        store.changed.connect(self.update)

    def _centre_on(self, row: int, column: int) -> None:
        if (scene := self._store.scene) and self.image:
            scale = np.divide(scene.picture.shape, (self.image.height(), self.image.width()))
            self._move_to(*(scale * (row + 0.5, column + 0.5) - np.divide(scene.picture.region_shape, 2)))

    def _step(self, down: int, across: int, _: bool) -> None:
        framing = self._store.setup.framing
        self._move_to(framing.top + down * _REGION_STEP, framing.left + across * _REGION_STEP)

    def _move_to(self, row: int, column: int) -> None:
        if scene := self._store.scene:
            row, column = scene.picture.corner(row, column)
            self._store.change(region_row=row, region_column=column)

    def _draw_region(self, painter: QPainter, transform: QTransform) -> None:
        if (scene := self._store.scene) and self.image:
            picture = scene.picture
            top, left = scene.corner
            shrink = QTransform.fromScale(self.image.width() / picture.shape[1], self.image.height() / picture.shape[0])
            painter.setPen(QPen(QColor(theme.MARKER), 2))
            painter.drawRect((shrink * transform).mapRect(QRectF(left, top, *picture.region_shape[::-1])))
