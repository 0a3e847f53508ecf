"""Accuracy against one setting."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from texview.evaluation.sweepable import sweepable
from texview.evaluation.sweeps import sweep
from texview.gui import dialogs
from texview.gui.classify.parts import choice, named, offer
from texview.gui.classify.workspace import Workspace
from texview.gui.widgets.accuracy_view import AccuracyView
from texview.gui.widgets.layout import button, column, row
from texview.gui.widgets.text import Label
from texview.reports.plots import sweep_plot, write_sweep


class SweepPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setting = choice("Setting to sweep", {}, partial(workspace.set_view, "sweep.setting"))
        self.setting.setMinimumContentsLength(28)
        self.values = named("Values to try, with spaces between", QLineEdit())
        self.values.textEdited.connect(lambda text: workspace.set_view(self._values_name, text))
        self.run = button("Sweep", self._run, "Evaluate at each value, on the same splits.")
        self.export = button("Export…", self._export, "As SVG or CSV.")
        self.view = AccuracyView("Accuracy against the setting", "Press Sweep to draw the curve.")
        self.note = Label(muted=True, wrap=True)
        picks = row(Label("Setting"), self.setting, Label("Values"), (self.values, 1), self.run, self.export)
        self.setLayout(column(picks, (self.view, 1), self.note))
        workspace.plugins_changed.connect(self._list_settings)
        workspace.follow(lambda state: (state.options, state.view), self._list_settings)
        workspace.follow(lambda state: state.sweep, self._show)

    @property
    def _values_name(self) -> str:
        return f"sweep.values.{self.setting.currentData()}"

    def _list_settings(self) -> None:
        state = self._workspace.state
        own, settings = state.options.descriptor, sweepable(state.options.descriptor)
        titles = {
            name: one.axis if one.descriptor is own else f"{one.axis} ({one.descriptor.title})"
            for name, one in sorted(settings.items(), key=lambda item: item[0] not in own.parameters)
        }
        offer(self.setting, titles, state.view.get("sweep.setting", ""))
        usual = "  ".join(f"{value:g}" for value in settings[self.setting.currentData()].usual)
        if (text := str(state.view.get(self._values_name, usual))) != self.values.text():
            self.values.setText(text)

    def _run(self) -> None:
        setting = self.setting.currentData()
        try:
            values = [float(word.strip(",;")) for word in self.values.text().split()]
        except ValueError:
            dialogs.show_message(self, "The values must be numbers with spaces between them, such as 0.05 0.1 0.25.")
            return
        self._workspace.run(
            lambda data, options: sweep(data.masked_dataset(), options, setting, values),
            lambda result: self._workspace.amend(sweep=result),
        )

    def _show(self) -> None:
        result = self._workspace.state.sweep
        self.view.show_plot(sweep_plot(result) if result else None)
        self.note.setText(" ".join(result.notes) if result else "")
        self.export.setEnabled(result is not None)

    def _export(self) -> None:
        if result := self._workspace.state.sweep:
            kinds = {"SVG drawing": ".svg", "CSV table": ".csv"}
            self._workspace.save_as(
                "Export the sweep", "sweep.svg", kinds, partial(write_sweep, sweep=result, bom=True)
            )
