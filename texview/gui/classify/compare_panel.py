"""The table of runs. Each press of Compare adds to it."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from texview.classifiers.registry import CLASSIFIERS
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.registry import descriptors
from texview.evaluation.comparison import Comparison, compare, published
from texview.evaluation.options import Options
from texview.gui.classify.parts import choice, form, offer, tick
from texview.gui.classify.remembered import remembered
from texview.gui.classify.tables import Cell, Column, Table
from texview.gui.classify.workspace import Workspace
from texview.gui.widgets.layout import button, column, row
from texview.gui.widgets.text import Label
from texview.reports.tables import comparison_table, write_comparison
from texview.session.classify.folder import Data
from texview.session.classify.results import RunTable, accumulated

_TICKS_IN_A_ROW = 7
_PLACEHOLDER = "Press Compare. Then change a setting on the left and press it again: the new runs join the table."
_PAIRED = "Each interval is paired with the baseline's splits, and allows for their overlap."


class ComparePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.own = remembered(workspace, "compare.own", tick("", True))
        self.descriptors: dict[str, QCheckBox] = {}
        self._grid = QGridLayout()
        usual = {kind.classifier for kind in descriptors().values() if kind.compared_by_default}
        self.classifiers = {
            name: self._tick(f"classifier.{name}", kind.short_title, name in usual)
            for name, kind in CLASSIFIERS.items()
        }
        self.run = button("Compare", self._run, "Run each ticked descriptor with each ticked classifier.")
        self.tables = choice(
            "Table of runs", {}, self._show, "Runs on other images, labels or splits have a table of their own."
        )
        self.tables.setMinimumContentsLength(28)
        self.paper = choice(
            "Published figures", {}, self._choose_paper,
            "Offered where the number of images and the protocol match a paper's.",
        )  # fmt: skip
        self.remove = button("Remove", self._remove, "Take the selected runs out of the table.")
        self.export = button("Export…", self._export, "As CSV or LaTeX.")
        self.table, self.note = Table("Runs", _PLACEHOLDER), Label(muted=True, wrap=True)
        self.table.setSortingEnabled(False)
        picks = form(
            ("As set here", self.own),
            ("At their defaults", row(self._grid, None)),
            ("Classifiers", row(*self.classifiers.values(), None)),
        )
        actions = row(self.run, self.tables, None, Label("Published figures"), self.paper, self.remove, self.export)
        self.setLayout(column(picks, actions, (self.table, 1), self.note))
        self.table.selectionModel().selectionChanged.connect(self._enable)
        workspace.plugins_changed.connect(self._list_descriptors)
        workspace.follow(lambda state: state.options, self._name_own)
        workspace.follow(lambda state: (state.tables,), self._list_tables)
        self._list_descriptors()

    @property
    def comparison(self) -> Comparison | None:
        tables = self._workspace.state.tables
        return tables[self.tables.currentIndex()].comparison if tables else None

    def _tick(self, name: str, title: str, ticked: bool) -> QCheckBox:
        remembered(self._workspace, f"compare.{name}", box := tick(title, ticked))
        return box

    def _name_own(self) -> None:
        title = self._workspace.state.options.descriptor.full_title
        self.own.setText(self.fontMetrics().elidedText(title, self.table.textElideMode(), 640).replace("&", "&&"))

    def _list_descriptors(self) -> None:
        for name, kind in descriptors().items():
            if name not in self.descriptors:
                box = self._tick(f"descriptor.{name}", kind.title, kind.compared_by_default)
                self._grid.addWidget(box, *divmod(len(self.descriptors), _TICKS_IN_A_ROW))
                self.descriptors[name] = box
        for name, box in self.descriptors.items():
            box.setHidden(name not in descriptors())

    def _run(self) -> None:
        def work(data: Data, options: Options) -> RunTable:
            chosen: list[BaseDescriptor] = [options.descriptor] if own else []
            # As options would hold them, so that the same descriptor is run only once.
            chosen += [Options(kind()).descriptor for kind in kinds]
            return RunTable.of(data, options, compare(data.masked_dataset(), options, chosen, classifiers or [None]))

        own = self.own.isChecked()
        kinds = [kind for name, kind in descriptors().items() if self.descriptors[name].isChecked()]
        classifiers: list[str | None] = [name for name, box in self.classifiers.items() if box.isChecked()]
        workspace = self._workspace
        workspace.run(work, lambda table: workspace.amend(tables=accumulated(workspace.state.tables, table)))

    def _list_tables(self) -> None:
        tables = self._workspace.state.tables
        titles = {str(number): f"{number}: {table.comparison.protocol}" for number, table in enumerate(tables, 1)}
        offer(self.tables, titles, str(len(tables)))
        self.tables.setVisible(len(tables) > 1)
        self._show()

    def _show(self, *_: object) -> None:
        def cell(index: int, texts: list[str]) -> Cell:
            return Cell(texts[index], 0 if index > 1 else None)

        comparison = self.comparison
        papers = comparison.papers if comparison else ()
        none = "Hidden" if papers else "None match" if comparison else "After a run"
        chosen = self._workspace.state.view.get("compare.paper", papers[0] if len(papers) == 1 else "")
        offer(self.paper, {"": none} | {key: published()[key]["title"] for key in papers}, chosen)
        self.paper.setEnabled(bool(papers))
        self.note.setText(" ".join([f"By {comparison.protocol}.", _PAIRED, *comparison.faults]) if comparison else "")
        header, *rows = comparison_table(comparison, self.paper.currentData()) if comparison else [[]]
        widths = [0, 0, *(max(len(title), 9) for title in header[2:])]
        self.table.show_rows([Column(title, partial(cell, i), widths[i]) for i, title in enumerate(header)], rows)
        self._enable()

    def _choose_paper(self, paper: str) -> None:
        self._workspace.set_view("compare.paper", paper)
        self._show()

    def _enable(self, *_: object) -> None:
        self.export.setEnabled(self.comparison is not None)
        self.remove.setEnabled(bool(self.table.selected_rows))

    def _remove(self) -> None:
        tables, place = self._workspace.state.tables, self.tables.currentIndex()
        left = tables[place].without({index.row() for index in self.table.selectionModel().selectedRows()})
        self._workspace.edit(tables=(*tables[:place], *tables[place + 1 :], *filter(None, [left])))

    def _export(self) -> None:
        if self.comparison:
            write = partial(write_comparison, comparison=self.comparison, paper=self.paper.currentData(), bom=True)
            self._workspace.save_as("Export the table", "runs.csv", {"CSV table": ".csv", "LaTeX table": ".tex"}, write)
