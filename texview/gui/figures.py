"""Figures of a whole evolution: a montage for a paper, and a GIF. They need no window, and any thread may make them."""

import math
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from texview.core.files import PathLike
from texview.core.tasks import reporting
from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.rings import Ring
from texview.gui import theme
from texview.gui.explore.frame_views import codes_image, shading_image
from texview.gui.widgets.export import rasterised, save_animation, save_drawing
from texview.session.explore import evolve
from texview.session.explore.picture import Region

_MONTAGE_SIDE, _GIF_SIDE, _HISTOGRAM_HEIGHT = 200, 300, 130
_GAP, _LINE, _AXIS = 14, 22, 56
_GIF_FRAME_MS = 200
_CENTRED = Qt.AlignmentFlag.AlignCenter


class _Panel(NamedTuple):
    step: int
    state: QImage
    codes: QImage
    histogram: np.ndarray


def save_figure(region: Region, name: str, descriptor: EvolutionDescriptor, ring: Ring, path: PathLike) -> None:
    """A GIF with one frame for each step, or a PNG or SVG montage, by the path's suffix."""
    title = f"{name}: {descriptor.title}, {descriptor.state_settings}, ring {ring}"
    last_step, animated = descriptor.evolution().last_step, Path(path).suffix.lower() == ".gif"
    steps = list(range(last_step + 1)) if animated else evolve.spread_steps(last_step)
    frames = reporting("Drawing steps", evolve.shown_frames(region, descriptor, ring, steps, "true"), len(steps))
    panels = _panels(frames, _GIF_SIDE if animated else 3 * _MONTAGE_SIDE)
    top = math.ceil(10 * max(panel.histogram.max() for panel in panels)) / 10
    if animated:
        _save_gif(panels, title, top, path)
    else:
        height = _fitted(panels[0].state, _MONTAGE_SIDE).height()
        width = _AXIS + max(len(panels), 2) * (_MONTAGE_SIDE + _GAP)
        size = QSize(width, round(2 * height) + _HISTOGRAM_HEIGHT + 3 * _GAP + 4 * _LINE)
        save_drawing(partial(_draw_montage, panels, title, top, width), size, path)


def _panels(frames: Iterable[evolve.Shown], side: int) -> list[_Panel]:
    def reduced(image: QImage) -> QImage:
        if max(image.width(), image.height()) <= side:
            return image
        size = _fitted(image, side).toSize()
        return image.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation)

    return [
        _Panel(
            shown.frame.step,
            reduced(shading_image(shown.shading, shown.frame.hidden)),
            reduced(codes_image(shown.frame)),
            shown.frame.histogram,
        )
        for shown in frames
    ]


def _fitted(image: QImage, side: float) -> QSizeF:
    return QSizeF(image.size()).scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSizeF(1, 1))


def _begin(painter: QPainter, title: str, width: int) -> None:
    font = painter.font()
    font.setPixelSize(14)
    painter.setFont(font)
    painter.setPen(QColor("black"))
    title = painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideLeft, width - _GAP)
    painter.drawText(QRectF(0, _GAP / 2, width, _LINE), _CENTRED, title)


def _draw_image(painter: QPainter, image: QImage, left: float, top: float, side: int) -> None:
    size = _fitted(image, side)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, image.width() > 2 * size.width())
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
    painter.drawText(QRectF(area.left(), area.bottom() + _LINE - 4, area.width(), _LINE), _CENTRED, "Code")
    for share in (0, top / 2, top):
        y = area.bottom() - area.height() * share / top
        painter.drawLine(QPointF(area.left() - 3, y), QPointF(area.left(), y))
        if y_axis:
            place = QRectF(area.left() - 46, y - _LINE / 2, 40, _LINE)
            painter.drawText(place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, f"{100 * share:.0f}")
    if y_axis:
        _draw_upright(painter, "Pixels, %", QPointF(area.left() - _AXIS + 14, area.center().y()))


def _draw_montage(panels: list[_Panel], title: str, top: float, width: int, painter: QPainter) -> None:
    painter.fillRect(painter.window(), QColor("white"))
    _begin(painter, title, width)
    height = _fitted(panels[0].state, _MONTAGE_SIDE).height()
    rows = [2 * _LINE + _GAP + index * (height + _GAP) for index in range(3)]
    for label, y in zip(("State", "LBP codes"), rows, strict=False):
        _draw_upright(painter, label, QPointF(_AXIS - _LINE, y + height / 2))
    for index, panel in enumerate(panels):
        left = _AXIS + index * (_MONTAGE_SIDE + _GAP)
        painter.drawText(QRectF(left, rows[0] - _LINE, _MONTAGE_SIDE, _LINE), _CENTRED, f"Step {panel.step}")
        _draw_image(painter, panel.state, left, rows[0], _MONTAGE_SIDE)
        _draw_image(painter, panel.codes, left, rows[1], _MONTAGE_SIDE)
        area = QRectF(left, rows[2], _MONTAGE_SIDE, _HISTOGRAM_HEIGHT)
        _draw_histogram(painter, panel.histogram, top, area, y_axis=index == 0)


def _save_gif(panels: list[_Panel], title: str, top: float, path: PathLike) -> None:
    pitch, y = _GIF_SIDE + _GAP, 2 * _LINE + _GAP
    height = max(round(_fitted(panels[0].state, _GIF_SIDE).height()), _HISTOGRAM_HEIGHT + 2 * _LINE)
    size = QSize(3 * pitch + _GAP, y + height + _GAP)

    def draw(panel: _Panel, painter: QPainter) -> None:
        _begin(painter, title, size.width())
        # The step's number also keeps equal frames from being merged into one.
        for index, label in enumerate((f"State at step {panel.step}", "LBP codes", "Histogram")):
            painter.drawText(QRectF(_GAP + index * pitch, y - _LINE, _GIF_SIDE, _LINE), _CENTRED, label)
        _draw_image(painter, panel.state, _GAP, y, _GIF_SIDE)
        _draw_image(painter, panel.codes, _GAP + pitch, y, _GIF_SIDE)
        area = QRectF(2 * pitch + _GAP + _AXIS, y + 8, _GIF_SIDE - _AXIS, height - 2 * _LINE - 8)
        _draw_histogram(painter, panel.histogram, top, area, y_axis=True)

    made = reporting("Making the GIF", iter(panels), len(panels))
    save_animation((rasterised(partial(draw, panel), size) for panel in made), _GIF_FRAME_MS, path)
