"""A table of numbers as colours, with one cell picked."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPen

# isort: split
import pyqtgraph as pg

from texview.gui import theme
from texview.gui.widgets.color_key import ColorKey
from texview.gui.widgets.image_view import ARROWS
from texview.gui.widgets.plot import Plot

_STALE_OPACITY = 90
_LEAST_OUTLINE = 6


class HeatMap(Plot):
    """Row 0 is at the top. A click or an arrow key sends `picked`, and the owner then calls `mark`.

    `describe(row, column)` gives the words that the mouse reads in a cell.
    """

    picked = Signal(int, int)

    def __init__(self, x_label: str, y_label: str, title: str = "") -> None:
        self._names: dict[str, Sequence[str]] = {"left": (), "bottom": ()}
        super().__init__(x_label, y_label, title, whole_x=True)
        self.values, self.cell = np.zeros((0, 0)), (0, 0)
        self.describe: Callable[[int, int], str] = lambda row, column: f"{self.values[row, column]:.3g}"
        self._picture = pg.ImageItem(axisOrder="row-major")
        self.plotItem.addItem(self._picture)
        self.plotItem.invertY()
        self.count_along("left")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def set_values(
        self, values: np.ndarray, top: float, top_name: str, *, power: float = 1, stale: np.ndarray | None = None
    ) -> None:
        """Colours run from 0 to `top`, and a `power` under 1 brings out the low ones. NaN is blank, `stale` faint."""

        def colors(shares: np.ndarray) -> np.ndarray:
            return np.asarray(theme.HEAT[np.rint(255 * shares.clip(0, 1) ** power).astype(int)])

        opacity = np.where(np.isnan(values), 0, np.where(False if stale is None else stale, _STALE_OPACITY, 255))
        self._picture.setImage(np.dstack([colors(np.nan_to_num(values) / (top or 1)), opacity]).astype(np.uint8))
        self._picture.setLevels((0, 255))
        if values.shape != self.values.shape:
            area = QRectF(-0.5, -0.5, values.shape[1], values.shape[0])
            self._picture.setRect(area)
            self.plotItem.setRange(area, padding=0)
        self.values = values
        self.set_key(ColorKey(colors(np.linspace(0, 1, 128)), "0", top_name))

    def clear_values(self) -> None:
        self.values = np.zeros((0, 0))
        self._picture.clear()
        self.set_key(None)

    def set_names(self, rows: Sequence[str] = (), columns: Sequence[str] = ()) -> None:
        """For the axes, in place of numbers."""
        for side, names in (("left", rows), ("bottom", columns)):
            if names != self._names[side]:
                self._names[side] = names
                self.plotItem.getAxis(side).setTicks([list(enumerate(names))] if names else None)
                self._fit_y_axis()

    def _fit_y_axis(self) -> None:
        """The names of low rows shrink, and then some are left out, so that none runs into the next."""
        super()._fit_y_axis()
        axis, names, font = self.plotItem.getAxis("left"), self._names["left"], self.font()
        if names:
            pitch = max(self.plotItem.vb.height(), 1) / len(names)
            font = self._shrunken_font(pitch / self.fontMetrics().height())
            axis.setTicks([list(enumerate(names))[:: math.ceil(QFontMetrics(font).ascent() / pitch)]])
        axis.setTickFont(font)

    def mark(self, row: int, column: int) -> None:
        self.cell = row, column
        self.viewport().update()

    def series(self) -> list[tuple[str, Any, Any]]:
        names = self._names["left"] or range(len(self.values))
        return [
            (f"{self.labels[1]} {name}", range(len(row)), row) for name, row in zip(names, self.values, strict=False)
        ]

    def _holds(self, row: int, column: int) -> bool:
        return bool(0 <= row < self.values.shape[0] and 0 <= column < self.values.shape[1])

    def _pick(self, row: int, column: int) -> None:
        if self._holds(row, column):
            # At once, so that a second key moves on from here even before the owner has answered.
            self.mark(row, column)
            self.picked.emit(row, column)

    def reading_at(self, point: QPointF) -> str:
        cell = round(point.y()), round(point.x())
        return self.describe(*cell) if self._holds(*cell) and not np.isnan(self.values[cell]) else ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.point_at(event.position())
        self._pick(round(point.y()), round(point.x()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if move := ARROWS.get(Qt.Key(event.key())):
            self._pick(self.cell[0] + move[0], self.cell[1] + move[1])
        else:
            event.ignore()

    def drawForeground(self, painter: QPainter, area: Any) -> None:
        if self._holds(*self.cell):
            row, column = self.cell
            box = QRectF(self.position_of(column - 0.5, row - 0.5), self.position_of(column + 0.5, row + 0.5))
            grow = max(0, _LEAST_OUTLINE - min(box.width(), box.height())) / 2
            painter.setPen(QPen(QColor(theme.MARKER), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(box.adjusted(-grow, -grow, grow, grow))
        super().drawForeground(painter, area)
