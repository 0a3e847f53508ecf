"""A colour bar, for an image or a plot."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from texview.gui import theme
from texview.gui.widgets.images import to_qimage

_GAP, _LONGEST_BAR, _SHORTEST_BAR = 5, 130, 24


class ColorKey(NamedTuple):
    """uint8 RGB `colors` from `low` to `high`. `apart` names a colour that is outside that run."""

    colors: np.ndarray
    low: str
    high: str
    apart: tuple[str, tuple[int, ...]] | None = None

    @classmethod
    def of_codes(cls, points: int) -> "ColorKey":
        return cls(theme.code_colors(points)[:-1], "0", str(points), ("non-uniform", theme.NON_UNIFORM))

    def width(self, metrics: QFontMetrics, bar: float = _LONGEST_BAR) -> float:
        extra = metrics.horizontalAdvance(self.apart[0]) + metrics.height() + 2 * _GAP if self.apart else 0
        return metrics.horizontalAdvance(self.low + self.high) + 2 * _GAP + bar + extra

    def paint(self, painter: QPainter, line: QRectF) -> None:
        """From the left of one line of text, in the painter's pen. The words shrink if they must."""
        painter.save()
        if (needed := self.width(painter.fontMetrics(), _SHORTEST_BAR)) > line.width():
            painter.translate(line.left(), line.center().y())
            painter.scale(line.width() / needed, line.width() / needed)
            line = QRectF(0, -line.height() / 2, needed, line.height())
        metrics = painter.fontMetrics()
        thickness = metrics.height() // 2 + 1
        x, top = line.left(), round(line.center().y() - thickness / 2)
        baseline = line.center().y() + (metrics.ascent() - metrics.descent()) / 2

        def write(text: str) -> None:
            nonlocal x
            painter.drawText(QPointF(x, baseline), text)
            x += metrics.horizontalAdvance(text) + _GAP

        write(self.low)
        bar = QRectF(x, top, min(_LONGEST_BAR, line.width() - self.width(metrics, 0)), thickness)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawImage(bar, to_qimage(self.colors[None]))
        x = bar.right() + _GAP
        write(self.high)
        if self.apart:
            painter.fillRect(QRectF(x + _GAP, top, thickness, thickness), QColor(*self.apart[1]))
            x += thickness + 2 * _GAP
            write(self.apart[0])
        painter.restore()
