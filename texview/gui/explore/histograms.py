"""Plots of one histogram, and of every step's."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QMouseEvent, QPainter

# isort: split
import pyqtgraph as pg

from texview.gui import theme
from texview.gui.explore.store import Store
from texview.gui.widgets.color_key import ColorKey
from texview.gui.widgets.plot import Plot
from texview.gui.widgets.text import set_tooltip

SHARE = "Pixels, %"
# The root keeps the rare codes visible beside the non-uniform one.
_ROOT_HEAT = theme.HEAT[np.rint(255 * np.sqrt(np.linspace(0, 1, 128))).astype(int)]


def percent(share: float) -> str:
    return f"{share:.1%}"


def code_name(code: int, points: int) -> str:
    return f"Code {code}" + " (non-uniform)" * (code > points)


class Bars(Plot):
    """Shares as bars, on an axis that moves in whole steps so that it holds still during a drag.

    `names` are what the mouse reads at each place, if not its number.
    """

    def __init__(self, x_label: str = "Code", y_label: str = SHARE, title: str = "") -> None:
        super().__init__(x_label, y_label, title, whole_x=True)
        self.bars = pg.BarGraphItem(x=[], height=[], width=0.8, pen=pg.mkPen(128, 128, 128, 110))
        self.plotItem.addItem(self.bars)
        self.shares = np.zeros(0)
        self.names: Sequence[str] = ()
        self._extent = (0.0, 0.0)

    def set_bars(
        self, shares: np.ndarray, colors: np.ndarray, top: float | None = None, x: np.ndarray | None = None
    ) -> None:
        """`colors` holds RGB or RGBA for each bar. With `x`, two bars share each place."""
        self.shares = shares
        places, width = (np.arange(len(shares)), 0.8) if x is None else (x, 0.4)
        brushes = [QBrush(QColor(*color)) for color in colors.tolist()]
        self.bars.setOpts(x=places, height=100 * shares, width=width, brushes=brushes)
        extent = round(places.max()), 10 * math.ceil(10 * max(top or shares.max(), 0.01))
        if extent != self._extent:
            self._extent = extent
            self.plotItem.setRange(xRange=(-0.7, extent[0] + 0.7), yRange=(0, extent[1] * 1.06), padding=0)

    def series(self) -> list[tuple[str, Any, Any]]:
        names = [name for name, _ in self._legend] or [""]
        parts = np.split(100 * self.shares, len(names))
        return [(name, range(len(part)), part) for name, part in zip(names, parts, strict=True)]

    def name_of(self, place: int) -> str:
        return self.names[place] if place < len(self.names) else f"{self.labels[0]} {place}"

    def reading_at(self, point: QPointF) -> str:
        series, place = self.series(), round(point.x())
        if not 0 <= place < len(series[0][1]):
            return ""
        values = ", ".join(f"{name} {percent(heights[place] / 100)}".strip() for name, _, heights in series)
        return f"{self.name_of(place)}: {values}"


class LbpBars(Bars):
    """One ring's codes, of which the last is named."""

    def name_of(self, place: int) -> str:
        return code_name(place, len(self.series()[0][1]) - 2)

    def drawForeground(self, painter: QPainter, area: Any) -> None:
        metrics, words = self.fontMetrics(), "non-uniform ↑"
        plotted = self.plotItem.vb.sceneBoundingRect()
        end = plotted.right() - plotted.width() * 0.7 / (self._extent[0] + 1.4) + metrics.horizontalAdvance("↑") / 2
        start = end - metrics.horizontalAdvance(words)
        if len(self.shares) and start > plotted.center().x() + metrics.horizontalAdvance(self.labels[0]) / 2 + 6:
            painter.setFont(self.font())
            painter.setPen(self.surrounding_palette().placeholderText().color())
            painter.drawText(QPointF(start, self.height() - metrics.descent() - 4), words)
        super().drawForeground(painter, area)


class CodeBars(LbpBars):
    """An LBP histogram whose bars can be picked."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__(title="Histogram")
        self._code = -1
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        set_tooltip(self, "Click a bar, or use the arrow keys, to light up its pixels. Click it again to clear.")

    def show_histogram(self, histogram: np.ndarray, code: int) -> None:
        if histogram is not self.shares or code != self._code:
            self._code = code
            opacity = np.where((np.arange(len(histogram)) == code) | (code < 0), 255, 60)
            self.set_bars(histogram, np.column_stack([theme.code_colors(len(histogram) - 2), opacity]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        code = round(self.point_at(event.position()).x())
        self.picked.emit(code if 0 <= code < len(self.shares) and code != self._code else -1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if move := {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key())):
            self.picked.emit((self._code + 1 + move) % (len(self.shares) + 1) - 1)
        else:
            event.ignore()


class StepPlot(Plot):
    """A plot over the steps. Clicking or dragging in it moves the timeline."""

    def __init__(self, store: Store, y_label: str, title: str) -> None:
        super().__init__("Step", y_label, title, whole_x=True)
        self._store = store

    def mousePressEvent(self, event: QMouseEvent) -> None:
        step = round(self.point_at(event.position()).x())
        self._store.change(step=min(max(step, 0), self._store.setup.last_step))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.mousePressEvent(event)


class AllSteps(StepPlot):
    """Every step's histogram as one column of a picture."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, "Code", "All histograms")
        self.histograms = np.zeros((0, 0))
        self._picture = pg.ImageItem(axisOrder="row-major")
        self._picture.setLookupTable(theme.HEAT)
        self.plotItem.addItem(self._picture)
        self.count_along("left")

    def show_histograms(self, histograms: np.ndarray) -> None:
        if histograms is not self.histograms:
            self.histograms = histograms
            picture = np.ascontiguousarray(np.sqrt(histograms.T), np.float32)
            self._picture.setImage(picture, levels=(0, picture.max()))
            area = QRectF(-0.5, -0.5, *histograms.shape)
            self._picture.setRect(area)
            self.plotItem.setRange(area, padding=0)
            self.set_key(ColorKey(_ROOT_HEAT, "0", f"{histograms.max():.0%} of pixels"))

    def reading_at(self, point: QPointF) -> str:
        (steps, bins), step, code = self.histograms.shape, round(point.x()), round(point.y())
        if not (0 <= step < steps and 0 <= code < bins):
            return ""
        return f"Step {step}\n{code_name(code, bins - 2)}: {percent(self.histograms[step, code])}"
