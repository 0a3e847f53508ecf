"""The Export button of a map, and mapping a whole folder."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton

from texview.core.files import check_not_among
from texview.core.workers import thread_count
from texview.data.folders.dataset import Skipped
from texview.data.images.pixel_size import PixelSize
from texview.gui import dialogs
from texview.gui.jobs import JobRunner
from texview.reports.map_files import FolderPlan, MapOutputs, map_folder, plan_folder, write_mask, write_tables
from texview.reports.map_pictures import MapStyle, figure
from texview.reports.pictures import write_png
from texview.segmentation.mapping import MapModel, MappedImage

PNG, _CSV = {"PNG image": ".png"}, {"CSV table": ".csv"}
_MOST_LISTED = 8


class MapExports(QPushButton):
    """Each `subject()` is taken on the GUI thread, and called on the worker for the maps: the shown one, or all."""

    saved = Signal(str)

    def __init__(
        self,
        jobs: JobRunner,
        subject: Callable[[], Callable[[bool], Iterable[MappedImage]]],
        style: Callable[[], MapStyle],
        inputs: Callable[[], Iterable[str]],
    ) -> None:
        super().__init__("Export")
        self._jobs, self._subject, self._style, self._inputs = jobs, subject, style, inputs
        menu = QMenu(self)
        menu.addAction("Mask, as class numbers…", self._export_mask)
        menu.addAction("Figure with a legend…", self._export_figure)
        menu.addAction("Table of areas…", partial(self._export_table, "areas"))
        menu.addAction("Table of regions…", partial(self._export_table, "regions"))
        self.setMenu(menu)

    def save_as(self, title: str, name: str, kinds: dialogs.FileKinds, write: Callable[[str], object]) -> None:
        inputs = list(self._inputs())

        def checked(path: str) -> None:
            check_not_among(path, inputs)
            write(path)

        dialogs.ask_save_path(
            self,
            title,
            name,
            kinds,
            lambda path: self._jobs.start(partial(checked, path), lambda _: self.saved.emit(path)),
        )

    def map_a_folder(self, model: Callable[[], MapModel], size: PixelSize | None, window: float | None = None) -> None:
        """Ask for the images and for a place for the results: a mask and a figure for each, and both tables."""

        def plan(folder: str, home: str) -> None:
            outputs = MapOutputs(None, home, home, Path(home, "areas.csv"), Path(home, "regions.csv"))
            self._jobs.start(partial(plan_folder, folder, outputs), partial(confirm, home))

        def confirm(home: str, planned: FolderPlan) -> None:
            def start() -> None:
                self._jobs.start(
                    lambda: map_folder(model(), planned, window, size, thread_count(None), bom=True),
                    partial(done, home),
                )

            if taken := sum(path.exists() for path in planned.files):
                dialogs.confirm(
                    self, f"{taken:,} of the results are already in {home}. Replace them?", "Replace", start
                )
            else:
                start()

        def done(home: str, result: tuple[dict, list[Skipped]]) -> None:
            areas, skipped = result
            lines = [f"Mapped {len(areas):,} image{'s' * (len(areas) != 1)}. The results are in {home}."]
            lines += [f"Skipped {entry.path}: {entry.reason}" for entry in skipped[:_MOST_LISTED]]
            lines += [f"and {len(skipped) - _MOST_LISTED:,} more"] * (len(skipped) > _MOST_LISTED)
            dialogs.show_message(self, "\n".join(lines), warning=bool(skipped))

        def ask_home(folder: str) -> None:
            dialogs.ask_folder(self, "Choose a folder for the results", partial(plan, folder))

        dialogs.ask_folder(self, "Choose the folder of images to map", ask_home)

    def _export_mask(self) -> None:
        maps = self._subject()
        self.save_as("Export the mask", "mask.png", PNG, lambda path: write_mask(path, *maps(False)))

    def _export_figure(self) -> None:
        maps, style = self._subject(), MapStyle.TINT if self._style() is MapStyle.IMAGE else self._style()
        self.save_as(
            "Export a figure", "map.png", PNG, lambda path: write_png(path, figure(next(iter(maps(False))), style))
        )

    def _export_table(self, kind: str) -> None:
        maps = self._subject()
        self.save_as(
            f"Export the {kind}",
            f"{kind}.csv",
            _CSV,
            lambda path: write_tables(maps(True), MapOutputs(**{kind: path}), bom=True),
        )
