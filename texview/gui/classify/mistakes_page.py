"""Lists of held-out images, each beside its nearest training images, with the evidence for the one selected."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from texview.evaluation.inspection import Inspection
from texview.gui.classify.edit_bar import EditBar
from texview.gui.classify.evidence_panel import EvidencePanel
from texview.gui.classify.parts import choice, side_by_side
from texview.gui.classify.remembered import remembered
from texview.gui.classify.tables import Cell, Column, Table
from texview.gui.classify.workspace import Workspace
from texview.gui.jobs import JobRunner
from texview.gui.widgets.layout import column, row
from texview.gui.widgets.text import Label
from texview.models.evidence import Evidence
from texview.reports.summary import percent

_LISTS = {"mistakes": "All mistakes", "suspects": "Likely wrong labels"}
_EMPTY = {
    "mistakes": "No image was misnamed.",
    "suspects": "No label looks wrong.",
    "cell": "No image fell in this cell of the confusion matrix.",
}
_NEAREST = 3
# Each further one costs a search of the training set.
_MOST_WITH_NEAREST = 1000


class _Entry(NamedTuple):
    image: int
    split: int
    predicted: int
    share: float | None


class MistakesPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._jobs = workspace, JobRunner(self)
        self._inspection: Inspection | None = None
        self._cell, self._listed = (0, 0), False
        self.nearest: dict[int, list[int]] = {}
        self.source = choice("Images to list", _LISTS, self._list)
        self.source.setMinimumContentsLength(26)
        remembered(workspace, "mistakes.list", self.source)
        self.count = Label(muted=True)
        self.table = Table("Held-out images", thumbnails=workspace.thumbnails)
        self.edit_bar = EditBar(workspace, self._selected_names)
        self.evidence = EvidencePanel()
        listing = column(row(Label("Show"), self.source, self.count, None), (self.table, 1), self.edit_bar)
        self.setLayout(column(side_by_side((listing, 790), (self.evidence, 550))))
        self.table.picked.connect(self._pick)
        self.table.selectionModel().selectionChanged.connect(self.edit_bar.refresh)
        self.table.image_opened.connect(workspace.explore_requested)
        workspace.follow(lambda state: state.inspection, self._take_result)
        workspace.follow(lambda state: state.data, self.table.viewport().update)

    def show_cell(self, true: int, predicted: int) -> None:
        assert self._inspection
        classes, self._cell = self._inspection.study.dataset.classes, (true, predicted)
        self.source.blockSignals(True)
        self.source.removeItem(len(_LISTS))
        self.source.addItem(f"{classes[true]} taken for {classes[predicted]}", "cell")
        self.source.setCurrentIndex(len(_LISTS))
        self.source.blockSignals(False)
        self._list()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._listed:
            self._list()

    def _take_result(self) -> None:
        self._inspection = self._workspace.state.inspection
        self.table.show_rows((), ())
        self.source.removeItem(len(_LISTS))
        self._list()

    def _list(self, *_: object) -> None:
        inspection, source = self._inspection, self.source.currentData()
        self._jobs.cancel()
        self.evidence.clear()
        self._listed = self.isVisible()
        if not (inspection and self._listed):
            return
        if source == "cell":
            shares = {(mistake.image, mistake.predicted): mistake.predicted_share for mistake in inspection.mistakes}
            predicted, found = self._cell[1], inspection.in_cell(*self._cell).items()
            entries = [_Entry(image, split, predicted, shares.get((image, predicted))) for image, split in found]
        else:
            entries = [_Entry(*mistake[:4]) for mistake in getattr(inspection, source)]
        self.nearest, self.table.placeholder = {}, _EMPTY[source]
        self.count.setText(f"{len(entries):,} in all; double-click one to explore it" if entries else "")
        self.table.show_rows(self._columns(inspection), entries)
        self.table.selectRow(0)
        self.edit_bar.refresh()
        # By split, so that each classifier is fitted again only once.
        wanted = sorted(entries[:_MOST_WITH_NEAREST], key=lambda entry: entry.split)
        self._jobs.start(
            lambda: {e.image: inspection.nearest(e.image, e.split, _NEAREST) for e in wanted}, self._show_nearest
        )

    def _show_nearest(self, nearest: dict[int, list[int]]) -> None:
        self.nearest = nearest
        self.table.viewport().update()

    def _columns(self, inspection: Inspection) -> Sequence[Column]:
        samples, classes = inspection.study.dataset.samples, inspection.study.dataset.classes

        def image(entry: _Entry) -> Cell:
            sample = samples[entry.image]
            label = dict(self._workspace.state.edits.labels).get(sample.name, sample.label)
            note = f"labelled {label}" if label == sample.label else f"now {label}" if label else "excluded"
            return Cell(
                f"{sample.name.rpartition('/')[2]}\n{note}",
                image=sample.path,
                tip=sample.name,
                plain=f"{sample.name} ({note})",
            )

        def taken_for(entry: _Entry) -> Cell:
            return Cell(classes[entry.predicted] + ("" if entry.share is None else f"\n{percent(entry.share)}"))

        def neighbour(rank: int, entry: _Entry) -> Cell:
            if rank >= len(found := self.nearest.get(entry.image, ())):
                return Cell()
            sample = samples[found[rank]]
            return Cell(sample.label, image=sample.path, tip=f"{sample.name}\n{sample.label}")

        titles = ("Nearest trained", "2nd nearest", "3rd nearest")
        neighbours = (Column(title, partial(neighbour, rank), 17) for rank, title in enumerate(titles))
        return (Column("Held-out image", image), Column("Taken for", taken_for, 11), *neighbours)

    def _selected_names(self) -> list[str]:
        samples = self._inspection.study.dataset.samples if self._inspection else ()
        return [samples[entry.image].name for entry in self.table.selected_rows]

    def _pick(self, entry: _Entry) -> None:
        def explain(label: str | None) -> Evidence:
            """The prediction against the given label, unless the training side had no image with that."""
            assert inspection
            labels, label = inspection.study.labels, label or predicted
            learnt = labels[entry.image] in labels[inspection.evaluation.plan.splits[entry.split].train]
            rival = predicted if label == given else given if learnt else None
            return inspection.evidence(entry.image, entry.split, label, rival)

        if inspection := self._inspection:
            dataset = inspection.study.dataset
            given, predicted = dataset.samples[entry.image].label, dataset.classes[entry.predicted]
            self.edit_bar.label.setCurrentText(predicted)
            self.evidence.show_for(
                inspection.evaluation.outcomes[entry.split].selection.variant.descriptor, explain, given
            )
