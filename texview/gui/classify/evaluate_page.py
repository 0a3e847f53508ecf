"""Step 2: the settings, the score, the confusion matrix and the figures for each class."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from texview.descriptors.base import BaseDescriptor
from texview.gui.classify.confusion import ConfusionView
from texview.gui.classify.parts import MARGIN, Bullets, side_by_side
from texview.gui.classify.settings_panel import SettingsPanel
from texview.gui.classify.tables import Cell, Column, Table
from texview.gui.classify.workspace import Workspace
from texview.gui.widgets.export import ask_to_save_view
from texview.gui.widgets.layout import button, column, holding, row, scrolling
from texview.gui.widgets.text import Label
from texview.reports.html import write_report
from texview.reports.summary import percent
from texview.reports.tables import figures_table, latex
from texview.session.classify.results import Result, evaluated

_COLUMNS = (
    Column("Class", lambda figures: Cell(figures.label)),
    Column("Images", lambda figures: Cell(f"{figures.images:,}", figures.images), 7),
    Column("Precision", lambda figures: Cell(percent(figures.precision), figures.precision or 0), 9),
    Column("Recall", lambda figures: Cell(percent(figures.recall), figures.recall or 0), 7),
)
_TABLE_TIP = "As CSV or LaTeX. Ctrl+C in any table copies all of it."
_OFFER = "A pretrained network often does better on such images. It is slower, and needs one download."


class EvaluatePage(QWidget):
    def __init__(self, workspace: Workspace, explorer_descriptor: Callable[[], BaseDescriptor]) -> None:
        super().__init__()
        self._workspace = workspace
        self.settings = SettingsPanel(workspace, explorer_descriptor)
        self.headline, self.details = Label(bold=True, scale=1.6, wrap=True), Bullets()
        self.warnings = Label(bold=True, wrap=True)
        self.outdated = Label(
            "The images, labels or settings have changed. Press Evaluate again.", bold=True, wrap=True
        )
        self.try_stronger = button("", self._try_stronger, "Evaluate again with the network's features added.")
        self._offer = holding(row((Label(_OFFER, wrap=True), 1), self.try_stronger))
        self.confusion = ConfusionView("Press Evaluate to learn how well these images can be told apart.")
        self.hint = Label("Click a cell to see its images. Counts are summed over all splits.", muted=True, wrap=True)
        self.figures = Table("Figures for each class", "Each class's precision and recall will appear here.")
        self.figures.setMinimumHeight(150)
        self.save_report = button(
            "Save report…", lambda: workspace.inspect(self._save_report), "One HTML file: data, figures and methods."
        )
        self.export_matrix = button("Export picture…", lambda: ask_to_save_view(self.confusion, "confusion"))
        self.export_counts = button("Export table…", self.confusion.export.ask_to_save, _TABLE_TIP)
        self.export_figures = button("Export table…", self.figures.export.ask_to_save, _TABLE_TIP)
        self.figures.export.latex = lambda: latex(figures_table(self.figures.rows), 1)
        words = column(self.headline, self.outdated, self.warnings, self._offer, self.details, (self.figures, 1))
        score = column((scrolling(holding(words)), 1), row(self.save_report, None, self.export_figures))
        matrix = column((self.confusion, 1), row((self.hint, 1), self.export_counts, self.export_matrix))
        self.setLayout(column(side_by_side((self.settings, 290), (score, 440), (matrix, 610)), margin=MARGIN))
        self.actions_needing_result: tuple[QWidget, ...] = (self.save_report, self.export_matrix, self.try_stronger)
        self.actions_needing_result += (self.export_counts, self.export_figures)
        workspace.follow(lambda state: state.result and state.result.score, self._show_result)
        workspace.follow(lambda state: (state.result, state.current_result), self._mark_outdated)

    def _mark_outdated(self) -> None:
        state = self._workspace.state
        self.outdated.setVisible(bool(state.result and not state.current_result))

    def _show_result(self) -> None:
        result = self._workspace.state.result
        stronger, warnings = result and result.stronger_descriptor, result.score.warnings if result else ()
        self._offer.setVisible(stronger is not None)
        self.try_stronger.setText(f"Try {stronger.title}" if stronger else "")
        self.warnings.setText("\n".join(f"⚠ {line}" for line in warnings))
        self.warnings.setVisible(bool(warnings))
        if not result:
            self.headline.setText("No result yet")
            self.details.show_lines(())
            self.confusion.show_counts((), np.zeros((0, 0), int))
            self.figures.show_rows(_COLUMNS, ())
            return
        score = result.score
        self.headline.setText(score.headline)
        self.details.show_lines(score.lines)
        self.confusion.show_counts(score.classes, score.confusion)
        self.figures.show_rows(_COLUMNS, score.figures)

    def _try_stronger(self) -> None:
        """The settings change only with the result, so a cancel, or a download that fails, leaves them as they were."""

        def done(result: Result) -> None:
            assert before
            workspace.set_options(**changes)
            workspace.accept(result)
            workspace.noticed.emit(f"Before, with {before.options.descriptor.title}: {before.score.headline}")

        workspace = self._workspace
        if before := workspace.state.result:
            changes: dict[str, Any] = {"descriptor": before.stronger_descriptor, "classifier": None}
            workspace.run(lambda data, options: evaluated(data, replace(options, **changes)), done)

    def _save_report(self) -> None:
        contents = self._workspace.state.cited_result()
        self._workspace.save_as(
            "Save the report", "report.html", {"Web page": ".html"}, lambda path: write_report(path, *contents)
        )
