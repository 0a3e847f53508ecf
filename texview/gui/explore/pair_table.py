"""A joint histogram of two labels, as a heat map whose cells can be picked."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

# isort: split
import pyqtgraph as pg

from texview.gui import theme
from texview.gui.explore.histograms import ROOT_HEAT, percent
from texview.gui.widgets.color_key import ColorKey
from texview.gui.widgets.image_view import ARROWS
from texview.gui.widgets.plot import Plot
from texview.session.explore.fusion import FusionFrame

_MOST_TICKS = 12


class PairTable(Plot):
    """Pairs that cannot occur are left blank."""

    picked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__(title="Pixels with each pair")
        self.frame: FusionFrame | None = None
        self.cell: tuple[int, int] | None = None
        self._picture = pg.ImageItem(axisOrder="col-major")
        self.plotItem.addItem(self._picture)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_frame(self, frame: FusionFrame, cell: tuple[int, int]) -> None:
        self.frame, pairing, most = frame, frame.pairing, frame.shares.max()
        self.cell = cell if self._holds(*cell) else None
        colors = theme.HEAT[np.rint(255 * np.sqrt(frame.shares / most)).astype(int)]
        self._picture.setImage(np.dstack([colors, pairing.possible * np.uint8(255)]), levels=(0, 255))
        area = QRectF(-0.5, -0.5, *frame.shares.shape)
        self._picture.setRect(area)
        self.plotItem.setRange(area, padding=0)
        for side, axis in (("bottom", pairing.first), ("left", pairing.second)):
            ticks = [(at, tick) for at, tick in enumerate(axis.ticks) if tick]
            self.plotItem.getAxis(side).setTicks([ticks[:: -(-len(ticks) // _MOST_TICKS)]])
        self.set_labels(
            *(axis.title + (f" ({axis.points + 1}: non-uniform)" if axis.points else "") for axis in pairing[1:3])
        )
        self.set_key(ColorKey(ROOT_HEAT, "0", f"{most:.0%}"))

    def _holds(self, across: int, up: int) -> bool:
        return bool(self.frame and 0 <= across < len(self.frame.shares) and 0 <= up < self.frame.shares.shape[1])

    def series(self) -> list[tuple[str, Any, Any]]:
        if self.frame is None:
            return []
        rows = zip(self.frame.pairing.second.names, self.frame.shares.T, strict=True)
        return [(f"% of pixels at {name}", range(len(shares)), 100 * shares) for name, shares in rows]

    def reading_at(self, point: QPointF) -> str:
        cell = round(point.x()), round(point.y())
        if not (self.frame and self._holds(*cell)):
            return ""
        pairing = self.frame.pairing
        names = (
            f"{axis.title}: {axis.names[at]}" for axis, at in zip((pairing.first, pairing.second), cell, strict=True)
        )
        share = f"{percent(self.frame.shares[cell])} of the pixels" if pairing.possible[cell] else "It cannot occur"
        return "\n".join([*names, share])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.point_at(event.position())
        cell = round(point.x()), round(point.y())
        self.picked.emit(*(cell if self._holds(*cell) and cell != self.cell else (-1, -1)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if move := ARROWS.get(Qt.Key(event.key())):
            cell = (self.cell[0] + move[1], self.cell[1] - move[0]) if self.cell else (0, 0)
            if self._holds(*cell):
                self.picked.emit(*cell)
        else:
            event.ignore()

    def drawForeground(self, painter: QPainter, area: Any) -> None:
        if self.cell:
            across, up = self.cell
            painter.setPen(QPen(pg.mkColor(theme.MARKER), 2))
            painter.drawRect(QRectF(self.position_of(across - 0.5, up + 0.5), self.position_of(across + 0.5, up - 0.5)))
        super().drawForeground(painter, area)
