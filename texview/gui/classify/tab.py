"""The Classify tab: its pages, and the few actions that belong to all of them."""

import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from texview.core.archive import MODEL_SUFFIX
from texview.core.errors import InputError
from texview.data.demo import write_demo
from texview.data.folders.questions import Unlabelled
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.registry import descriptor_named
from texview.gui import dialogs, preferences
from texview.gui.classify.apply_page import ApplyPage
from texview.gui.classify.compare_panel import ComparePanel
from texview.gui.classify.data_page import DataPage
from texview.gui.classify.evaluate_page import EvaluatePage
from texview.gui.classify.map_page import MapPage
from texview.gui.classify.mistakes_page import MistakesPage
from texview.gui.classify.parts import MARGIN, emphasise, side_by_side, tabbed
from texview.gui.classify.reading_form import LABEL_SUFFIXES
from texview.gui.classify.remembered import remembered
from texview.gui.classify.settings_panel import SettingsPanel
from texview.gui.classify.sort_page import SortPage
from texview.gui.classify.stress_panel import StressPanel
from texview.gui.classify.sweep_panel import SweepPanel
from texview.gui.classify.workspace import Workspace
from texview.gui.jobs import JobRunner
from texview.gui.widgets.layout import button, column, holding, row
from texview.gui.widgets.tabs import FlatTabBar
from texview.gui.widgets.text import Label
from texview.session.classify.results import Result, evaluated

DATA, EVALUATE, INSPECT, APPLY, EXPERIMENTS, SORT = range(6)
_STEPS = ("1  Data", "2  Evaluate", "3  Inspect", "4  Apply", "Experiments", "Sort")
_DEMO = "demo data"
_WELCOME = (
    "Choose or drop a folder with one subfolder of images for each class.\n"
    "Names such as oak-17.jpg, a table of labels, and train and test folders work too.\n"
    "A folder with no labels opens as groups of similar images, for you to name."
)


class ClassifyTab(QWidget):
    def __init__(self, jobs: JobRunner, explorer_descriptor: Callable[[], BaseDescriptor]) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(jobs, self)
        self.history = workspace.history
        self.data, self.apply = DataPage(workspace), ApplyPage(workspace)
        self.sort = SortPage(workspace)
        self.evaluation = EvaluatePage(workspace, explorer_descriptor)
        self.mistakes, self.map = MistakesPage(workspace), MapPage(workspace)
        self.stress = StressPanel(workspace)
        self.compare, self.sweep = ComparePanel(workspace), SweepPanel(workspace)
        self.inspect_views, inspect_panels = tabbed(
            {"Mistakes": self.mistakes, "Map of the data": self.map, "Stress test": self.stress}
        )
        self.experiments, experiment_panels = tabbed({"Compare": self.compare, "Sweep a setting": self.sweep})
        self.experiment_settings = SettingsPanel(workspace, explorer_descriptor)
        experiments = column(row(self.experiments, None), (experiment_panels, 1))
        self.steps = FlatTabBar(_STEPS)
        for name, bar in (("step", self.steps), ("inspect", self.inspect_views), ("experiment", self.experiments)):
            remembered(workspace, name, bar)
        self._pages = QStackedWidget()
        self._notice_title, self._notice_text = Label(bold=True, scale=1.5), Label(muted=True)
        self._notice_text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for page in (
            self.data,
            self.evaluation,
            holding(column(row(self.inspect_views, None), (inspect_panels, 1), margin=MARGIN)),
            self.apply,
            holding(column(side_by_side((self.experiment_settings, 290), (experiments, 1050)), margin=MARGIN)),
            self.sort,
            holding(column(None, *(row(None, part, None) for part in (self._notice_title, self._notice_text)), None)),
        ):
            self._pages.addWidget(page)

        self.folder_name = Label(muted=True)
        self.folder_name.setMinimumWidth(1)
        self.save_edits = button("Save label edits…", self._save_edits, "Write the edits to a label file.")
        self.choose = button("Choose folder…", lambda: dialogs.ask_folder(self, "Choose a folder", self.open_folder))
        self.demo = button("Try the demo data", self.open_demo, "A small made-up data set. It needs no download.")
        self.run = button("Evaluate", self.evaluate, "Measure how well the classes can be told apart (Ctrl+Enter).")
        self.run.setShortcut("Ctrl+Return")
        header = row(self.steps, self.save_edits, None, self.folder_name, self.demo, self.choose, self.run)
        header.setContentsMargins(MARGIN, 6, MARGIN, 0)
        self.setLayout(column(header, (self._pages, 1), spacing=0))

        workspace.opened.connect(self._offer_sorting)
        self.evaluation.confusion.cell_chosen.connect(self._show_cell)
        for signal in (jobs.busy_changed, workspace.changed):
            signal.connect(self._refresh)
        workspace.follow(lambda state: (state.view.get("step"), state.result and state.result.score), self._inspect)
        self._refresh()

    @property
    def at_rest(self) -> bool:
        return not (self.workspace.thumbnails.busy or any(runner.busy for runner in self.findChildren(JobRunner)))

    def stop_work(self) -> None:
        self.workspace.thumbnails.stop()
        for runner in self.findChildren(JobRunner):
            runner.cancel()

    def open_folder(self, path: str) -> None:
        preferences.add_recent(os.path.abspath(path))
        self.workspace.open(lambda: path)

    def open_demo(self) -> None:
        def write() -> str:
            try:
                # It stays there, so that a project made on it opens another day.
                write_demo(folder := os.path.join(home, _DEMO))
            except (InputError, OSError):
                write_demo(folder := os.path.join(tempfile.mkdtemp(prefix="texview-"), _DEMO))
            return folder

        home = preferences.own_folder()
        self.workspace.open(write)

    def open_model(self, path: str) -> None:
        self.steps.setCurrentIndex(APPLY)
        self.apply.open_model(path)

    def take_plugins(self) -> None:
        """Offer the descriptors that are now known. One that was loaded again takes the place of its old self."""

        def renewed(descriptor: BaseDescriptor) -> BaseDescriptor:
            try:
                return descriptor_named(descriptor.name).changed(**descriptor.settings)
            except InputError:
                return descriptor_named()

        options = self.workspace.state.options
        if (descriptor := renewed(options.descriptor)) != options.descriptor:
            self.workspace.amend(options=replace(options, descriptor=descriptor))
        self.workspace.plugins_changed.emit()

    def take_drop(self, paths: Sequence[str]) -> bool:
        """On the Apply page, dropped images and folders are named. Elsewhere, a dropped table labels the folder."""
        first = paths[0].lower()
        if self.steps.currentIndex() == APPLY and not first.endswith(MODEL_SUFFIX):
            self.apply.classify(paths)
        elif self.workspace.state.data and first.endswith(LABEL_SUFFIXES):
            self.workspace.read_again(labels=paths[0], roles=())
        else:
            return False
        return True

    def evaluate(self) -> None:
        def done(result: Result) -> None:
            self.workspace.accept(result)
            self.steps.setCurrentIndex(EVALUATE)

        self.workspace.run(evaluated, done)

    def _offer_sorting(self) -> None:
        """A folder that is mostly without labels opens as groups."""
        if (folder := self.workspace.state.folder) and (
            isinstance(folder.doubt, Unlabelled) or len(folder.listing.unlabelled) > len(folder.listing.samples)
        ):
            self.steps.setCurrentIndex(SORT)

    def _inspect(self) -> None:
        if self.workspace.state.view.get("step") == INSPECT:
            self.workspace.inspect()

    def _show_cell(self, true: int, predicted: int) -> None:
        def show() -> None:
            self.mistakes.show_cell(true, predicted)
            self.inspect_views.setCurrentIndex(0)
            self.steps.setCurrentIndex(INSPECT)
            self.mistakes.table.setFocus()

        self.workspace.inspect(show)

    def _save_edits(self) -> None:
        if folder := self.workspace.state.folder:
            # In the folder and under this name, it is found again the next time that the folder is opened.
            tables = [table.sheet.path for table in folder.listing.tables]
            name = os.path.abspath(next(iter(tables), folder.root / "labels.csv"))
            kinds = {"Label files": (".csv", ".tsv", ".xlsx")}
            dialogs.ask_save_path(self, "Save the labels", name, kinds, self.workspace.save_edits, editable=tables)

    def _refresh(self, *_: object) -> None:
        state, step, free = self.workspace.state, self.steps.currentIndex(), not self.workspace.jobs.busy
        for action in (self.run, self.compare.run, self.sweep.run, self.data.check):
            action.setEnabled(free and state.dataset is not None)
        for control in self.data.reading.actions_needing_rest:
            control.setEnabled(free)
        for widget in self.evaluation.actions_needing_result:
            widget.setEnabled(free and state.result is not None)
        self.save_edits.setVisible(state.has_unsaved_edits)
        self.demo.setVisible(not state.has_unsaved_edits)
        name = state.folder.name if state.folder else ""
        self.folder_name.setText(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 160))
        emphasise(self.choose, state.data is None)
        emphasise(self.run, state.dataset is not None)
        if not state.data and step != APPLY:
            self._notice("Teach texview your textures", _WELCOME)
        elif step == INSPECT and not state.result:
            self._notice("Nothing to inspect yet", "Press Evaluate. The mistakes and a map of the data appear here.")
        elif step == INSPECT and state.result and not state.inspection:
            self._notice(state.result.score.headline, "Press Evaluate to look into it." if free else "Looking into it…")
        else:
            self._pages.setCurrentIndex(step)

    def _notice(self, title: str, text: str) -> None:
        self._notice_title.setText(title)
        self._notice_text.setText(text)
        self._pages.setCurrentIndex(self._pages.count() - 1)
