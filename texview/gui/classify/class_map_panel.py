"""A large image painted by class, with each class's share of the area."""

import os

from PySide6.QtGui import QColor, QIcon, QImage, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from texview.core import limits
from texview.gui.classify.parts import OptionalNumber, named
from texview.gui.classify.workspace import Workspace
from texview.gui.widgets.image_view import ImageView
from texview.gui.widgets.images import to_array, to_qimage
from texview.gui.widgets.layout import button, column, row
from texview.gui.widgets.text import Label
from texview.models.class_map import map_classes
from texview.models.model import Model
from texview.reports.pictures import class_colour, paint_classes, write_png
from texview.reports.summary import percent


class ClassMapPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._subject: tuple[Model, str] | None = None
        self.window_side = OptionalNumber(
            limits.WINDOW,
            128,
            self._run,
            "The side of each window, in pixels. Unticked, it follows the training images.",
            16,
        )
        self.view = ImageView(placeholder="Press “Map an image…” to paint a large image by the class of each part.")
        self.shares = named("Area of each class", QListWidget())
        self.shares.setMaximumHeight(130)
        self.export = button("Export…", self._export)
        self.setLayout(column(row(Label("Window"), self.window_side, None, self.export), (self.view, 1), self.shares))
        self.clear()

    def clear(self) -> None:
        self._subject = None
        self.view.set_image(None, "")
        self.shares.clear()
        self.export.setEnabled(False)

    def show_for(self, model: Model, path: str) -> None:
        self._subject = model, path
        self._run()

    def _run(self) -> None:
        def work() -> tuple[QImage, dict[int, float], int]:
            class_map = map_classes(model, path, None if side is None else int(side))
            return to_qimage(paint_classes(class_map)), class_map.shares, class_map.window

        def show(result: tuple[QImage, dict[int, float], int]) -> None:
            picture, shares, window = result
            self.view.set_image(picture, f"{os.path.basename(path)}, in windows of {window} pixels")
            self.export.setEnabled(True)
            self.shares.clear()
            for number, share in shares.items():
                swatch = QPixmap(16, 16)
                swatch.fill(QColor(*class_colour(number)))
                QListWidgetItem(QIcon(swatch), f"{percent(share)} of the area: {model.classes[number]}", self.shares)

        if self._subject:
            (model, path), side = self._subject, self.window_side.number
            self._workspace.jobs.start(work, show)

    def _export(self) -> None:
        if picture := self.view.image:
            kinds = {"PNG image": ".png"}
            self._workspace.save_as(
                "Export the class map", "classes.png", kinds, lambda path: write_png(path, to_array(picture))
            )
