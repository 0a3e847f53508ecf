"""Copying a table whole, and saving it as CSV or LaTeX."""

import csv
import html
import io
from collections.abc import Callable, Sequence

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QComboBox, QTableView, QWidget

from texview.core.errors import InputError
from texview.core.files import guarded, write_csv, write_text
from texview.gui import dialogs

Rows = Sequence[Sequence[object]]


def shown_rows(view: QTableView) -> Rows:
    """The headings and every cell's text, as they are on the screen."""
    model, sides = view.model(), Qt.Orientation
    columns = [column for column in range(model.columnCount()) if not view.isColumnHidden(column)]

    def text(row: int, column: int) -> str:
        widget = view.indexWidget(index := model.index(row, column))
        return widget.currentText() if isinstance(widget, QComboBox) else str(index.data() or "")

    rows = [[model.headerData(column, sides.Horizontal) for column in columns]]
    rows += [[text(row, column) for column in columns] for row in range(model.rowCount())]
    if view.verticalHeader().isHidden():
        return rows
    return [[model.headerData(row, sides.Vertical) if row >= 0 else "", *cells] for row, cells in enumerate(rows, -1)]


def copy_rows(rows: Rows) -> None:
    """With tabs for a spreadsheet, and as HTML for a word processor."""
    cells, text, data = [[guarded(cell) for cell in row] for row in rows], io.StringIO(), QMimeData()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(cells)
    lines = ("".join(f"<td>{html.escape(str(cell))}</td>" for cell in row) for row in cells)
    data.setText(text.getvalue())
    data.setHtml(f'<meta charset="utf-8"><table><tr>{"</tr><tr>".join(lines)}</tr></table>')
    QApplication.clipboard().setMimeData(data)


class TableExport:
    """Gives a widget Ctrl+C, and a menu on right-click or the Menu key. `name` is suggested for the file."""

    def __init__(
        self, widget: QWidget, name: str, rows: Callable[[], Rows], latex: Callable[[], str] | None = None
    ) -> None:
        self._widget, self._name, self._rows, self.latex = widget, name, rows, latex
        self.copy_action, self.save_action = QAction("Copy the table", widget), QAction("Export the table…", widget)
        self.copy_action.setShortcuts(QKeySequence.StandardKey.Copy)
        self.copy_action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.copy_action.triggered.connect(lambda: self.copy())
        self.save_action.triggered.connect(lambda: self.ask_to_save())
        widget.addActions([self.copy_action, self.save_action])
        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    @classmethod
    def of(cls, view: QTableView, name: str) -> "TableExport":
        return cls(view, name, lambda: shown_rows(view))

    def copy(self) -> None:
        if len(rows := self._rows()) > 1:
            copy_rows(rows)

    def ask_to_save(self) -> None:
        def save(path: str) -> None:
            try:
                if path.lower().endswith(".tex"):
                    write_text(path, latex)
                else:
                    write_csv(path, rows, bom=True)
            except InputError as error:
                dialogs.show_message(self._widget, str(error))

        if len(rows := self._rows()) < 2:
            dialogs.show_message(self._widget, "The table is empty.", warning=False)
            return
        latex = self.latex() if self.latex else ""
        kinds = {"CSV table": ".csv"} | ({"LaTeX table": ".tex"} if latex else {})
        dialogs.ask_save_path(self._widget, "Export the table", f"{self._name}.csv", kinds, save)
