"""The explorer's Export menu, and saving sessions."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from texview.core.errors import InputError
from texview.core.files import write_csv
from texview.gui import dialogs
from texview.gui.explore.view import View
from texview.gui.jobs import JobRunner
from texview.gui.widgets.images import PICTURE_KINDS
from texview.gui.widgets.plot import Plot
from texview.gui.widgets.spotlight import recall_panels
from texview.session.explore.files import SESSION_SUFFIX, save_session
from texview.session.explore.scene import Scene

_NUMBER_KINDS = {"Histograms as CSV": ".csv", "States, codes and histograms as NPZ": ".npz"}


class Explorer(Protocol):
    @property
    def view(self) -> View: ...

    def present_scene(self) -> Scene | None: ...

    def capture(self) -> Callable[[], Scene] | None: ...

    def when_settled(self, then: Callable[[Scene], object]) -> None: ...

    def choose_steps(self) -> None: ...


def _save_figure(scene: Scene, path: str) -> None:
    from texview.gui.figures import Figure, save_figure

    save_figure(Figure.of(scene, every_step=path.lower().endswith(".gif")), path)


def _save_numbers(scene: Scene, path: str) -> None:
    from texview.session.explore.numbers import save_numbers

    save_numbers(scene, path)


def _save_view(view: View, scene: Scene, path: str) -> None:
    from texview.gui.widgets.export import save_view

    zoom = f", zoom ×{view.camera.zoom:.3g}" * (view.shows_picture and view.camera.zoom > 1)
    subject = f"{scene.subject}: " * view.shows_picture
    save_view(view, path, f"{subject}{view.caption(scene)}{zoom}")


def _save_plots(view: View, _: Scene, path: str) -> None:
    rows: list[list[object]] = [["plot", "series", "x_label", "x", "y_label", "y"]]
    for plot in view.findChildren(Plot):
        if plot.isVisibleTo(view):
            for name, xs, ys in plot.series():
                points = zip(map(float, xs), map(float, ys), strict=True)
                rows += [[plot.title, name, plot.labels[0], x, plot.labels[1], y] for x, y in points]
    write_csv(path, rows, bom=True)


class ExportMenu(QMenu):
    """Files are written one at a time, on a runner of their own, so that nothing else can cancel one."""

    saved = Signal(str)

    def __init__(self, explorer: Explorer, parent: QWidget) -> None:
        super().__init__("&Export", parent)
        self._explorer, self._parent = explorer, parent
        self.writer = JobRunner(parent)
        from_view, from_scene = self._export_from_view, self._export_from_scene
        self.view = self.addAction(
            "This &view as PNG or SVG…", "Ctrl+Shift+E", lambda: from_view("figure", PICTURE_KINDS, _save_view)
        )
        self.montage = self.addAction("&Montage of steps…", lambda: from_scene("montage", PICTURE_KINDS, _save_figure))
        self.steps = self.addAction("Choose the montage's &steps", explorer.choose_steps)
        self.gif = self.addAction("Evolution as &GIF…", lambda: from_scene("evolution", {"GIF": ".gif"}, _save_figure))
        self.addSeparator()
        self.numbers = self.addAction(
            "&Numbers as CSV or NPZ…", lambda: from_scene("numbers", _NUMBER_KINDS, _save_numbers)
        )
        self.plots = self.addAction(
            "This view's &plots as CSV…", lambda: from_view("plots", {"CSV table": ".csv"}, _save_plots)
        )

    def save_session(self) -> None:
        if capture := self._explorer.capture():
            kinds = {"texview session": SESSION_SUFFIX}
            self._export_from_scene("session", kinds, lambda _, path: save_session(capture(), path))

    def ask_to_write(
        self,
        what: str,
        name: str,
        kinds: dict[str, str],
        write: Callable[[str], None],
        then: Callable[[str], object] = lambda _: None,
    ) -> None:
        """Ask for a path, suggesting `name` without a suffix, and write it on the worker."""
        if self.writer.busy:
            dialogs.show_message(self._parent, "Another file is still being written. Wait for it, or cancel it.")
            return

        def written(path: str) -> None:
            then(path)
            self.saved.emit(path)

        self._ask(what, name, kinds, lambda path: self.writer.start(partial(write, path), lambda _: written(path)))

    def _ask(self, what: str, name: str, kinds: dict[str, str], then: Callable[[str], object]) -> None:
        dialogs.ask_save_path(self._parent, f"Save the {what}", name + next(iter(kinds.values())), kinds, then)

    def _export_from_scene(self, what: str, kinds: dict[str, str], write: Callable[[Scene, str], None]) -> None:
        if scene := self._explorer.present_scene():
            self.ask_to_write(what, _file_name(scene, what), kinds, partial(write, scene))

    def _export_from_view(self, what: str, kinds: dict[str, str], write: Callable[[View, Scene, str], None]) -> None:
        def save(path: str, scene: Scene) -> None:
            recall_panels(self._explorer.view)
            try:
                write(self._explorer.view, scene, path)
            except InputError as error:
                dialogs.show_message(self._parent, str(error))
            else:
                self.saved.emit(path)

        if scene := self._explorer.present_scene():
            name = _file_name(scene, scene.setup.view)
            self._ask(what, name, kinds, lambda path: self._explorer.when_settled(partial(save, path)))


def _file_name(scene: Scene, what: str) -> str:
    return re.sub(r"[^\w\- ]", "_", f"{Path(scene.picture.name).stem}-{what}")
