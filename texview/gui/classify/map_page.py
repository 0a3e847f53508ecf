"""The map of the data set, laid out when it is first looked at."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from texview.evaluation.inspection import data_map
from texview.evaluation.options import MAP_METHODS
from texview.gui.classify.map_view import MapView
from texview.gui.classify.parts import choice
from texview.gui.classify.remembered import remembered
from texview.gui.classify.workspace import Workspace
from texview.gui.jobs import JobRunner
from texview.gui.widgets.export import ask_to_save_view
from texview.gui.widgets.layout import button, column, row
from texview.gui.widgets.text import Label


class MapPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._jobs = workspace, JobRunner(self)
        self._drawn: object = None
        self.method = choice("Projection", MAP_METHODS, self._lay_out, "t-SNE shows clusters better, and takes longer.")
        self.method.setMinimumContentsLength(18)
        self.note, self.view = Label(muted=True, wrap=True), MapView(workspace.thumbnails)
        export = button("Export…", lambda: ask_to_save_view(self.view, "map"))
        self.setLayout(column(row(Label("Projection"), self.method, (self.note, 1), export), (self.view, 1)))
        self.view.image_opened.connect(workspace.explore_requested)
        remembered(workspace, "map.method", self.method)
        workspace.follow(lambda state: state.inspection, self._lay_out)

    def showEvent(self, event: QShowEvent) -> None:
        self._lay_out()

    def _lay_out(self, *_: object) -> None:
        inspection, method = self._workspace.state.inspection, self.method.currentData()
        if not (inspection and self.isVisible()) or self._drawn == (inspection, method):
            return

        def show(layout: tuple) -> None:
            count, total = len(layout[0]), len(study.labels)
            sample = f" It shows {count:,} of the {total:,} images, taken at random." if count < total else ""
            self.note.setText(f"The layout uses no labels, so it does not flatter.{sample} Hover to see an image.")
            self.view.show_places(study, *layout)

        self._drawn, study = (inspection, method), inspection.study
        self.note.setText("Laying out the map…")
        self._jobs.start(lambda: data_map(study, method), show, self.note.setText)
