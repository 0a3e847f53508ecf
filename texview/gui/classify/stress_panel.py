"""How the held-out accuracy falls as the photographs change."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from texview.core.files import write_csv
from texview.evaluation.stress import StressTest
from texview.features.changes import CHANGES
from texview.gui.classify.workspace import Workspace
from texview.gui.widgets.accuracy_view import AccuracyView
from texview.gui.widgets.layout import button, column, holding, row, scrolling
from texview.gui.widgets.text import Label
from texview.reports.stress import stress_plots, stress_table

_PLOTS_IN_A_ROW = 3
_PURPOSE = "Learn what to keep constant when you take new photographs. Held-out images are changed, and named again."


class StressPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.run = button("Run the stress test", partial(workspace.inspect, self._run), _PURPOSE)
        self.export, self.summary = button("Export CSV…", self._export), Label(wrap=True)
        self.views = [AccuracyView(change.name.capitalize(), change.name.capitalize()) for change in CHANGES]
        self.advice = [Label(wrap=True) for _ in CHANGES]
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        for place, (view, advice) in enumerate(zip(self.views, self.advice, strict=True)):
            line, across = divmod(place, _PLOTS_IN_A_ROW)
            advice.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
            grid.addWidget(view, 2 * line, across)
            grid.addWidget(advice, 2 * line + 1, across)
            grid.setRowStretch(2 * line, 1)
            grid.setColumnStretch(across, 1)
        self.setLayout(column(row(self.run, (self.summary, 1), self.export), (scrolling(holding(grid)), 1)))
        workspace.jobs.busy_changed.connect(self._enable)
        workspace.follow(lambda state: state.result, self._show)

    @property
    def test(self) -> StressTest | None:
        result = self._workspace.state.result
        return result.stress if result else None

    def _run(self) -> None:
        if (result := self._workspace.state.result) and result.inspection:
            self._workspace.jobs.start(
                result.inspection.stress, lambda test: self._workspace.amend(result=replace(result, stress=test))
            )

    def _show(self) -> None:
        test = self.test
        self.summary.setText(test.summary if test else _PURPOSE)
        found = dict(enumerate(zip(stress_plots(test), test.curves, strict=True))) if test else {}
        for place, (view, advice) in enumerate(zip(self.views, self.advice, strict=True)):
            view.show_plot(found[place][0] if place in found else None)
            advice.setText(found[place][1].advice if place in found else "")
        self._enable()

    def _enable(self, *_: object) -> None:
        self.run.setEnabled(not (self._workspace.jobs.busy or self.test))
        self.export.setEnabled(self.test is not None)

    def _export(self) -> None:
        if test := self.test:
            write = partial(write_csv, rows=stress_table(test), bom=True)
            self._workspace.save_as("Export the stress test", "stress.csv", {"CSV table": ".csv"}, write)
