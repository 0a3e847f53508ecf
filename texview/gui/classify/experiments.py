"""The papers' experiments: a table of runs, and sweeps. Both use the Evaluate page's settings."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

# isort: split
import pyqtgraph as pg

from texview.classifiers.registry import CLASSIFIERS
from texview.descriptors.registry import descriptor_named
from texview.descriptors.registry import descriptors as known
from texview.evaluation.comparison import Comparison, compare, published
from texview.evaluation.sweepable import sweepable
from texview.evaluation.sweeps import CAUTION, Sweep, sweep
from texview.gui import dialogs, theme
from texview.gui.classify.parts import choice, form, named
from texview.gui.classify.tables import Cell, Column, Table
from texview.gui.classify.workspace import Workspace
from texview.gui.widgets.layout import button, column, row
from texview.gui.widgets.plot import Curve, Plot
from texview.gui.widgets.text import Label
from texview.reports.plots import write_sweep
from texview.reports.tables import comparison_table, write_comparison

_SHARED = "The protocol, the seed and the other settings are those on the Evaluate page."


def _ticks(titles: dict[str, str], ticked: tuple[str, ...]) -> dict[str, QCheckBox]:
    boxes = {key: QCheckBox(title) for key, title in titles.items()}
    for key in ticked:
        boxes[key].setChecked(True)
    return boxes


class ComparePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.comparison: Comparison | None = None
        self.descriptors = _ticks(
            {name: kind.title for name, kind in known().items()}, ("fusion", "catex", "diffusion")
        )
        short = {key: kind.short_title for key, kind in CLASSIFIERS.items()}
        self.classifiers = _ticks(short, ("shrinkage-lda", "lda"))
        self.run = button("Compare", self._run, "Run each ticked descriptor with each ticked classifier.")
        self.paper = choice(
            "Published figures", {}, self._fill, "Offered where the number of images and the protocol match a paper's."
        )
        self.export = button("Export…", self._export, "As CSV or LaTeX.")
        self.table, self.note = Table("Runs", f"Press Compare. {_SHARED}"), Label(muted=True, wrap=True)
        self.table.setSortingEnabled(False)
        picks = form(
            ("Descriptors", row(*self.descriptors.values(), None)),
            ("Classifiers", row(*self.classifiers.values(), None)),
        )
        actions = row(self.run, None, Label("Published figures"), self.paper, self.export)
        self.setLayout(
            column(Label("Compare on the same splits", bold=True), picks, actions, (self.table, 1), self.note)
        )
        workspace.opened.connect(self._show)
        self._show()

    def _run(self) -> None:
        dataset, options = self._workspace.dataset, self._workspace.options
        assert dataset
        descriptors = [
            options.descriptor if name == options.descriptor.name else descriptor_named(name)
            for name, box in self.descriptors.items()
            if box.isChecked()
        ]
        classifiers: list[str | None] = [name for name, box in self.classifiers.items() if box.isChecked()]
        self._workspace.jobs.start(lambda: compare(dataset, options, descriptors, classifiers or [None]), self._show)

    def _show(self, comparison: Comparison | None = None) -> None:
        self.comparison, papers = comparison, comparison.papers if comparison else ()
        self.paper.clear()
        self.paper.addItem("Hidden" if papers else "None match" if comparison else "After a run", None)
        for key in papers:
            self.paper.addItem(published()[key]["title"], key)
        self.paper.setEnabled(bool(papers))
        self.paper.setCurrentIndex(int(len(papers) == 1))
        self.export.setEnabled(comparison is not None)
        paired = "Each interval is paired with LBP's splits, and allows for their overlap."
        self.note.setText(f"By {comparison.protocol}. {paired}" if comparison else "")

    def _fill(self, paper: str | None) -> None:
        def cell(index: int, texts: list[str]) -> Cell:
            return Cell(texts[index], 0 if index > 1 else None)

        header, *rows = comparison_table(self.comparison, paper) if self.comparison else [[]]
        widths = [0, 0, *(max(len(title), 9) for title in header[2:])]
        self.table.show_rows([Column(title, partial(cell, i), widths[i]) for i, title in enumerate(header)], rows)

    def _export(self) -> None:
        if self.comparison:
            write = partial(write_comparison, comparison=self.comparison, paper=self.paper.currentData())
            self._workspace.save_as("Export the table", "runs.csv", {"CSV table": ".csv", "LaTeX table": ".tex"}, write)


class SweepPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.sweep: Sweep | None = None
        titles = {key: one.axis for key, one in sweepable(descriptor_named()).items()}
        self.setting = choice("Setting to sweep", titles, self._suggest)
        self.values = named("Values to try, with spaces between", QLineEdit())
        self.run, self.export = button("Sweep", self._run, _SHARED), button("Export…", self._export, "As SVG or CSV.")
        self.plot, self.note = Plot("", "Accuracy ± deviation, %"), Label(muted=True, wrap=True)
        self._bars = pg.ErrorBarItem(x=np.zeros(0), y=np.zeros(0), pen=theme.SERIES[0])
        self.plot.addItem(self._bars)
        picks = form(("Setting", self.setting), ("Values", self.values))
        heading = Label("Accuracy against one setting", bold=True)
        self.setLayout(column(heading, picks, row(self.run, None, self.export), (self.plot, 1), self.note))
        workspace.opened.connect(self._show)
        self._suggest(self.setting.currentData())
        self._show()

    def _suggest(self, setting: str) -> None:
        self.values.setText("  ".join(f"{value:g}" for value in sweepable(descriptor_named())[setting].usual))

    def _run(self) -> None:
        dataset, options, setting = self._workspace.dataset, self._workspace.options, self.setting.currentData()
        assert dataset
        try:
            values = [float(word.strip(",;")) for word in self.values.text().split()]
        except ValueError:
            dialogs.show_message(self, "The values must be numbers with spaces between them, such as 0.05 0.1 0.25.")
            return
        self._workspace.jobs.start(lambda: sweep(dataset, options, setting, values), self._show)

    def _show(self, result: Sweep | None = None) -> None:
        self.sweep, shown = result, result or Sweep("", "", (), (), (), (), ())
        means, spreads = 100 * np.array(shown.accuracies), 100 * np.array(shown.deviations)
        self.plot.set_title(CAUTION if result else "Press Sweep to draw the curve.")
        self.plot.set_labels(shown.axis, "Accuracy ± deviation, %")
        self.plot.set_curves([Curve("", shown.values, means, dots=True)] if result else [])
        self._bars.setData(x=np.array(shown.values), y=means, height=2 * spreads)
        for side in ("left", "bottom"):
            self.plot.plotItem.showAxis(side, result is not None)
        self.note.setText(" ".join([f"{shown.title}.", *shown.notes]) if result else "")
        self.export.setEnabled(result is not None)

    def _export(self) -> None:
        if self.sweep:
            kinds = {"SVG drawing": ".svg", "CSV table": ".csv"}
            self._workspace.save_as("Export the sweep", "sweep.svg", kinds, partial(write_sweep, sweep=self.sweep))
