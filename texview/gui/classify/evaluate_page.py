"""Step 2: the settings, the score, the confusion matrix and the figures for each class."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QWidget

from texview.descriptors.base import BaseDescriptor
from texview.gui.classify.confusion import ConfusionView
from texview.gui.classify.parts import MARGIN, side_by_side
from texview.gui.classify.settings_panel import SettingsPanel
from texview.gui.classify.tables import Cell, Column, Table
from texview.gui.classify.workspace import Workspace
from texview.gui.widgets.export import ask_to_save_view
from texview.gui.widgets.layout import button, column, row
from texview.gui.widgets.text import Label
from texview.reports.html import write_report
from texview.reports.summary import findings, headline, percent

_COLUMNS = (
    Column("Class", lambda figures: Cell(figures.label)),
    Column("Images", lambda figures: Cell(f"{figures.images:,}", figures.images), 7),
    Column("Precision", lambda figures: Cell(percent(figures.precision), figures.precision or 0), 9),
    Column("Recall", lambda figures: Cell(percent(figures.recall), figures.recall or 0), 7),
)


class EvaluatePage(QWidget):
    def __init__(self, workspace: Workspace, explorer_descriptor: Callable[[], BaseDescriptor]) -> None:
        super().__init__()
        self._workspace = workspace
        self.settings = SettingsPanel(workspace, explorer_descriptor)
        self.headline, self.details = Label(bold=True, scale=1.6, wrap=True), Label(wrap=True)
        self.outdated = Label("The labels or settings have changed since. Press Evaluate again.", bold=True, wrap=True)
        self.confusion = ConfusionView("Press Evaluate to learn how well these images can be told apart.")
        self.hint = Label("Click a cell to see its images. Counts are summed over all splits.", muted=True, wrap=True)
        self.figures = Table("Figures for each class", "Each class's precision and recall will appear here.")
        self.save_report = button(
            "Save report…", self._save_report, "One HTML file with the data, figures and methods."
        )
        self.export_matrix = button("Export matrix…", lambda: ask_to_save_view(self.confusion, "confusion"))
        score = column(self.headline, self.outdated, self.details, (self.figures, 1), row(self.save_report, None))
        matrix = column((self.confusion, 1), row((self.hint, 1), self.export_matrix))
        self.setLayout(column(side_by_side((self.settings, 270), (score, 440), (matrix, 630)), margin=MARGIN))
        self.actions_needing_result = (self.save_report, self.export_matrix)
        workspace.evaluated.connect(self._show_result)
        for signal in (workspace.options_changed, workspace.dataset_changed):
            signal.connect(self._mark_outdated)
        self._show_result()

    def _mark_outdated(self) -> None:
        self.outdated.setVisible(bool(self._workspace.result and not self._workspace.current_result))

    def _show_result(self) -> None:
        self._mark_outdated()
        if not (result := self._workspace.result):
            self.headline.setText("No result yet")
            self.details.clear()
            self.confusion.show_counts((), np.zeros((0, 0), int))
            self.figures.show_rows(_COLUMNS, ())
            return
        evaluation = result.inspection.evaluation
        lines = findings(evaluation)
        if dropped := evaluation.plan.dropped:
            lines.append(f"{len(dropped):,} images were not tested, such as {dropped[0].path} ({dropped[0].reason}).")
        lines += [f"{finding.message} (see Data)." for finding in result.findings]
        self.headline.setText(headline(evaluation))
        self.details.setText("\n".join(f"•  {line}" for line in lines))
        self.confusion.show_counts(evaluation.study.dataset.classes, evaluation.confusion)
        self.figures.show_rows(_COLUMNS, evaluation.class_figures)

    def _save_report(self) -> None:
        if result := self._workspace.result:
            contents = self._workspace.citing_label_file(result)
            self._workspace.save_as(
                "Save the report", "report.html", {"Web page": ".html"}, lambda path: write_report(path, *contents)
            )
