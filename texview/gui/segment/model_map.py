"""The map that a model trained on a folder makes of one image, for the Classify tab."""

import os
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QWidget

from texview.core import limits
from texview.core.workers import thread_count
from texview.data.images.resize import for_display
from texview.gui.jobs import JobRunner
from texview.gui.segment.exports import MapExports
from texview.gui.segment.map_view import AreasTable, MapView, overlay_image
from texview.gui.widgets.images import to_qimage
from texview.gui.widgets.layout import button, column, row
from texview.gui.widgets.numbers import NumberBox
from texview.gui.widgets.text import set_tooltip
from texview.models.model import Model
from texview.reports.map_pictures import MapStyle
from texview.segmentation.mapping import MappedImage, map_file


class ModelMap(QWidget):
    """`exports.saved` gives the path of each file written."""

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self._jobs = jobs
        self._subject: tuple[Model, str] | None = None
        self.mapped: MappedImage | None = None
        self.view, self.areas = (
            MapView("Press “Map an image…” to see which class each part of it is."),
            AreasTable("The area of each class appears here."),
        )
        self.view.canvas.paints = False
        self.view.canvas.unsetCursor()
        self.areas.setMaximumHeight(150)
        self.own_window, self.window_side = QCheckBox("Window"), NumberBox(limits.WINDOW, 128, 16)
        for widget in (self.own_window, self.window_side):
            set_tooltip(
                widget, "The side of the areas that are judged, in pixels. Unticked, it follows the training images."
            )
        self.window_side.setEnabled(False)
        self.exports = MapExports(
            jobs, self._maps, lambda: self.view.map_style, lambda: [self.mapped.file] if self.mapped else []
        )
        self.folder = button("Map a folder…", self._map_folder, "Map and measure every image in a folder")
        self.setLayout(
            column((self.view, 1), self.areas, row(self.own_window, self.window_side, None, self.folder, self.exports))
        )
        self.own_window.toggled.connect(self.window_side.setEnabled)
        self.own_window.toggled.connect(self._run)
        self.window_side.valueChanged.connect(self._run)
        self.view.style_changed.connect(self._draw)
        self.clear()

    def clear(self) -> None:
        self._subject = self.mapped = None
        self.view.canvas.set_image(None, "")
        self.areas.show_areas([])
        for widget in (self.exports, self.folder):
            widget.setEnabled(False)

    def show_for(self, model: Model, path: str) -> None:
        self._subject = model, path
        self._run()

    @property
    def _window(self) -> float | None:
        return self.window_side.number if self.own_window.isChecked() else None

    def _run(self) -> None:
        def work(model: Model, path: str, window: float | None, style: MapStyle) -> tuple[MappedImage, QImage, QImage]:
            mapped = map_file(model, path, window, thread_count(None))
            _ = mapped.areas
            return mapped, to_qimage(for_display(mapped.image.pixels)), overlay_image(mapped.class_map, style)

        if self._subject:
            self._jobs.start(partial(work, *self._subject, self._window, self.view.map_style), self._show)

    def _show(self, result: tuple[MappedImage, QImage, QImage]) -> None:
        self.mapped, picture, overlay = result
        self.view.canvas.set_image(picture, os.path.basename(self.mapped.file))
        self.view.canvas.set_overlay(overlay)
        self.areas.show_areas(
            sorted((area for area in self.mapped.areas if area.pixels), key=lambda area: -area.pixels)
        )
        for widget in (self.exports, self.folder):
            widget.setEnabled(True)

    def _draw(self) -> None:
        if self.mapped:
            self._jobs.start(
                partial(overlay_image, self.mapped.class_map, self.view.map_style), self.view.canvas.set_overlay
            )

    def _maps(self) -> Callable[[bool], list[MappedImage]]:
        maps = [self.mapped] if self.mapped else []
        return lambda _: maps

    def _map_folder(self) -> None:
        if self._subject:
            model = self._subject[0]
            self.exports.map_a_folder(lambda: model, None, self._window)
