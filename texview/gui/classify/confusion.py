"""A confusion matrix that fits any number of classes, and can be walked with the arrow keys."""

import math
import re
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from texview.gui import theme
from texview.gui.classify.parts import paint_placeholder
from texview.gui.widgets.image_view import ARROWS
from texview.gui.widgets.images import to_qimage
from texview.gui.widgets.table_export import TableExport
from texview.gui.widgets.text import tooltip
from texview.reports.tables import Table, confusion_table, latex

_NAME_SHARE = 0.35
_SHORT_NAME = 20
_GAP = 5
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_CENTRE = Qt.AlignmentFlag.AlignCenter


def _told_apart(names: Sequence[str]) -> Sequence[str]:
    """Long names without the words that they all share, so that what is left of them differs."""
    if max(map(len, names), default=0) <= _SHORT_NAME:
        return names
    words = [re.split("[ _]", name) for name in names]
    shared = set.intersection(*map(set, words))
    short = [" ".join(word for word in own if word not in shared) for own in words]
    return short if all(short) and len(set(short)) == len(names) else names


class ConfusionView(QWidget):
    """`cell_chosen` gives the true and the predicted class, on a click or Enter."""

    cell_chosen = Signal(int, int)

    def __init__(self, placeholder: str) -> None:
        super().__init__()
        self._placeholder = placeholder
        self.classes: Sequence[str] = ()
        self._names: Sequence[str] = ()
        self.counts = np.zeros((0, 0), int)
        self._current = (0, 0)
        self.setAccessibleName("Confusion matrix")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(240, 200)
        self.export = TableExport(self, "confusion", self._table, lambda: latex(self._table(), 1, upright=True))

    def _table(self) -> Table:
        return confusion_table(self.classes, self.counts.tolist())

    def show_counts(self, classes: Sequence[str], counts: np.ndarray) -> None:
        self.classes, self.counts, self._current = classes, counts, (0, 0)
        self._names = _told_apart(classes)
        self.update()

    def _name_room(self) -> int:
        most = int(_NAME_SHARE * min(self.width(), self.height()))
        return min(most, max(map(self.fontMetrics().horizontalAdvance, self._names))) + 2 * _GAP

    def _grid(self) -> QRectF:
        margin = self._name_room() + self.fontMetrics().height()
        side = max(20, min(self.width(), self.height()) - margin - _GAP)
        return QRectF(margin + (self.width() - margin - side) // 2, _GAP, side, side)

    def cell_area(self, true: int, predicted: int) -> QRectF:
        grid = self._grid()
        side = grid.width() / len(self.classes)
        return QRectF(grid.x() + predicted * side, grid.y() + true * side, side, side)

    def _cell_at(self, position: QPointF) -> tuple[int, int] | None:
        if not self.classes or not (grid := self._grid()).contains(position):
            return None
        place, last = (position - grid.topLeft()) * (len(self.classes) / grid.width()), len(self.classes) - 1
        return min(int(place.y()), last), min(int(place.x()), last)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.classes:
            paint_placeholder(self, self._placeholder)
            return
        palette, grid = self.palette(), self._grid()
        # The square root lets a few mistakes show beside a full diagonal.
        depth = np.sqrt(self.counts / self.counts.sum(axis=1, keepdims=True).clip(1))
        empty = np.array(theme.rgb(palette.base().color().name()))
        right, wrong = (np.array(theme.rgb(theme.SERIES[index])) for index in (0, 4))
        full = np.where(np.eye(len(depth), dtype=bool)[..., None], 0.85 * right, wrong)
        with QPainter(self) as painter:
            painter.drawImage(grid, to_qimage(empty + depth[..., None] * (full - empty)))
            self._paint_names(painter, grid)
            self._paint_counts(painter, grid, depth)
            painter.setPen(palette.mid().color())
            painter.drawRect(grid)
            if self.hasFocus():
                painter.setPen(QPen(palette.text().color(), 2))
                painter.drawRect(self.cell_area(*self._current))

    def _paint_names(self, painter: QPainter, grid: QRectF) -> None:
        metrics, room, side = self.fontMetrics(), self._name_room(), grid.width() / len(self.classes)
        line, every = metrics.height(), math.ceil(0.8 * metrics.height() / side)
        painter.setPen(self.palette().placeholderText().color())
        painter.drawText(QRectF(grid.x(), grid.bottom() + room, grid.width(), line), _CENTRE, "Predicted class")
        painter.rotate(-90)
        painter.drawText(QRectF(-grid.bottom(), grid.x() - room - line, grid.height(), line), _CENTRE, "True class")
        painter.rotate(90)
        painter.setPen(self.palette().text().color())
        for index in range(0, len(self.classes), every):
            name = metrics.elidedText(self._names[index], Qt.TextElideMode.ElideMiddle, room - _GAP)
            offset = (index + 0.5) * side - line / 2
            painter.drawText(QRectF(grid.x() - room, grid.y() + offset, room - _GAP, line), _RIGHT, name)
            painter.rotate(-90)
            painter.drawText(QRectF(-grid.bottom() - room, grid.x() + offset, room - _GAP, line), _RIGHT, name)
            painter.rotate(90)

    def _paint_counts(self, painter: QPainter, grid: QRectF, depth: np.ndarray) -> None:
        font, needed = self.font(), self.fontMetrics().horizontalAdvance(f"{max(10, self.counts.max())}") + 3
        shrink = min(1, grid.width() / len(self.classes) / needed)
        if shrink < 0.6:
            return
        font.setPointSizeF(font.pointSizeF() * shrink)
        painter.setFont(font)
        for true, predicted in np.argwhere(self.counts).tolist():
            painter.setPen(QColor("white") if depth[true, predicted] > 0.65 else self.palette().text().color())
            painter.drawText(self.cell_area(true, predicted), _CENTRE, str(self.counts[true, predicted]))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (cell := self._cell_at(QPointF(event.pos()))):
            text = f"{self.classes[cell[0]]} taken for {self.classes[cell[1]]}: {self.counts[cell]}"
            QToolTip.showText(event.globalPos(), tooltip(text), self, self.cell_area(*cell).toRect())
            return True
        return super().event(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (cell := self._cell_at(event.position())):
            self._current = cell
            self.update()
            self.cell_chosen.emit(*cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self.classes and key in ARROWS:
            true, predicted = np.add(self._current, ARROWS[key]).clip(0, len(self.classes) - 1).tolist()
            self._current = (true, predicted)
            self.update()
        elif self.classes and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.cell_chosen.emit(*self._current)
        else:
            super().keyPressEvent(event)
