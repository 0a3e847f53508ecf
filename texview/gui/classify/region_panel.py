"""The region editor, on whichever image is current in the gallery."""

from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from texview.data.folders.dataset import Sample
from texview.data.images.resize import load_to_view
from texview.features.preparation import Rectangle
from texview.gui.classify.region_editor import RegionEditor
from texview.gui.classify.workspace import Workspace
from texview.gui.jobs import JobRunner
from texview.gui.widgets.layout import column


class RegionPanel(QWidget):
    def __init__(self, workspace: Workspace, current_image: Callable[[], Sample | None]) -> None:
        super().__init__()
        self._workspace, self._current_image, self._jobs = workspace, current_image, JobRunner(self)
        self._image: Sample | None = None
        self.editor = RegionEditor()
        self.setLayout(column(self.editor))
        self.editor.region_changed.connect(lambda region: workspace.set_options(region=region))
        self.editor.mask_changed.connect(lambda mask: self._image and workspace.set_mask(self._image.name, mask))
        workspace.follow(lambda state: state.options, self._show_region)
        workspace.follow(lambda state: state.data, self._show_image)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_image()

    def _show_region(self) -> None:
        region = self._workspace.state.options.region
        self.editor.show_region(Rectangle(*region) if region else None)

    def _show_image(self) -> None:
        def show(pixels: np.ndarray) -> None:
            assert image
            self._image = image
            self.editor.show_image(pixels, image.name)
            self.editor.setEnabled(True)
            self._show_image()

        data, image = self._workspace.state.data, self._current_image()
        if not (data and image and self.isVisible()):
            return
        if self._image and self._image.path == image.path:
            self._jobs.cancel()
            self.editor.setEnabled(True)
            self.editor.show_mask(data.mask(image.name))
        else:
            self.editor.setEnabled(False)
            self._jobs.start(lambda: load_to_view(image.path).pixels, show)
