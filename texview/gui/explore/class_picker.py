"""Choosing the classes to look at. Each has a thumbnail in its colour."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from texview.data.images.resize import for_display
from texview.gui import theme
from texview.gui.explore.store import Store
from texview.gui.widgets.images import to_qimage
from texview.gui.widgets.layout import row, screen_only
from texview.gui.widgets.text import set_tooltip
from texview.session.explore.classes import MOST_CLASSES
from texview.session.explore.classes_sample import ClassSample
from texview.session.explore.classes_scores import middle_of

_SIDE, _BORDER, _PIXELS_SHOWN = 50, 3, 96


class _Thumbnail(QWidget):
    def __init__(self, color: str) -> None:
        super().__init__()
        self.image, self._color = QImage(), QColor(color)
        self.setFixedSize(QSize(_SIDE, _SIDE))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), self._color)
            painter.drawImage(QRectF(self.rect()).adjusted(_BORDER, _BORDER, -_BORDER, -_BORDER), self.image)


class ClassPicker(QWidget):
    """A list for each class on show, and one more that adds a class."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._names: Sequence[str] = ()
        self.lists = [screen_only(QComboBox()) for _ in range(MOST_CLASSES)]
        self._thumbnails = [_Thumbnail(color) for color in theme.SERIES[:MOST_CLASSES]]
        layout = row(spacing=4)
        for place, (choice, thumbnail) in enumerate(zip(self.lists, self._thumbnails, strict=True)):
            choice.setAccessibleName(f"Class {place + 1}")
            choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            choice.setMaximumWidth(160)
            choice.activated.connect(partial(self._choose, place))
            layout.addWidget(thumbnail)
            layout.addWidget(choice, 100)
        layout.addStretch(1)
        self.setLayout(layout)
        self.offer((), ())

    def offer(self, names: Sequence[str], offered: Sequence[str]) -> None:
        self._names = names
        for place, choice in enumerate(self.lists):
            own = names[place] if place < len(names) else None
            choice.clear()
            if own is None or len(names) > 2:
                choice.addItem("Add…" if own is None else "(remove)")
            for name in offered:
                if name == own or name not in names:
                    choice.addItem(name, name)
            choice.setCurrentIndex(0 if own is None else choice.findData(own))
            choice.view().setMinimumWidth(choice.view().sizeHintForColumn(0) + 24)
            choice.setVisible(place <= len(names) and place < len(offered))
            set_tooltip(choice, own or "Add a class")
            self._thumbnails[place].hide()

    def show_sample(self, sample: ClassSample) -> None:
        self.offer(sample.names, sample.offered)
        for name, thumbnail in zip(sample.names, self._thumbnails, strict=False):
            plane = middle_of(sample.planes[sample.members(name).argmax()], _PIXELS_SHOWN)
            thumbnail.image = to_qimage(for_display(plane.values)[..., 0], plane.hidden)
            set_tooltip(thumbnail, name)
            thumbnail.show()

    def _choose(self, place: int, _: int) -> None:
        names = [*self._names[:place], self.lists[place].currentData(), *self._names[place + 1 :]]
        self._store.change(classes=[name for name in names if name is not None])
