"""The Classify tab: its pages, and the few actions that belong to all of them."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from texview.core.archive import MODEL_SUFFIX
from texview.data.demo import write_demo
from texview.descriptors.base import BaseDescriptor
from texview.gui import dialogs
from texview.gui.classify.apply_page import ApplyPage
from texview.gui.classify.data_page import DataPage
from texview.gui.classify.evaluate_page import EvaluatePage
from texview.gui.classify.experiments import ComparePanel, SweepPanel
from texview.gui.classify.map_page import MapPage
from texview.gui.classify.mistakes_page import MistakesPage
from texview.gui.classify.parts import MARGIN, emphasise, side_by_side, tabbed
from texview.gui.classify.workspace import Result, Workspace
from texview.gui.jobs import JobRunner
from texview.gui.widgets.layout import button, column, holding, row
from texview.gui.widgets.tabs import FlatTabBar
from texview.gui.widgets.text import Label

DATA, EVALUATE, INSPECT, APPLY, EXPERIMENTS = range(5)
_WELCOME = (
    "Choose or drop a folder with one subfolder of images for each class.\n"
    "Names such as oak-17.jpg, a CSV of labels, and train and test folders work too."
)


class ClassifyTab(QWidget):
    explore_requested = Signal(str)
    saved = Signal(str)

    def __init__(self, jobs: JobRunner, explorer_descriptor: Callable[[], BaseDescriptor]) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(jobs, self)
        self._discarding = False
        self.data, self.apply = DataPage(workspace), ApplyPage(workspace)
        self.evaluation = EvaluatePage(workspace, explorer_descriptor)
        self.mistakes, self.map = MistakesPage(workspace), MapPage(workspace)
        self.compare, self.sweep = ComparePanel(workspace), SweepPanel(workspace)
        self.inspect_views, inspect_panels = tabbed({"Mistakes": self.mistakes, "Map of the data": self.map})
        self.steps = FlatTabBar(["1  Data", "2  Evaluate", "3  Inspect", "4  Apply", "Experiments"])
        self._pages = QStackedWidget()
        self._welcome_title, self._welcome_text = Label(bold=True, scale=1.5), Label(muted=True)
        self._welcome_text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for page in (
            self.data,
            self.evaluation,
            holding(column(row(self.inspect_views, None), (inspect_panels, 1), margin=MARGIN)),
            self.apply,
            holding(column(side_by_side((self.compare, 740), (self.sweep, 600)), margin=MARGIN)),
            holding(column(None, *(row(None, part, None) for part in (self._welcome_title, self._welcome_text)), None)),
        ):
            self._pages.addWidget(page)

        self.folder_name = Label(muted=True)
        self.folder_name.setMinimumWidth(1)
        self.save_edits = button("Save label edits…", self._save_edits, "Write the edits to a label file.")
        self.undo_edit = button("Undo edit", workspace.undo_edit, "Take back the last relabelling or exclusion.")
        self.choose = button(
            "Choose folder…", lambda: dialogs.ask_folder(self, "Choose a labelled folder", self.open_folder)
        )
        self.demo = button("Try the demo data", self.open_demo, "A small made-up data set. It needs no download.")
        self.run = button("Evaluate", self.evaluate, "Measure how well the classes can be told apart (Ctrl+Enter).")
        self.run.setShortcut("Ctrl+Return")
        edits = (self.undo_edit, self.save_edits)
        header = row(self.steps, *edits, None, self.folder_name, self.demo, self.choose, self.run)
        header.setContentsMargins(MARGIN, 6, MARGIN, 0)
        self.setLayout(column(header, (self._pages, 1), spacing=0))

        self.evaluation.confusion.cell_chosen.connect(self._show_cell)
        workspace.explore_requested.connect(self.explore_requested)
        workspace.saved.connect(self.saved)
        workspace.opened.connect(lambda: self.steps.setCurrentIndex(DATA))
        for signal in (self.steps.currentChanged, jobs.busy_changed, workspace.dataset_changed, workspace.evaluated):
            signal.connect(self._refresh)
        self._refresh()

    @cached_property
    def _scratch(self) -> TemporaryDirectory:
        folder = TemporaryDirectory(prefix="texview-", ignore_cleanup_errors=True)
        self.destroyed.connect(lambda: folder.cleanup())
        return folder

    @property
    def at_rest(self) -> bool:
        return not (self.workspace.thumbnails.busy or any(runner.busy for runner in self.findChildren(JobRunner)))

    def stop_work(self) -> None:
        self.workspace.thumbnails.stop()
        for runner in self.findChildren(JobRunner):
            runner.cancel()
        if scratch := vars(self).pop("_scratch", None):
            scratch.cleanup()

    def open_folder(self, path: str) -> None:
        self.workspace.open(lambda: path)

    def open_demo(self) -> None:
        def write() -> str:
            write_demo(folder)
            return folder

        folder = os.path.join(self._scratch.name, "demo data")
        listing = self.workspace.listing
        if listing and listing.root != Path(folder) and not self.workspace.unsaved:
            question = f"Close “{listing.root.resolve().name}” and its results, and open the demo data?"
            dialogs.confirm(self, question, "Open the demo", lambda: self.workspace.open(write))
        else:
            self.workspace.open(write)

    def open_model(self, path: str) -> None:
        self.steps.setCurrentIndex(APPLY)
        self.apply.open_model(path)

    def take_drop(self, paths: Sequence[str]) -> bool:
        """On the Apply page, dropped images and folders are named. Elsewhere, a dropped table labels the folder."""
        listing, first = self.workspace.listing, paths[0].lower()
        if self.steps.currentIndex() == APPLY and not first.endswith(MODEL_SUFFIX):
            self.apply.classify(paths)
        elif listing and first.endswith((".csv", ".tsv")):
            self.workspace.open(listing.root.__fspath__, paths[0])
        else:
            return False
        return True

    def may_close(self) -> bool:
        """With unsaved work, this asks first, and closes the window again on a yes."""

        def discard() -> None:
            self._discarding = True
            self.window().close()
            self._discarding = False

        unsaved = ["the label edits"] * self.workspace.unsaved + self.apply.unsaved
        if self._discarding or not unsaved:
            return True
        dialogs.confirm(self, f"You have not saved {' or '.join(unsaved)}. Close anyway?", "Discard", discard)
        return False

    def evaluate(self) -> None:
        def done(result: Result) -> None:
            self.workspace.accept(result)
            self.steps.setCurrentIndex(EVALUATE)

        self.workspace.jobs.start(self.workspace.evaluation_job(), done)

    def _show_cell(self, true: int, predicted: int) -> None:
        self.mistakes.show_cell(true, predicted)
        self.inspect_views.setCurrentIndex(0)
        self.steps.setCurrentIndex(INSPECT)
        self.mistakes.table.setFocus()

    def _save_edits(self) -> None:
        if listing := self.workspace.listing:
            # In the folder and under this name, it is found again the next time that the folder is opened.
            name = os.path.join(listing.root, "labels.csv")
            dialogs.ask_save_path(self, "Save the labels", name, {"CSV table": ".csv"}, self.workspace.save_edits)

    def _refresh(self, *_: object) -> None:
        workspace, step = self.workspace, self.steps.currentIndex()
        dataset, free = workspace.dataset, not workspace.jobs.busy
        for action in (self.run, self.compare.run, self.sweep.run, *self.data.actions_needing_rest):
            action.setEnabled(free and dataset is not None)
        for action in self.evaluation.actions_needing_result:
            action.setEnabled(free and workspace.result is not None)
        self.save_edits.setVisible(workspace.unsaved)
        self.undo_edit.setVisible(workspace.can_undo)
        for optional in (self.demo, self.folder_name):
            optional.setVisible(not workspace.unsaved)
        name = dataset.root.resolve().name if dataset else ""
        self.folder_name.setText(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 160))
        emphasise(self.choose, dataset is None)
        emphasise(self.run, dataset is not None)
        if not dataset and step != APPLY:
            self._welcome("Teach texview your textures", _WELCOME)
        elif step == INSPECT and not workspace.result:
            self._welcome(
                "Nothing to inspect yet", "Press Evaluate. The mistakes and a map of the data then appear here."
            )
        else:
            self._pages.setCurrentIndex(step)

    def _welcome(self, title: str, text: str) -> None:
        self._welcome_title.setText(title)
        self._welcome_text.setText(text)
        self._pages.setCurrentIndex(self._pages.count() - 1)
