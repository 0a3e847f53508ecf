"""Figures of a whole evolution: a montage for a paper, and a GIF. They need no window, and any thread may make them."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter

from texview.core.files import PathLike
from texview.core.tasks import reporting
from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.rings import Ring
from texview.gui import theme
from texview.gui.explore.frame_views import codes_image, shading_image, shading_key
from texview.gui.widgets.color_key import ColorKey
from texview.gui.widgets.export import rasterised, save_animation, save_drawing
from texview.gui.widgets.images import resized
from texview.session.explore import evolve
from texview.session.explore.captions import caption_of, step_words
from texview.session.explore.filmstrip import chosen_steps
from texview.session.explore.parts import Framing
from texview.session.explore.picture import Region
from texview.session.explore.scene import Scene

_MONTAGE_SIDE, _GIF_SIDE, _HISTOGRAM_HEIGHT = 200, 300, 130
_GAP, _LINE, _AXIS = 14, 22, 56
_GIF_FRAME_MS = 200
_CENTRED = Qt.AlignmentFlag.AlignCenter
_WRAPPED = Qt.TextFlag.TextWordWrap


class Figure(NamedTuple):
    """What to draw. Of `framing`, the zoom and its centre count."""

    region: Region
    subject: str
    descriptor: EvolutionDescriptor
    ring: Ring
    steps: Sequence[int]
    contrast: str
    framing: Framing

    @classmethod
    def of(cls, scene: Scene, *, every_step: bool = False) -> "Figure":
        setup = scene.setup
        steps = range(setup.last_step + 1) if every_step else chosen_steps(setup)
        return cls(scene.region, scene.subject, setup.descriptor, setup.ring, steps, setup.contrast, setup.framing)

    @property
    def caption(self) -> str:
        zoom = f", zoom ×{self.framing.zoom:.3g}. Histograms count beyond the zoom" * (self.framing.zoom > 1)
        return f"{self.subject}: {caption_of(self.descriptor, self.ring, None, self.contrast)}{zoom}"

    @property
    def crop(self) -> QRect:
        whole = np.array(self.region.pixels.shape[1::-1])
        size = np.ceil(whole / self.framing.zoom).astype(int)
        corner = np.rint(whole * (self.framing.x, self.framing.y) - size / 2).astype(int).clip(0, whole - size)
        return QRect(*corner.tolist(), *size.tolist())


class _Panel(NamedTuple):
    heading: str
    state: QImage
    key: ColorKey
    codes: QImage
    histogram: np.ndarray


def save_figure(figure: Figure, path: PathLike) -> None:
    """A GIF with one frame for each step, or a PNG or SVG montage, by the path's suffix."""
    animated = Path(path).suffix.lower() == ".gif"
    frames = evolve.shown_frames(figure.region, figure.descriptor, figure.ring, figure.steps, figure.contrast)
    side = _GIF_SIDE if animated else 2 * _MONTAGE_SIDE
    panels = [_panel(figure, shown, side) for shown in reporting("Drawing steps", frames, len(figure.steps))]
    top = math.ceil(10 * max(panel.histogram.max() for panel in panels)) / 10
    (_save_gif if animated else _save_montage)(figure, panels, top, path)


def _panel(figure: Figure, shown: evolve.Shown, side: int) -> _Panel:
    def fitted(image: QImage) -> QImage:
        image = image.copy(figure.crop)
        return resized(image, _fitted(image, side).toSize()) if max(image.width(), image.height()) > side else image

    frame = shown.frame
    state, codes = fitted(shading_image(shown.shading, frame.hidden)), fitted(codes_image(frame))
    return _Panel(step_words(figure.descriptor, frame.step), state, shading_key(shown.shading), codes, frame.histogram)


def _fitted(image: QImage, side: float) -> QSizeF:
    return QSizeF(image.size()).scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSizeF(1, 1))


def _font() -> QFont:
    font = QFont()
    font.setPixelSize(14)
    return font


def _caption_height(figure: Figure, width: int) -> int:
    return QFontMetrics(_font()).boundingRect(0, 0, width - 2 * _GAP, 0, _WRAPPED, figure.caption).height() + _GAP


def _begin(painter: QPainter, figure: Figure, size: QSize) -> None:
    """A white ground, with the caption at its foot."""
    painter.fillRect(QRect(QPoint(), size), QColor("white"))
    painter.setFont(_font())
    painter.setPen(QColor("black"))
    height = _caption_height(figure, size.width())
    painter.drawText(QRect(_GAP, size.height() - height, size.width() - 2 * _GAP, height), _WRAPPED, figure.caption)


def _draw_image(painter: QPainter, image: QImage, left: float, top: float, side: int) -> None:
    size = _fitted(image, side)
    painter.drawImage(QRectF(QPointF(left + (side - size.width()) / 2, top), size), image)


def _draw_upright(painter: QPainter, text: str, centre: QPointF) -> None:
    painter.save()
    painter.translate(centre)
    painter.rotate(-90)
    painter.drawText(QRectF(-100, -_LINE / 2, 200, _LINE), _CENTRED, text)
    painter.restore()


def _draw_histogram(painter: QPainter, histogram: np.ndarray, top: float, area: QRectF, y_axis: bool) -> None:
    points, pitch = len(histogram) - 2, area.width() / len(histogram)
    for code, (share, color) in enumerate(zip(histogram, theme.code_colors(points).tolist(), strict=True)):
        height = area.height() * share / top
        bar = QRectF(area.left() + (code + 0.1) * pitch, area.bottom() - height, 0.8 * pitch, height)
        painter.fillRect(bar, QColor(*color))
    painter.drawLine(area.bottomLeft(), area.bottomRight())
    painter.drawLine(area.bottomLeft(), area.topLeft())
    for code in (0, points // 2, points):
        place = QRectF(area.left() + (code + 0.5) * pitch - 20, area.bottom(), 40, _LINE)
        painter.drawText(place, _CENTRED, str(code))
    under = QRectF(area.left(), area.bottom() + _LINE - 4, area.width() - pitch / 2 + 6, _LINE)
    painter.drawText(under, Qt.AlignmentFlag.AlignVCenter, "Code")
    painter.drawText(under, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, "non-uniform ↑")
    for share in (0, top / 2, top):
        y = area.bottom() - area.height() * share / top
        painter.drawLine(QPointF(area.left() - 3, y), QPointF(area.left(), y))
        if y_axis:
            place = QRectF(area.left() - 46, y - _LINE / 2, 40, _LINE)
            painter.drawText(place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, f"{100 * share:.0f}")
    if y_axis:
        _draw_upright(painter, "Pixels, %", QPointF(area.left() - _AXIS + 14, area.center().y()))


def _save_montage(figure: Figure, panels: list[_Panel], top: float, path: PathLike) -> None:
    height, pitch = round(_fitted(panels[0].state, _MONTAGE_SIDE).height()), _MONTAGE_SIDE + _GAP
    rows = [_LINE + _GAP + index * (height + _LINE + _GAP) for index in range(3)]
    width = _AXIS + max(len(panels), 2) * pitch
    size = QSize(width, rows[2] + _HISTOGRAM_HEIGHT + 2 * _LINE + _GAP + _caption_height(figure, width))

    def draw(painter: QPainter) -> None:
        _begin(painter, figure, size)
        for label, y in zip(("Change" if figure.contrast == "change" else "State", "LBP codes"), rows, strict=False):
            _draw_upright(painter, label, QPointF(_AXIS - _LINE, y + height / 2))
        ColorKey.of_codes(figure.ring.points).paint(painter, QRectF(_AXIS, rows[1] + height, width - _AXIS, _LINE))
        for index, panel in enumerate(panels):
            left = _AXIS + index * pitch
            painter.drawText(QRectF(left, rows[0] - _LINE, _MONTAGE_SIDE, _LINE), _CENTRED, panel.heading)
            _draw_image(painter, panel.state, left, rows[0], _MONTAGE_SIDE)
            panel.key.paint(painter, QRectF(left, rows[0] + height, _MONTAGE_SIDE, _LINE))
            _draw_image(painter, panel.codes, left, rows[1], _MONTAGE_SIDE)
            area = QRectF(left, rows[2], _MONTAGE_SIDE, _HISTOGRAM_HEIGHT)
            _draw_histogram(painter, panel.histogram, top, area, y_axis=index == 0)

    save_drawing(draw, size, path)


def _save_gif(figure: Figure, panels: list[_Panel], top: float, path: PathLike) -> None:
    pitch, y, image_height = _GIF_SIDE + _GAP, _LINE + _GAP, round(_fitted(panels[0].state, _GIF_SIDE).height())
    height, width = max(image_height, _HISTOGRAM_HEIGHT + _LINE) + _LINE, 3 * pitch + _GAP
    size = QSize(width, y + height + _GAP + _caption_height(figure, width))

    def draw(panel: _Panel, painter: QPainter) -> None:
        _begin(painter, figure, size)
        # The step's number also keeps equal frames from being merged into one.
        for index, label in enumerate((f"State at {panel.heading.lower()}", "LBP codes", "Histogram")):
            painter.drawText(QRectF(_GAP + index * pitch, y - _LINE, _GIF_SIDE, _LINE), _CENTRED, label)
        images = (panel.state, panel.key), (panel.codes, ColorKey.of_codes(figure.ring.points))
        for index, (image, key) in enumerate(images):
            _draw_image(painter, image, _GAP + index * pitch, y, _GIF_SIDE)
            key.paint(painter, QRectF(_GAP + index * pitch, y + image_height, _GIF_SIDE, _LINE))
        area = QRectF(2 * pitch + _GAP + _AXIS, y + 8, _GIF_SIDE - _AXIS, height - 2 * _LINE - 8)
        _draw_histogram(painter, panel.histogram, top, area, y_axis=True)

    made = reporting("Making the GIF", iter(panels), len(panels))
    frames = (rasterised(partial(draw, panel), size) for panel in made)
    save_animation(frames, _GIF_FRAME_MS, path, exact=theme.code_colors(figure.ring.points))
