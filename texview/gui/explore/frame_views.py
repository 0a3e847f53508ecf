"""Image views for the parts of a frame. Each redraws only what has changed."""

import math

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from texview.descriptors.evolutions.frame import Frame
from texview.gui import theme
from texview.gui.widgets.color_key import ColorKey
from texview.gui.widgets.image_view import ImageView
from texview.gui.widgets.images import indexed_qimage, to_qimage
from texview.session.explore.evolve import Shown
from texview.session.explore.picture import Region
from texview.session.explore.shading import Shading


def shading_image(shading: Shading, mask: np.ndarray | None = None) -> QImage:
    if not shading.is_change:
        return to_qimage(shading.levels, mask)
    colors = theme.CHANGES[shading.levels]
    return to_qimage(colors if mask is None else np.dstack([colors, ~mask * np.uint8(255)]))


def shading_key(shading: Shading) -> ColorKey:
    if shading.is_unchanged:
        return ColorKey(theme.CHANGES[128:129], "no change", "")
    # Enough digits to tell the ends apart.
    digits = 2 + math.ceil(
        math.log10(max(abs(shading.low), abs(shading.high), 1e-30) / (shading.high - shading.low or 1) + 1)
    )
    low, high = (f"{end:.{max(digits, 2)}g}".replace("-", "−") for end in (shading.low, shading.high))
    return ColorKey(theme.CHANGES if shading.is_change else theme.GREYS, low, high)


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
        new = self.image is None or self.outdated or source is not self._source or caption != self.caption
        self._source = source
        return new

    def show_region(self, region: Region, caption: str) -> None:
        caption += ", stretched" * region.is_stretched
        if self._is_new(region, caption):
            self.set_image(region.display, caption)

    def show_state(self, shown: Shown, caption: str) -> None:
        self.show_shading(shown.shading, caption, shown.frame.hidden)

    def show_shading(self, shading: Shading, caption: str, mask: np.ndarray | None = None) -> None:
        caption = ", ".join(filter(None, [caption, shading.remark]))
        if self._is_new(shading, caption):
            self.key = shading_key(shading)
            self.set_image(shading_image(shading, mask), caption)

    def show_codes(self, frame: Frame, caption: str) -> None:
        if self._is_new(frame, caption):
            self.key = ColorKey.of_codes(frame.ring.points)
            self.set_image(codes_image(frame), caption)
