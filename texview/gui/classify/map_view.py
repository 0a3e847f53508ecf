"""The data set on a plane, with a thumbnail for the point under the pointer."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter

# isort: split
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol

from texview.evaluation.study import Study
from texview.gui.classify.thumbnails import Thumbnails
from texview.gui.widgets.image_view import ARROWS
from texview.gui.widgets.plot import Plot
from texview.reports.pictures import class_colour

_REACH = 14
_SIDE = 128
_MOST_IN_LEGEND = 42
_MARK = 10
# Seven colours that stand out on light and dark, and six shapes: no two of 42 classes share both.
_COLOURS = (0, 4, 2, 5, 1, 6, 9)
_SHAPES = ("o", "t1", "+", "s", "x", "d")


def class_mark(number: int) -> tuple[QColor, str]:
    """A class's colour, and its shape as pyqtgraph names it."""
    shape = _SHAPES[number % len(_SHAPES)] if number < len(_SHAPES) * len(_COLOURS) else "star"
    return QColor(*class_colour(_COLOURS[number % len(_COLOURS)])), shape


class MapView(Plot):
    """Arrow keys step through the images, and Enter or a double-click opens one."""

    image_opened = Signal(str)

    def __init__(self, thumbnails: Thumbnails) -> None:
        self.hovered: int | None = None
        super().__init__("First axis", "Second axis")
        self._thumbnails = thumbnails
        self._study: Study | None = None
        self.images, self.places = np.zeros(0, int), np.zeros((0, 2))
        self._dots = pg.ScatterPlotItem(size=_MARK, pen=None)
        self.plotItem.addItem(self._dots)
        self.setAccessibleName("Map of the data set")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        thumbnails.loaded.connect(self.viewport().update)

    def show_places(self, study: Study, images: np.ndarray, places: np.ndarray) -> None:
        self._study, self.images, self.places, self.hovered = study, images, places, None
        classes = study.dataset.classes
        marks = [(pg.mkBrush(colour), shape) for colour, shape in map(class_mark, range(len(classes)))]
        brushes, shapes = zip(*(marks[label] for label in study.labels[images]), strict=True)
        self._dots.setData(pos=places, brush=list(brushes), symbol=list(shapes))
        # The legend's own swatches are left clear, for the marks to be drawn in their place.
        self.set_legend([(label, "transparent") for label in classes] if len(classes) <= _MOST_IN_LEGEND else ())

    def _paint_marks(self, painter: QPainter) -> None:
        for number, place in enumerate(self._legend_places()):
            colour, shape = class_mark(number)
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(place + QPointF(7, self.fontMetrics().height() / 2))
            drawSymbol(painter, shape, _MARK + 1, pg.mkPen(None), pg.mkBrush(colour))
            painter.restore()

    def _hover(self, point: int | None) -> None:
        self.hovered = point
        self.viewport().update()

    def _open(self) -> None:
        if self._study and self.hovered is not None:
            self.image_opened.emit(self._study.dataset.samples[self.images[self.hovered]].path)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if len(self.places):
            at = self.point_at(event.position())
            distances = np.hypot(*((self.places - (at.x(), at.y())) / self.plotItem.vb.viewPixelSize()).T)
            self._hover(int(distances.argmin()) if distances.min() <= _REACH else None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._open()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in ARROWS and len(self.places):
            self._hover(0 if self.hovered is None else (self.hovered + sum(ARROWS[key])) % len(self.places))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open()
        else:
            event.ignore()

    def drawForeground(self, painter: QPainter, area: object) -> None:
        super().drawForeground(painter, area)
        self._paint_marks(painter)
        if self.hovered is None or not self._study:
            return
        sample, palette = self._study.dataset.samples[self.images[self.hovered]], self.palette()
        point: QPointF = self.position_of(*self.places[self.hovered])
        width = max(_SIDE, min(260, self.fontMetrics().horizontalAdvance(sample.name))) + 12
        card = QRect(int(point.x()) + 12, int(point.y()) + 12, width, _SIDE + 2 * self.fontMetrics().height() + 14)
        card.moveRight(card.right() if card.right() < self.width() else int(point.x()) - 12)
        card.moveBottom(min(card.bottom(), self.height() - 4))
        painter.setPen(palette.text().color())
        painter.drawEllipse(point, 7, 7)
        painter.setBrush(palette.window())
        painter.drawRect(card)
        self._thumbnails.paint(
            painter, QRect(card.center().x() - _SIDE // 2, card.y() + 6, _SIDE, _SIDE), sample.path, palette
        )
        lines = (
            self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, width - 8)
            for text in (sample.label, sample.name)
        )
        painter.drawText(card.adjusted(0, _SIDE + 8, 0, 0), Qt.AlignmentFlag.AlignCenter, "\n".join(lines))
