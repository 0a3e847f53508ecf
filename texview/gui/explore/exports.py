"""The explorer's Export menu, and saving sessions."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from texview.core.files import write_csv
from texview.gui import dialogs, figures
from texview.gui.explore.store import Store
from texview.gui.jobs import JobRunner
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.export import PICTURE_KINDS, ask_to_save_view
from texview.gui.widgets.plot import Plot
from texview.session.explore.files import SESSION_SUFFIX, save_session
from texview.session.explore.numbers import NUMBER_KINDS, save_numbers
from texview.session.explore.scene import Scene


def _save_figure(scene: Scene, path: str) -> None:
    figures.save_figure(scene.region, scene.picture.name, scene.setup.descriptor, scene.setup.ring, path)


def _plotted(view: QWidget) -> list[list[object]]:
    rows: list[list[object]] = [["plot", "series", "x_label", "x", "y_label", "y"]]
    for plot in view.findChildren(Plot):
        if plot.isVisibleTo(view):
            for name, xs, ys in plot.series():
                points = zip(map(float, xs), map(float, ys), strict=True)
                rows += [[plot.title, name, plot.labels[0], x, plot.labels[1], y] for x, y in points]
    return rows


class ExportMenu(QMenu):
    """Files are written one at a time, on a runner of their own, so that nothing else can cancel one."""

    saved = Signal(str)

    def __init__(self, store: Store, camera: Camera, current_view: Callable[[], QWidget], parent: QWidget) -> None:
        super().__init__("&Export", parent)
        self._store, self._camera, self._current_view, self._parent = store, camera, current_view, parent
        self.writer = JobRunner(parent)
        self.view = self.addAction("This &view as PNG or SVG…", "Ctrl+Shift+E", self._export_view)
        self.montage = self.addAction("&Montage of steps…", lambda: self._ask("montage", PICTURE_KINDS, _save_figure))
        self.gif = self.addAction("Evolution as &GIF…", lambda: self._ask("evolution", {"GIF": ".gif"}, _save_figure))
        self.addSeparator()
        self.numbers = self.addAction(
            "&Numbers as CSV or NPZ…", lambda: self._ask("numbers", NUMBER_KINDS, save_numbers)
        )
        self.plots = self.addAction("This view's &plots as CSV…", self._export_plots)

    def save_session(self) -> None:
        look = {"zoom": self._camera.zoom, "look_x": self._camera.centre.x(), "look_y": self._camera.centre.y()}
        kinds = {"texview session": SESSION_SUFFIX}
        self._ask("session", kinds, lambda scene, path: save_session(scene.changed(**look), path))

    def _name(self, what: str) -> str:
        stem = Path(self._store.scene.picture.name).stem if self._store.scene else "texview"
        return re.sub(r"[^\w\- ]", "_", f"{stem}-{what}")

    def _export_view(self) -> None:
        ask_to_save_view(self._current_view(), self._name(self._store.setup.view))

    def _export_plots(self) -> None:
        rows = _plotted(self._current_view())
        self._ask("plots", {"CSV table": ".csv"}, lambda _, path: write_csv(path, rows))

    def _ask(self, what: str, kinds: dict[str, str], write: Callable[[Scene, str], None]) -> None:
        if (scene := self._store.scene) is None:
            return
        if self.writer.busy:
            dialogs.show_message(self._parent, "Another file is still being written. Wait for it, or cancel it.")
            return

        def start(path: str) -> None:
            self.writer.start(lambda: write(scene, path), lambda _: self.saved.emit(path))

        name = self._name(what) + next(iter(kinds.values()))
        dialogs.ask_save_path(self._parent, f"Save the {what}", name, kinds, start)
