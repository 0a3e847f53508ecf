"""Image views for the parts of a frame. Each redraws only what has changed."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from texview.descriptors.evolutions.frame import Frame
from texview.gui import theme
from texview.gui.widgets.image_view import ImageView
from texview.gui.widgets.images import indexed_qimage, to_qimage
from texview.session.explore.evolve import Shown
from texview.session.explore.picture import Region


def state_image(shown: Shown) -> QImage:
    return to_qimage(shown.grey, shown.frame.hidden)


def codes_image(frame: Frame) -> QImage:
    return indexed_qimage(frame.codes, theme.code_colors(frame.ring.points), frame.hidden)


def highlight_image(frame: Frame, code: int, *, lit: bool) -> QImage | None:
    """An overlay that darkens all other codes. With `lit`, it also paints this one."""
    if code < 0:
        return None
    colors = np.tile(np.array((0, 0, 0, 70 if lit else 190), np.uint8), (frame.ring.bins, 1))
    colors[code] = (*theme.rgb(theme.MARKER), 255) if lit else (0, 0, 0, 0)
    return indexed_qimage(frame.codes, colors, frame.hidden)


def draw_marker(painter: QPainter, transform: QTransform, pixel: tuple[int, int], radius: float) -> None:
    """A circle of `radius` pixels round one pixel, never too small to see."""
    centre = transform.map(QPointF(pixel[1] + 0.5, pixel[0] + 0.5))
    radius = max(6, radius * transform.m11())
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for color, width in (("white", 3.5), (theme.MARKER, 2)):
        painter.setPen(QPen(QColor(color), width))
        painter.drawEllipse(centre, radius, radius)


class FrameView(ImageView):
    _source: object = None

    def _is_new(self, source: object, caption: str) -> bool:
        new = self.image is None or source is not self._source or caption != self.caption
        self._source = source
        return new

    def show_region(self, region: Region, caption: str) -> None:
        if self._is_new(region, caption):
            self.set_image(region.display, caption)

    def show_state(self, shown: Shown, caption: str) -> None:
        if self._is_new(shown, caption):
            self.set_image(state_image(shown), caption)

    def show_codes(self, frame: Frame, caption: str) -> None:
        if self._is_new(frame, caption):
            self.set_image(codes_image(frame), caption)
