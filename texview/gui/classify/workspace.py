"""What the Classify pages share: the folder, the label edits, the options and the latest result."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from texview.core.errors import InputError
from texview.data.folders.classes import EXPECTED_LAYOUT
from texview.data.folders.dataset import Dataset
from texview.data.folders.labels import apply_edits, write_labels
from texview.data.folders.reading import open_dataset
from texview.evaluation.check import Finding, check_listing, check_study
from texview.evaluation.evaluation import evaluate
from texview.evaluation.inspection import Inspection
from texview.evaluation.options import Options
from texview.evaluation.study import load_study
from texview.features.preparation import common_scale, median_size
from texview.gui import dialogs
from texview.gui.classify.thumbnails import Thumbnails
from texview.gui.jobs import JobRunner


@dataclass(frozen=True, eq=False)
class Result:
    """An evaluation, with the data set and the edits that it was asked of."""

    inspection: Inspection
    findings: list[Finding]
    dataset: Dataset
    edits: dict[str, str | None]
    options: Options


class Workspace(QObject):
    """`listing` is the folder as it was opened, and `dataset` the same with the edits made."""

    opened = Signal()
    dataset_changed = Signal()
    options_changed = Signal()
    checked = Signal()
    evaluated = Signal()
    explore_requested = Signal(str)
    saved = Signal(str)

    def __init__(self, jobs: JobRunner, parent: QWidget) -> None:
        super().__init__(parent)
        self.jobs, self._widget = jobs, parent
        self.thumbnails = Thumbnails(self)
        self.options = Options()
        self.listing: Dataset | None = None
        self.dataset: Dataset | None = None
        self.median_size = (1, 1)
        self.findings: list[Finding] = []
        self.images_checked = False
        self.result: Result | None = None
        self.edits: dict[str, str | None] = {}
        self._earlier_edits: list[dict[str, str | None]] = []
        self._saved_edits: dict[str, str | None] = {}
        self._edits_file: Path | None = None

    @property
    def unsaved(self) -> bool:
        return self.edits != self._saved_edits

    @property
    def current_result(self) -> Result | None:
        """The result, unless the labels or the options have changed since."""
        result = self.result
        fresh = result and result.dataset is self.dataset and result.options == self.options
        return result if fresh else None

    def set_options(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self.options_changed.emit()

    def open(self, find_folder: Callable[[], str], labels: str | None = None) -> None:
        """`find_folder` runs on a worker."""
        self.after_asking(lambda: self._load(find_folder, labels, None, {}))

    def regroup(self, pattern: str | None) -> None:
        if self.listing and pattern != self.options.groups:
            self._load(self.listing.root.__fspath__, self.options.labels, pattern, dict(self.edits))

    def after_asking(self, then: Callable[[], object]) -> None:
        """Go on with something that would lose the edits."""
        if self.unsaved:
            dialogs.confirm(self._widget, "The label edits have not been saved. Discard them?", "Discard", then)
        else:
            then()

    def _load(self, find_folder: Callable[[], str], labels: str | None, groups: str | None, edits: dict) -> None:
        def work() -> tuple[Dataset, tuple[int, int]]:
            listing = open_dataset(find_folder(), labels, groups)
            return listing, median_size([sample.path for sample in listing.samples])

        def done(loaded: tuple[Dataset, tuple[int, int]]) -> None:
            same_folder = self.listing and self.listing.root == loaded[0].root
            self.listing, self.median_size = loaded
            scale = self.options.scale if same_folder else common_scale(self.median_size)
            self.options = replace(self.options, labels=labels, groups=groups, scale=scale)
            self.result, self.images_checked, self._saved_edits, self._edits_file = None, False, {}, None
            self._earlier_edits = []
            self.thumbnails.clear()
            self._set_edits(edits)
            self.opened.emit()
            self.evaluated.emit()

        def offer_labels(message: str) -> None:
            if EXPECTED_LAYOUT in message and labels is None:
                dialogs.confirm(self._widget, message, "Use a label file…", lambda: self.choose_labels(find_folder))
            else:
                dialogs.show_message(self._widget, message)

        self.jobs.start(work, done, offer_labels)

    def choose_labels(self, find_folder: Callable[[], str]) -> None:
        kinds = {"Label files": (".csv", ".tsv", ".txt")}
        dialogs.ask_open_path(self._widget, "Use a label file", kinds, lambda path: self.open(find_folder, path))

    def edit(self, names: Iterable[str], label: str | None) -> None:
        """Relabel images, or exclude them with None."""
        assert self.listing
        original = {sample.name: sample.label for sample in self.listing.samples}
        before, edits = self.edits, self.edits | dict.fromkeys(names, label)
        self._earlier_edits.append(before)
        try:
            self._set_edits({name: label for name, label in edits.items() if label != original.get(name)})
        except InputError as error:
            self._earlier_edits.pop()
            dialogs.show_message(self._widget, f"That edit would leave too little to classify. {error}")

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier_edits)

    def undo_edit(self) -> None:
        self._set_edits(self._earlier_edits.pop())

    def _set_edits(self, edits: dict[str, str | None]) -> None:
        assert self.listing
        self.dataset, self.edits = apply_edits(self.listing, edits) if edits else self.listing, edits
        if not self.images_checked:
            self.findings = check_listing(self.dataset)
        self.dataset_changed.emit()
        self.checked.emit()

    def save_edits(self, path: str) -> None:
        assert self.listing
        try:
            write_labels(path, self.listing, self.edits)
        except InputError as error:
            dialogs.show_message(self._widget, str(error))
            return
        self._saved_edits, self._edits_file = dict(self.edits), Path(path)
        self.saved.emit(path)
        self.dataset_changed.emit()

    def citing_label_file(self, result: Result) -> tuple[Inspection, int]:
        """The result, naming the file that holds its edits; and how many of its edits no file holds."""
        if not result.edits or result.edits != self._saved_edits:
            return result.inspection, len(result.edits)
        evaluation = result.inspection.evaluation
        dataset = replace(evaluation.study.dataset, label_file=self._edits_file)
        return Inspection(replace(evaluation, study=replace(evaluation.study, dataset=dataset))), 0

    def check(self) -> None:
        if dataset := self.dataset:
            options = self.options
            self.jobs.start(lambda: check_study(load_study(dataset, options)), self._show_findings)

    def _show_findings(self, findings: list[Finding]) -> None:
        self.findings, self.images_checked = findings, True
        self.checked.emit()

    def evaluation_job(self) -> Callable[[], Result]:
        """Work for another thread. It sees nothing that changes after this call."""
        dataset, options, edits = self.dataset, self.options, dict(self.edits)
        assert dataset

        def work() -> Result:
            inspection = Inspection(evaluate(load_study(dataset, options)))
            _ = inspection.mistakes  # Worked out here, to spare the GUI thread.
            return Result(inspection, check_study(inspection.study), dataset, edits, options)

        return work

    def accept(self, result: Result) -> None:
        if result is not self.result:
            self.result = result
            self._show_findings(result.findings)
            self.evaluated.emit()

    def save_as(
        self,
        title: str,
        name: str,
        kinds: dialogs.FileKinds,
        write: Callable[[str], object],
        then: Callable[[str], object] = str,
    ) -> None:
        """Ask where, then write on a worker. After a fault, what was to be saved is still here."""

        def start(path: str) -> None:
            def done(_: object) -> None:
                then(path)
                self.saved.emit(path)

            self.jobs.start(lambda: write(path), done)

        dialogs.ask_save_path(self._widget, title, name, kinds, start)
