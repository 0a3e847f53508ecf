"""A pyqtgraph plot that follows the palette and the font, with a plain-text title and legend above its data."""

import html
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter, QPalette, QPen
from PySide6.QtWidgets import QApplication, QSizePolicy

# isort: split
import pyqtgraph as pg

from texview.gui import theme
from texview.gui.widgets.color_key import ColorKey

_RESTYLING = QEvent.Type.PaletteChange, QEvent.Type.FontChange, QEvent.Type.ParentChange


class Curve(NamedTuple):
    """One line. Without a name it stays out of the legend."""

    name: str
    x: Any
    y: Any
    color: str = theme.SERIES[0]
    width: float = 2
    dots: bool = False


class Plot(pg.PlotWidget):
    """Use `set_curves` for lines, or add any pyqtgraph item. The mouse reads values, and never moves the axes."""

    def __init__(self, x_label: str = "", y_label: str = "", title: str = "", *, whole_x: bool = False) -> None:
        super().__init__(background=None, enableMenu=False)
        self.title = title
        self.curves: Sequence[Curve] = ()
        self._legend: Sequence[tuple[str, str]] = ()
        self._lines: list[pg.PlotDataItem] = []
        self.key: ColorKey | None = None
        self._look: object = None
        self._pointer: QPointF | None = None
        self._cursor: pg.InfiniteLine | None = None
        self.plotItem.setMouseEnabled(False, False)
        self.plotItem.hideButtons()
        for side in ("bottom", "left"):
            self.plotItem.getAxis(side).enableAutoSIPrefix(False)
            self.plotItem.getAxis(side).setStyle(maxTickLevel=0, tickLength=4)
        self._keep_ticks_apart()
        if whole_x:
            self.count_along("bottom")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 90)
        self.setAccessibleName(title or y_label)
        self.set_labels(x_label, y_label)
        self.plotItem.vb.sigResized.connect(self._fit_y_axis)

    def sizeHint(self) -> QSize:
        return QSize(200, 160)

    def count_along(self, side: str) -> None:
        """Put this axis's ticks on whole numbers only."""
        axis = self.plotItem.getAxis(side)
        spacing = axis.tickSpacing
        axis.tickSpacing = lambda *span: [(max(1, int(step)), offset) for step, offset in spacing(*span)]

    def _keep_ticks_apart(self) -> None:
        """However low the plot, pyqtgraph wants at least three numbers up its side."""
        axis = self.plotItem.getAxis("left")
        spacing = axis.tickSpacing

        def roomy(low: float, high: float, length: float) -> list[tuple[float, float]]:
            line = abs(high - low) * self.fontMetrics().height() / max(length, 1)
            return [(step * max(1, math.ceil(line / step)), offset) for step, offset in spacing(low, high, length)]

        axis.tickSpacing = roomy

    def _shrunken_font(self, scale: float) -> QFont:
        """Never larger than the plot's own, nor too small to read."""
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * min(max(scale, 0.6), 1))
        return font

    def _fit_y_axis(self) -> None:
        """Shrink a label that is longer than its axis, and would run into the title."""
        length = self.fontMetrics().horizontalAdvance(self.labels[1])
        font = self._shrunken_font((self.plotItem.vb.height() + 8) / max(length, 1))
        axis = self.plotItem.getAxis("left")
        if font != axis.label.font():
            axis.label.setFont(font)
            axis.resizeEvent()

    def set_labels(self, x_label: str, y_label: str) -> None:
        self.labels = (x_label, y_label)
        self._restyle()

    def set_title(self, title: str) -> None:
        self.title = title
        self._fit_heading()

    def set_legend(self, entries: Sequence[tuple[str, str]]) -> None:
        """Names with their colours."""
        self._legend = entries
        self._fit_heading()

    @property
    def legend(self) -> Sequence[tuple[str, str]]:
        return self._legend

    def set_key(self, key: ColorKey | None) -> None:
        """A colour bar, after the title."""
        self.key = key
        self._fit_heading()

    def set_curves(self, curves: Sequence[Curve]) -> None:
        self.curves = curves
        while len(self._lines) < len(curves):
            self._lines.append(self.plotItem.plot(antialias=True))
        for line, curve in zip(self._lines, curves, strict=False):
            line.setData(
                np.asarray(curve.x, float),
                np.asarray(curve.y, float),
                pen=pg.mkPen(curve.color, width=curve.width * self.devicePixelRatioF()),
                symbol="o" if curve.dots or len(curve.x) == 1 else None,
                symbolSize=6,
                symbolPen=None,
                symbolBrush=curve.color,
            )
        for line in self._lines[len(curves) :]:
            line.setData([], [])
        self.set_legend([(curve.name, curve.color) for curve in curves if curve.name])

    def thicken_lines(self, scale: float | None) -> None:
        """Their widths count device pixels, and a picture for print has more. None goes back to the screen's."""
        for line, curve in zip(self._lines, self.curves, strict=False):
            line.setPen(pg.mkPen(curve.color, width=curve.width * (scale or self.devicePixelRatioF())))

    def series(self) -> list[tuple[str, Any, Any]]:
        """The plotted numbers: each series' name, x and y."""
        return [curve[:3] for curve in self.curves]

    def set_cursor(self, x: float) -> None:
        """Mark one place on the x axis."""
        if self._cursor is None:
            self._cursor = pg.InfiniteLine(
                pen=pg.mkPen(theme.MARKER, width=2 * self.devicePixelRatioF(), style=Qt.PenStyle.DashLine)
            )
            self.plotItem.addItem(self._cursor, ignoreBounds=True)
        self._cursor.setValue(x)

    def point_at(self, position: QPointF) -> QPointF:
        """The data coordinates under a position in the widget."""
        return self.plotItem.vb.mapSceneToView(self.mapToScene(position.toPoint()))

    def position_of(self, x: float, y: float) -> QPointF:
        return QPointF(self.mapFromScene(self.plotItem.vb.mapViewToScene(QPointF(x, y))))

    @property
    def reading(self) -> str:
        """The values under the mouse."""
        return "" if self._pointer is None else self.reading_at(self.point_at(self._pointer))

    def reading_at(self, point: QPointF) -> str:
        """Each curve's value at the x nearest to a point in data coordinates. Plots of other things override this."""
        curves = [(curve.name, np.asarray(curve.x, float), curve.y) for curve in self.curves if len(curve.x)]
        if not curves:
            return ""
        xs = np.concatenate([x for _, x, _ in curves])
        at = xs[np.abs(xs - point.x()).argmin()]
        values = (f"{name or self.labels[1]}: {y[np.flatnonzero(x == at)[-1]]:.3g}" for name, x, y in curves if at in x)
        return "\n".join([f"{self.labels[0] or 'At'} {at:g}", *values])

    def viewportEvent(self, event: QEvent) -> bool:
        # Here, so that subclasses may take the mouse for themselves.
        if event.type() in (QEvent.Type.MouseMove, QEvent.Type.Leave) and "labels" in vars(self):
            area = self.mapFromScene(self.plotItem.vb.sceneBoundingRect()).boundingRect()
            inside = isinstance(event, QMouseEvent) and area.contains(event.position().toPoint())
            self._pointer = event.position() if inside else None  # type: ignore[attr-defined]
            self.viewport().update()
        return super().viewportEvent(event)

    def surrounding_palette(self) -> QPalette:
        """pyqtgraph paints over a plot's own."""
        return parent.palette() if (parent := self.parentWidget()) else QApplication.palette()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in _RESTYLING and "labels" in vars(self):
            self._restyle()

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if "labels" in vars(self):
            self._fit_heading()

    def _restyle(self) -> None:
        palette, font = self.surrounding_palette(), self.font()
        ground = palette.color(QPalette.ColorGroup.Active, QPalette.ColorRole.Base)
        # Qt reports a change for every new parent, and pyqtgraph lays its labels out again for each call.
        if (look := (self.labels, font, ground)) == self._look:
            return
        self._look = look
        self.setBackground(ground)
        for side, label in zip(("bottom", "left"), self.labels, strict=True):
            axis = self.plotItem.getAxis(side)
            axis.setPen(palette.mid().color())
            axis.setTextPen(palette.placeholderText().color())
            axis.setTickFont(font)
            axis.setTickDensity((16 if side == "left" else 14) / self.fontMetrics().height())
            axis.label.setFont(font)
            axis.setLabel(html.escape(label), color=palette.placeholderText().color().name())
        self._fit_y_axis()
        self._fit_heading()

    def _legend_places(self) -> list[QPointF]:
        """Where each entry, and then the key, begins: after the title, or on a further line."""
        metrics, places = self.fontMetrics(), []
        x, y = 8 + (metrics.horizontalAdvance(self.title) + 16 if self.title else 0), 4
        widths = [metrics.horizontalAdvance(name) + 26 for name, _ in self._legend]
        for width in widths + ([round(self.key.width(metrics, 60)) + 18] if self.key else []):
            if x + width - 10 > self.width() and x > 8:
                x, y = 8, y + metrics.height()
            places.append(QPointF(x, y))
            x += width
        return places

    def _fit_heading(self) -> None:
        places = self._legend_places()
        top = (places[-1].y() if places else 4) + (self.fontMetrics().height() + 6 if self.title or places else 4)
        if self.plotItem.layout.getContentsMargins()[1] != top:
            self.plotItem.layout.setContentsMargins(4, top, 12, 4)
        self.viewport().update()

    def drawForeground(self, painter: QPainter, _: Any) -> None:
        palette, metrics = self.surrounding_palette(), self.fontMetrics()
        painter.setFont(self.font())
        painter.setPen(palette.text().color())
        title = metrics.elidedText(self.title, Qt.TextElideMode.ElideRight, self.width() - 12)
        painter.drawText(QPointF(8, 4 + metrics.ascent()), title)
        for (name, color), place in zip(self._legend, self._legend_places(), strict=False):
            painter.fillRect(QRectF(place.x(), place.y() + metrics.height() / 2 - 2, 12, 4), QColor(color))
            painter.drawText(place + QPointF(16, metrics.ascent()), name)
        if self.key:
            place = self._legend_places()[-1]
            painter.setPen(palette.placeholderText().color())
            self.key.paint(painter, QRectF(place.x(), place.y(), self.width() - place.x() - 8, metrics.height()))
        self._draw_reading(painter, palette)
        painter.setPen(QPen(palette.highlight(), 3) if self.hasFocus() else QPen(palette.mid(), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(0.5, 0.5, self.width() - 1, self.height() - 1))

    def _draw_reading(self, painter: QPainter, palette: QPalette) -> None:
        if self._pointer is None or not (text := self.reading):
            return
        box = QRectF(QPointF(), self.fontMetrics().size(0, text).toSizeF()).adjusted(0, 0, 12, 6)
        x, y = self._pointer.x(), self._pointer.y() - box.height() - 4
        box.moveTo(x + 12 if x + 14 + box.width() < self.width() else max(2, x - 12 - box.width()), max(2, y))
        painter.setPen(palette.mid().color())
        painter.setBrush(palette.base())
        painter.drawRoundedRect(box, 3, 3)
        painter.setPen(palette.text().color())
        painter.drawText(box.adjusted(6, 3, 0, 0), text)
