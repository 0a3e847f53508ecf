"""The Segment tab: paint a few strokes, and get a measured map."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QWidget

from texview.core.archive import MODEL_SUFFIX
from texview.core.errors import InputError
from texview.core.files import PathLike
from texview.data.images.files import IMAGE_SUFFIXES, LoadedImage, read_header
from texview.data.images.pixel_size import PixelSize
from texview.features.extraction import images_among
from texview.gui import dialogs
from texview.gui.jobs import JobRunner
from texview.gui.segment.exports import PNG, MapExports
from texview.gui.segment.live_map import LiveMap
from texview.gui.segment.map_view import AreasTable, MapView
from texview.gui.segment.sidebar import Sidebar
from texview.gui.widgets.brush_canvas import HINT
from texview.gui.widgets.layout import button, column, holding, row
from texview.gui.widgets.text import Label, set_tooltip
from texview.reports.map_pictures import MapStyle
from texview.segmentation import SEGMENTER_SUFFIX
from texview.segmentation.file import save_segmenter
from texview.segmentation.label_images import read_labels, write_labels
from texview.segmentation.mapping import MappedImage, load_map_model
from texview.segmentation.segmenter import Segmenter
from texview.session.history import History
from texview.session.segment.marking import Marking
from texview.session.segment.sample import SAMPLE
from texview.session.segment.strokes import Stroke

_MODEL_SUFFIXES = (SEGMENTER_SUFFIX, MODEL_SUFFIX)


class SegmentTab(QWidget):
    """It shows `history.value`. `jobs` writes its files; its own `runners` open them, and keep the map up to date."""

    saved = Signal(str)
    map_shown = Signal()

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self.history = History(Marking())
        self.view, self.areas = MapView("Opening…"), AreasTable("Paint at least two classes to see their areas.")
        self.canvas = self.view.canvas
        self.live, self._files = LiveMap(self.view, self.areas), JobRunner(self)
        self.runners = (self.live.runner, self._files)
        self.sidebar = Sidebar(self.history, self.canvas)
        self.advice, self._notes = Label(wrap=True), Label(wrap=True, muted=True)
        self.exports = MapExports(jobs, self._maps, lambda: self.view.map_style, lambda: self.marking.paths)
        self._sized_for: tuple[int, ...] = ()
        self._described: LoadedImage | None = None
        self._build()
        self.canvas.stroked.connect(self._paint)
        self.sidebar.open_requested.connect(self.ask_to_open)
        self.exports.saved.connect(self.saved)
        self.live.map_shown.connect(self.map_shown)
        self.live.changed.connect(self._show_state)
        self.live.runner.busy_changed.connect(self._show_state)
        self.history.listen(lambda _, after: self._show(after))
        self._show(self.marking)

    def _build(self) -> None:
        self.pixel_size = QLineEdit()
        self.pixel_size.setAccessibleName("Pixel size")
        set_tooltip(
            self.pixel_size, "The width of one pixel, such as 0.5 um. Left empty, it is what the file declares."
        )
        self.pixel_size.editingFinished.connect(self._set_pixel_size)
        self.marks = QPushButton("Marks")
        self.marks.setMenu(menu := QMenu(self.marks))
        menu.addAction("Save marks…", self._save_marks)
        menu.addAction(
            "Load marks, or a mask…", lambda: dialogs.ask_open_path(self, "Load marks", PNG, self.load_marks)
        )
        menu.addAction("Clear this image's marks", lambda: self.sidebar.edit(lambda now: now.with_marks(None)))
        self.save_model = button(
            "Save model…", self._save_model, "Keep what the marks have taught, to map other images"
        )
        self.use_model = button("", self._switch_model)
        self.folder = button("Map a folder…", self._map_folder, "Map and measure every image in a folder")
        results = column(
            Label("Areas", bold=True),
            (self.areas, 1),
            row(Label("Pixel size"), (self.pixel_size, 1)),
            self._notes,
            row(self.marks, self.exports, spacing=4),
            Label("Model", bold=True),
            row(self.save_model, self.use_model, spacing=4),
            self.folder,
        )
        letter, right = self.fontMetrics().averageCharWidth(), holding(results)
        self.sidebar.setFixedWidth(max(200, 32 * letter))
        right.setFixedWidth(max(320, 50 * letter))
        self.advice.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.setLayout(
            row(self.sidebar, (column((self.view, 1), self.advice, spacing=4), 1), right, spacing=12, margin=8)
        )

    @property
    def marking(self) -> Marking:
        return self.history.value

    @property
    def at_rest(self) -> bool:
        return not any(runner.busy for runner in self.runners)

    def stop_work(self) -> None:
        for runner in self.runners:
            runner.cancel()

    def ask_to_open(self) -> None:
        dialogs.ask_open_paths(self, "Open images to map", {"Images": IMAGE_SUFFIXES}, self.open)

    def open(self, paths: Sequence[PathLike]) -> None:
        """Open images, folders of them, or a saved model. Faults are shown, never raised."""
        given = [os.path.abspath(path) for path in paths]
        models = [path for path in given if path.lower().endswith(_MODEL_SUFFIXES)]

        def check() -> tuple[list[str], list[str]]:
            readable, faults = [], []
            if models:
                load_map_model(models[0])
            for path in images_among(others)[0] if (others := [one for one in given if one not in models]) else ():
                try:
                    read_header(path)
                    readable.append(path)
                except InputError as error:
                    faults.append(str(error))
            return readable, faults

        def add(found: tuple[list[str], list[str]]) -> None:
            images, faults = found
            marking = self.marking.with_images(images) if images else self.marking
            self.history.edit(replace(marking, model=models[0]) if models else marking)
            if faults:
                dialogs.show_message(self, "\n".join(faults[:8]))

        self._files.start(check, add)

    def take_drop(self, paths: Sequence[str]) -> bool:
        self.open(paths)
        return True

    def open_model(self, path: PathLike) -> None:
        self.open([path])

    def load_marks(self, path: str) -> None:
        if page := self.live.page:

            def apply(found: tuple) -> None:
                if self.marking.image.path == page.source.path:
                    self.sidebar.edit(lambda now: now.with_marks(*found))

            self._files.start(partial(read_labels, path, page.image.header), apply)

    def _show(self, marking: Marking) -> None:
        self.sidebar.show_marking(marking)
        self.canvas.paints = not marking.model
        self.pixel_size.setText(str(marking.pixel_size or ""))
        self.use_model.setText("Back to marks" if marking.model else "Open model…")
        self.live.follow(marking)

    def _show_state(self) -> None:
        marking, page, mapped = self.marking, self.live.page, self.live.mapped
        for widget in (self.exports, self.folder):
            widget.setEnabled(bool(mapped))
        self.save_model.setEnabled(bool(mapped) and not marking.model)
        self.marks.setEnabled(bool(page) and not marking.model)
        self.areas.setEnabled(self.live.is_current)
        self.canvas.placeholder = self.live.fault or ("Opening…" if self.live.runner.busy else "")
        self.canvas.update()
        self.advice.setText(self._advice())
        notes = page.image.notes if page else ()
        self._notes.setText(" ".join(f"{note[0].upper()}{note[1:]}." for note in notes))
        self._notes.setVisible(bool(notes))
        if page and page.image is not self._described:
            self._described = page.image
            declared = page.image.header.pixel_size
            self.pixel_size.setPlaceholderText(f"{declared}, from the file" if declared else "such as 0.5 um")
            self.sidebar.show_channels(page)
            if page.marks.shape != self._sized_for:
                self._sized_for = page.marks.shape
                self.sidebar.brush.box.setValue(max(7, max(page.marks.shape) // 120) | 1)

    def _advice(self) -> str:
        marking = self.marking
        if self.live.fault:
            return self.live.fault
        if not (self.live.is_current or self.live.runner.busy):
            return "Stopped: the map is out of date. It follows your next change."
        if marking.model:
            return f"Mapped by {os.path.basename(marking.model)}. Press “Back to marks” to paint again."
        if self.live.mapped and self.view.map_style is MapStyle.DOUBT:
            return "Pink shows where the map is least sure. A stroke there, in the right class, helps most."
        if self.live.mapped:
            return (
                "Where the map is wrong, paint the right class over it. “Least sure” shows where a stroke helps most."
            )
        if marking.image.path == SAMPLE:
            return f"Choose each class on the left, and paint one stroke on its texture.\n{HINT}"
        return f"Name your classes, and paint a stroke or a few dabs for each.\n{HINT}"

    def _paint(self, stroke: Stroke) -> None:
        self.history.edit(self.marking.with_stroke(stroke))

    def _set_pixel_size(self) -> None:
        if (text := self.pixel_size.text().strip()) != str(self.marking.pixel_size or ""):
            self.pixel_size.setText(str(self.marking.pixel_size or ""))
            self.sidebar.edit(lambda now: replace(now, pixel_size=PixelSize.parse(text) if text else None))

    def _maps(self) -> Callable[[bool], Iterable[MappedImage]]:
        marking, mapper = self.marking, self.live.mapper
        return lambda every: mapper.maps(marking, range(len(marking.images)) if every else [marking.current])

    def _save_marks(self) -> None:
        marking = self.marking

        def write(path: str) -> None:
            page = self.live.mapper.page(marking)
            write_labels(path, page.marks, marking.classes, page.image.header)

        self.exports.save_as("Save the marks", f"{os.path.splitext(marking.image.title)[0]}-marks.png", PNG, write)

    def _save_model(self) -> None:
        marking = self.marking

        def write(path: str) -> None:
            model = self.live.mapper.named_model(marking)
            assert isinstance(model, Segmenter)
            save_segmenter(model, path)

        self.exports.save_as("Save the model", f"map{SEGMENTER_SUFFIX}", {"Model from marks": SEGMENTER_SUFFIX}, write)

    def _switch_model(self) -> None:
        if self.marking.model:
            self.history.edit(replace(self.marking, model=None))
        else:
            dialogs.ask_open_path(self, "Open a model", {"Models": _MODEL_SUFFIXES}, self.open_model)

    def _map_folder(self) -> None:
        self.exports.map_a_folder(partial(self.live.mapper.named_model, self.marking), self.marking.pixel_size)
