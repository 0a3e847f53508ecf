"""The Gabor bank, drawn on the image's Fourier spectrum. A picked filter shows its response."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

# isort: split
import pyqtgraph as pg

from texview.descriptors.gabor import Gabor
from texview.gui import theme
from texview.gui.explore.dial_panel import DialPanel
from texview.gui.explore.frame_views import FrameView
from texview.gui.explore.sliders import SettingSlider, Spec
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.color_key import ColorKey
from texview.gui.widgets.heat_map import HeatMap
from texview.gui.widgets.image_view import ImageView
from texview.gui.widgets.images import indexed_qimage
from texview.gui.widgets.layout import column, hint, row
from texview.gui.widgets.plot import Plot
from texview.session.explore import gabor
from texview.session.explore.dials import dials_of
from texview.session.explore.scene import Scene

_HOW = "Each circle is a filter, out to half of its gain. Click one, or use the arrow keys in the table."
_ZOOM = Spec("Spectrum zoom", "Enlarge the middle of the spectrum, where the coarse waves and their filters lie.")
# An indexed image keeps one of its 256 colours for masked pixels.
_HEAT, _SIGNED = theme.HEAT[:-1], theme.CHANGES[:-1]


def _filter_name(bank: Gabor, octave: int, orientation: int) -> str:
    return f"{bank.frequencies[octave]:g} cycles per pixel, {bank.angles[orientation]:.0f}°"


class SpectrumPlot(Plot):
    picked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__("Cycles per pixel, across", "Cycles per pixel, down", "Fourier spectrum")
        self._shown: gabor.Filtered | None = None
        self._picture = pg.ImageItem(axisOrder="row-major", lut=theme.HEAT, autoDownsample=True)
        self.plotItem.addItem(self._picture)
        self.plotItem.invertY()
        self.plotItem.setAspectLocked()
        self.set_key(ColorKey(theme.HEAT, f"−{gabor.SPECTRUM_DECIBELS}", "0 dB"))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_bank(self, found: gabor.Filtered, zoom: int) -> None:
        reach = 0.55 / zoom
        self.plotItem.setRange(xRange=(-reach, reach), yRange=(-reach, reach), padding=0)
        if not self._shown or found.spectrum is not self._shown.spectrum:
            top, left = (-(side // 2 + 0.5) / side for side in found.spectrum.shape)
            self._picture.setImage(found.spectrum, levels=(-gabor.SPECTRUM_DECIBELS, 0))
            self._picture.setRect(QRectF(left, top, 1, 1))
        self._shown = found
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._shown:
            point = self.point_at(event.position())
            self.picked.emit(*gabor.nearest_filter(self._shown.bank, point.x(), point.y()))

    def reading_at(self, point: QPointF) -> str:
        if not self._shown or max(abs(point.x()), abs(point.y())) > 0.5:
            return ""
        bank, spectrum = self._shown.bank, self._shown.spectrum
        at = tuple(
            (round(f * side) + side // 2) % side for f, side in zip((point.y(), point.x()), spectrum.shape, strict=True)
        )
        nearest = _filter_name(bank, *gabor.nearest_filter(bank, point.x(), point.y()))
        return f"({point.x():.2f}, {point.y():.2f}): {spectrum[at]:.0f} dB\nNearest filter: {nearest}"

    def drawForeground(self, painter: QPainter, area: Any) -> None:
        if self._shown:
            bank, chosen, peaks = self._shown.bank, self._shown.chosen, gabor.peaks(self._shown.bank)
            unit = self.position_of(1, 0).x() - self.position_of(0, 0).x()
            painter.save()
            painter.setClipRect(self.plotItem.vb.sceneBoundingRect(), Qt.ClipOperation.IntersectClip)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for place in [*np.ndindex(peaks.shape[:2]), chosen]:
                painter.setPen(QPen(QColor(theme.MARKER), 2.5) if place == chosen else QPen(QColor(theme.SERIES[1]), 1))
                radius = unit * gabor.HALF_GAIN_REACH * bank.frequencies[place[0]]
                for sign in (1, -1):
                    painter.drawEllipse(self.position_of(*(sign * peaks[place])), radius, radius)
            painter.restore()
        super().drawForeground(painter, area)


class GaborView(View):
    has_timeline = has_state = False

    def __init__(self, store: Store, camera: Camera) -> None:
        super().__init__(store, camera)
        self.shown: gabor.Filtered | None = None
        dials = DialPanel(store, row(spacing=14))
        dials.show_dials(dial for dial in dials_of(Gabor) if dial.parameter is not Gabor.rotation_invariant)
        self.original, self.response = (
            FrameView("Original", camera, keyed=True),
            ImageView("Response", camera, keyed=True),
        )
        self.kernel, self.reading = ImageView("Filter", keyed=True), hint(_HOW)
        self.response.hovered.connect(self._read_pixel)
        self.spectrum, self.table = SpectrumPlot(), HeatMap("Orientation, °", "Cycles per pixel", "Mean response")
        self.table.describe = self._describe
        for picker in (self.spectrum, self.table):
            picker.picked.connect(lambda octave, turn: store.change(filter_octave=octave, filter_orientation=turn))
        right = column((row(self.original, self.response), 4), (row((self.kernel, 1), (self.table, 2)), 3))
        controls = row((dials, 5), (SettingSlider(store, "spectrum_zoom", _ZOOM), 2), spacing=14)
        self.setLayout(column(controls, (row((self.spectrum, 6), (right, 7)), 1), self.reading))

    def stages(self, scene: Scene) -> list[Stage]:
        return [(gabor.filtered, self._show)]

    def caption(self, scene: Scene) -> str:
        bank = scene.setup.dials.descriptor(Gabor)
        chosen = f"; the filter at {_filter_name(self.shown.bank, *self.shown.chosen)}" if self.shown else ""
        return (
            f"Gabor, {bank.octaves} octaves × {bank.orientations} orientations{', normalised' * bank.normalise}{chosen}"
        )

    def take_focus(self) -> None:
        self.table.setFocus()

    def _show(self, scene: Scene, found: gabor.Filtered) -> None:
        self.shown, bank, means = found, found.bank, found.strengths[..., 0]
        self.original.show_region(scene.region, "Original")
        self.spectrum.show_bank(found, scene.setup["spectrum_zoom"])
        # One scale for the whole bank, so that a weak response looks weak.
        top, peak = float((means + 2 * found.strengths[..., 1]).max()), np.abs(found.kernel).max()
        levels = (found.magnitude * (254 / (top or 1))).clip(0, 254)
        self.response.key = ColorKey(_HEAT, "0", f"{top:.2g}")
        mean = means[found.chosen]
        self.response.set_image(indexed_qimage(levels, _HEAT, scene.region.plane.hidden), f"Response, mean {mean:.3g}")
        self.kernel.key = ColorKey(_SIGNED, f"−{peak:.2g}", f"{peak:.2g}")
        side = len(found.kernel)
        self.kernel.set_image(
            indexed_qimage(np.rint(127 + 127 * found.kernel / peak), _SIGNED), f"Real part, {side}×{side}"
        )
        self.table.set_values(means, means.max(), f"{means.max():.2g}")
        self.table.set_names([f"{each:g}" for each in bank.frequencies], [f"{each:.0f}" for each in bank.angles])
        self.table.mark(*found.chosen)

    def _describe(self, octave: int, orientation: int) -> str:
        assert self.shown
        mean, deviation = self.shown.strengths[octave, orientation]
        return f"{_filter_name(self.shown.bank, octave, orientation)}\nMean {mean:.3g}, deviation {deviation:.3g}"

    def _read_pixel(self, row: int, column: int) -> None:
        if self.shown:
            self.reading.setText(f"Row {row}, column {column}: response {self.shown.magnitude[row, column]:.3g}")
