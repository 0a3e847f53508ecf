"""Drawings of a ring: one pixel's, and a code's typical pattern."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from texview.descriptors.evolutions.frame import Probe
from texview.descriptors.rings import Ring, offsets
from texview.gui import theme
from texview.gui.widgets.images import draw_cropped, to_qimage
from texview.gui.widgets.layout import PANEL, column
from texview.gui.widgets.text import Label
from texview.session.explore.equations import around
from texview.session.explore.patterns import pattern_of

# The ring's radius, as a share of the diagram's side.
_RING_SHARE = 0.29
# More values than this fit only when written outwards.
_UPRIGHT_VALUES = 12


def _draw_bits(painter: QPainter, centre: QPointF, radius: float, bits: np.ndarray) -> float:
    """White dots for 1 and black for 0, on a circle. Returns the dots' radius."""
    line = painter.fontMetrics().height()
    dot = min(0.62 * line, 0.95 * math.pi * radius / len(bits), 0.16 * radius + 1)
    font = painter.font()
    font.setPixelSize(max(1, round(1.45 * dot)))
    painter.save()
    painter.setFont(font)
    painter.setPen(QPen(QColor(theme.MARKER), 1.5))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(centre, radius, radius)
    for (down, across), bit in zip(offsets(Ring(len(bits), 1)), bits, strict=True):
        place = centre + QPointF(across, down) * radius
        painter.setPen(QPen(QColor(theme.NEUTRAL), 1))
        painter.setBrush(QColor("white" if bit else "black"))
        painter.drawEllipse(place, dot, dot)
        painter.setPen(QColor("black" if bit else "white"))
        box = QRectF(place.x() - dot, place.y() - dot, 2 * dot, 2 * dot)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(int(bit)))
    painter.restore()
    return dot


class RingDiagram(QWidget):
    """The pixels round the probed one, enlarged, with each ring point's bit and value."""

    def __init__(self) -> None:
        super().__init__()
        self.probe: Probe | None = None
        self._patch, self._radius = QImage(), 1.0
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(140, 140)
        self.setProperty(PANEL, True)
        self.setAccessibleName("The probed pixel's ring")

    def show_probe(self, probe: Probe, grey: np.ndarray, pixel: tuple[int, int], radius: float) -> None:
        reach = math.ceil(radius / (2 * _RING_SHARE))
        self.probe, self._patch, self._radius = probe, to_qimage(around(grey, pixel, reach)), radius
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.probe is None:
            return
        side, centre = min(self.width(), self.height()), QRectF(self.rect()).center()
        radius = side * _RING_SHARE
        cell = radius / self._radius

        def square(length: float) -> QRectF:
            return QRectF(centre.x() - length / 2, centre.y() - length / 2, length, length)

        with QPainter(self) as painter:
            painter.setClipRect(square(side))
            draw_cropped(painter, self._patch, square(cell * self._patch.width()), square(side))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(255, 255, 255, 150), 1))
            painter.drawRect(square(cell))
            dot = _draw_bits(painter, centre, radius, self.probe.bits)
            self._draw_values(painter, self.probe, centre, radius + dot + 2, side / 2)

    def _draw_values(self, painter: QPainter, probe: Probe, centre: QPointF, inner: float, outer: float) -> None:
        # As many decimals as it takes for every darker point to look darker.
        darker = probe.values[~probe.bits].tolist()
        places = next(
            (n for n in range(3, 6) if round(probe.centre, n) not in [round(value, n) for value in darker]), 6
        )
        font = self.font()
        font.setPixelSize(max(1, int(min((outer - inner) / (0.64 * places + 1.2), 5.2 * inner / len(probe.bits)))))
        painter.setFont(font)
        width, height = painter.fontMetrics().horizontalAdvance(f"{0:.{places}f}") + 4, painter.fontMetrics().height()
        box = QRectF(-width / 2, -height / 2, width, height)

        def write(value: float, place: QPointF, angle: float = 0) -> None:
            painter.save()
            painter.translate(place)
            painter.rotate(angle)
            painter.fillRect(box, QColor(0, 0, 0, 170))
            painter.setPen(QColor("white"))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, f"{value:.{places}f}")
            painter.restore()

        write(probe.centre, centre + QPointF(0, 0 if self._radius < 2 else height))
        for (down, across), value in zip(probe.offsets / self._radius, probe.values, strict=True):
            if len(probe.bits) <= _UPRIGHT_VALUES:
                write(value, centre + QPointF(across * (inner + width / 2), down * (inner + height / 2)))
            else:
                angle = (math.degrees(math.atan2(down, across)) + 90) % 180 - 90
                write(value, centre + QPointF(across, down) * (inner + width / 2), angle)


class _PatternDots(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bits, self.color = np.zeros(4, bool), QColor()
        self.setMinimumHeight(50)

    def paintEvent(self, event: QPaintEvent) -> None:
        centre, radius = QRectF(self.rect()).center(), 0.37 * min(self.width(), self.height())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _draw_bits(painter, centre, radius, self.bits)
            painter.setPen(QColor(theme.NEUTRAL))
            painter.setBrush(self.color)
            painter.drawEllipse(centre, radius / 3, radius / 3)


class PatternCard(QWidget):
    """A code's name, and a ring that has it."""

    def __init__(self) -> None:
        super().__init__()
        self.name, self._meaning, self._dots = (
            Label(bold=True, wrap=True),
            Label(wrap=True, muted=True, scale=0.9),
            _PatternDots(),
        )
        self.setLayout(column(self.name, (self._dots, 1), self._meaning, spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().height() * 12, 100)

    def show_code(self, code: int, histogram: np.ndarray) -> None:
        points = len(histogram) - 2
        self.setVisible(code >= 0)
        if code >= 0:
            pattern = pattern_of(code, points)
            self.name.setText(f"Code {code}: {pattern.name}")
            self._meaning.setText(f"{histogram[code]:.1%} of the pixels. {pattern.meaning}")
            self._dots.bits, self._dots.color = pattern.bits, QColor(*theme.code_colors(points)[code].tolist())
            self._dots.update()
