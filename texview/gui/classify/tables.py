"""A sortable table of any number of rows, whose cells are made only when they are shown."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from texview.data.folders.text import natural_key
from texview.gui.classify.parts import paint_placeholder
from texview.gui.classify.thumbnails import Thumbnails
from texview.gui.widgets.table_export import TableExport
from texview.gui.widgets.text import tooltip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_THUMBNAIL_SIDE = 56
_PADDING = 4
_NUMBER = re.compile(r"−?[\d,.]+%?")
_MOST_FITTED_ROWS = 300


class Cell(NamedTuple):
    """With `number`, the cell is aligned and sorted as one. `image` is the path of a thumbnail to show.

    `plain` is what a copy or a file gets, where the text is shortened for the screen.
    """

    text: str = ""
    number: float | None = None
    image: str = ""
    tip: str = ""
    plain: str = ""


class Column(NamedTuple):
    """`width` is in characters; columns with none share what is left."""

    title: str
    cell: Callable[[Any], Cell]
    width: int = 0


def _plain(cell: Cell) -> str:
    """On one line, and a number in the form that a spreadsheet reads as one."""
    text = cell.text.replace("\n", " ")
    if cell.number is None:
        return text
    text = text.replace("+", "")  # It would begin a formula.
    return text.replace(",", "").replace("−", "-") if _NUMBER.fullmatch(text) else text


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = ()
        self.rows: list[Any] = []

    def cell(self, index: Index) -> Cell:
        return self.columns[index.column()].cell(self.rows[index.row()])

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        named = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self.columns[section].title if named and section < len(self.columns) else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            # A number stays on one line, and clear of the next column.
            cell = self.cell(index)
            return cell.text if cell.number is None else f" {cell.text} ".replace(" ", "\N{NO-BREAK SPACE}")
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self.cell(index).tip or self.cell(index).text)
        if role == Qt.ItemDataRole.TextAlignmentRole and self.cell(index).number is not None:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """The selection moves with its rows."""

        def key(place: int) -> tuple:
            cell = self.columns[column].cell(self.rows[place])
            return (0, natural_key(cell.text)) if cell.number is None else (1, cell.number)

        if 0 <= column < len(self.columns):
            self.layoutAboutToBeChanged.emit()
            places = sorted(range(len(self.rows)), key=key, reverse=order == Qt.SortOrder.DescendingOrder)
            self.rows = [self.rows[place] for place in places]
            now, held = {old: new for new, old in enumerate(places)}, self.persistentIndexList()
            self.changePersistentIndexList(held, [self.index(now[index.row()], index.column()) for index in held])
            self.layoutChanged.emit()


class _WithThumbnail(QStyledItemDelegate):
    def __init__(self, model: _Model, thumbnails: Thumbnails) -> None:
        super().__init__(model)
        self._model, self._thumbnails = model, thumbnails

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if path := self._model.cell(index).image:
            area = QRect(option.rect)
            side = area.height() - 2 * _PADDING
            self._thumbnails.paint(
                painter, QRect(area.x() + _PADDING, area.y() + _PADDING, side, side), path, option.palette
            )
            option = QStyleOptionViewItem(option)
            option.rect = area.adjusted(area.height(), 0, 0, 0)
        super().paint(painter, option, index)


class Table(QTableView):
    """`picked` gives the current row's value, and `image_opened` a thumbnail's path on double-click or Enter."""

    picked = Signal(object)
    image_opened = Signal(str)

    def __init__(self, name: str, placeholder: str = "", thumbnails: Thumbnails | None = None) -> None:
        super().__init__()
        self.placeholder = placeholder
        self._model = _Model(self)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self._fits_rows = thumbnails is None
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.verticalHeader().setMinimumSectionSize(self.fontMetrics().height() + 2 * _PADDING)
        if self._fits_rows:
            self.horizontalHeader().sectionResized.connect(lambda *_: self.verticalHeader().doItemsLayout())
        if thumbnails:
            self.setItemDelegate(_WithThumbnail(self._model, thumbnails))
            self.verticalHeader().setDefaultSectionSize(_THUMBNAIL_SIDE + 2 * _PADDING)
            thumbnails.loaded.connect(self.viewport().update)
        self.selectionModel().currentRowChanged.connect(self._pick)
        self.activated.connect(self._open)
        self.export = TableExport(self, name.lower(), self.all_cells)

    @property
    def rows(self) -> list[Any]:
        return self._model.rows

    @property
    def selected_rows(self) -> list[Any]:
        return [self.rows[index.row()] for index in self.selectionModel().selectedRows()]

    def all_cells(self) -> list[list[str]]:
        """The headings, and then every row in the order shown."""
        columns = self._model.columns
        rows = ([column.cell(row) for column in columns] for row in self.rows)
        texts = ([cell.plain or _plain(cell) for cell in cells] for cells in rows)
        return [[column.title for column in columns], *texts]

    def show_rows(self, columns: Sequence[Column], rows: Sequence[Any]) -> None:
        """Under the same headings as before, the rows take the order that the user chose."""
        same = [column.title for column in columns] == [column.title for column in self._model.columns]
        self._model.beginResetModel()
        self._model.columns, self._model.rows = columns, list(rows)
        self._model.endResetModel()
        modes, header, digit = (
            QHeaderView.ResizeMode,
            self.horizontalHeader(),
            self.fontMetrics().horizontalAdvance("0"),
        )
        # In a list short enough to measure, long names wrap and numbers are never cut short.
        fitted = self._fits_rows and len(rows) <= _MOST_FITTED_ROWS
        self.verticalHeader().setSectionResizeMode(modes.ResizeToContents if fitted else modes.Fixed)
        header.setMinimumSectionSize(8 * digit + (0 if self._fits_rows else _THUMBNAIL_SIDE // 2))
        if same:
            self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        else:
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        for index, column in enumerate(columns):
            sized = modes.ResizeToContents if fitted else modes.Interactive
            header.setSectionResizeMode(index, sized if column.width else modes.Stretch)
            if column.width and not fitted:
                header.resizeSection(index, digit * column.width + 12)

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid():
            self.picked.emit(self.rows[index.row()])

    def _open(self, index: QModelIndex) -> None:
        if path := self._model.cell(index).image or self._model.cell(index.siblingAtColumn(0)).image:
            self.image_opened.emit(path)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            paint_placeholder(self.viewport(), self.placeholder)
