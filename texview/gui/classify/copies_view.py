"""Sets of copies, each in a row with its images side by side. Only what is in view is ever decoded."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from PySide6.QtCore import QEvent, QModelIndex, QPoint, QRect, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QFont, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from texview.evaluation.relations import Copy, CopySet
from texview.gui.classify.parts import paint_placeholder
from texview.gui.classify.tables import Index
from texview.gui.classify.thumbnails import Thumbnails
from texview.gui.widgets.text import tooltip

_SIDE = 128
_WIDTH = 176
_GAP = 8


def _likeness(copy: Copy) -> str:
    if not (copy.pair and copy.pair.strength):
        return ""
    return f"match {copy.pair.strength:.0%}" + ("" if copy.pair.same_picture else f", overlap {copy.pair.overlap:.0%}")


class _Row(QStyledItemDelegate):
    def __init__(self, view: "CopiesView", thumbnails: Thumbnails) -> None:
        super().__init__(view)
        self._view, self._thumbnails = view, thumbnails

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(_WIDTH, _SIDE + 3 * _GAP + 4 * option.fontMetrics.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        heading, copies = self._view.rows[index.row()]
        area, palette, metrics = option.rect, option.palette, option.fontMetrics
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        if selected:
            painter.fillRect(area, palette.highlight())
        if heading and index.row():
            painter.setPen(palette.mid().color())
            painter.drawLine(area.topLeft(), area.topRight())
        strong, muted = (palette.highlightedText(),) * 2 if selected else (palette.text(), palette.placeholderText())
        bold = QFont(option.font)
        bold.setBold(True)
        painter.setFont(bold)
        painter.setPen(strong.color())
        words = painter.fontMetrics().elidedText(heading, Qt.TextElideMode.ElideRight, area.width() - 2 * _GAP)
        painter.drawText(area.adjusted(_GAP, _GAP // 2, 0, 0), words)
        painter.setFont(option.font)
        for column, copy in enumerate(copies):
            left, top = area.x() + _GAP + column * _WIDTH, area.y() + _GAP + metrics.height()
            self._thumbnails.paint(painter, QRect(left, top, _WIDTH - _GAP, _SIDE), copy.sample.path, palette)
            name = f"{copy.sample.label}: {PurePosixPath(copy.sample.name).name}"
            for line, text in enumerate((name, copy.pair.kind if copy.pair else "", _likeness(copy))):
                painter.setPen((muted if line else strong).color())
                place = QRect(left, top + _SIDE + _GAP // 2 + line * metrics.height(), _WIDTH - _GAP, metrics.height())
                words = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, place.width())
                painter.drawText(place, Qt.AlignmentFlag.AlignHCenter, words)
        painter.restore()


class CopiesView(QListView):
    """A set that is wider than the view goes on in further rows, which have no heading."""

    image_opened = Signal(str)

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.rows: list[tuple[str, Sequence[Copy]]] = []
        self._sets: Sequence[CopySet] = ()
        self._columns = 2
        self._texts = QStringListModel(self)
        self.setModel(self._texts)
        self.setItemDelegate(_Row(self, thumbnails))
        self.setAccessibleName("Sets of copies")
        self.setUniformItemSizes(True)
        self.setMinimumWidth(2 * _WIDTH + 4 * _GAP)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        thumbnails.loaded.connect(self.viewport().update)
        self.activated.connect(self._open_last)

    def show_sets(self, sets: Sequence[CopySet]) -> None:
        if sets != self._sets:
            self._sets = sets
            self._lay_out()

    def _lay_out(self) -> None:
        self.rows = []
        for found in self._sets:
            heading = f"{len(found.copies):,} copies" + (" with different labels" if found.labels_differ else "")
            for start in range(0, len(found.copies), self._columns):
                self.rows.append(("" if start else heading, found.copies[start : start + self._columns]))
        self._texts.setStringList([f"{head} {', '.join(c.sample.name for c in copies)}" for head, copies in self.rows])
        self.verticalScrollBar().setSingleStep(_SIDE // 3)

    def _copy_at(self, point: QPoint) -> Copy | None:
        index, column = self.indexAt(point), max(0, point.x() - _GAP) // _WIDTH
        copies = self.rows[index.row()][1] if index.isValid() else ()
        return copies[column] if column < len(copies) else None

    def _open_last(self, index: QModelIndex) -> None:
        self.image_opened.emit(self.rows[index.row()][1][-1].sample.path)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if copy := self._copy_at(event.position().toPoint()):
            self.image_opened.emit(copy.sample.path)

    def viewportEvent(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and (copy := self._copy_at(event.pos()))):
            return super().viewportEvent(event)
        text = copy.sample.name
        if copy.pair and copy.original:
            text += f"\nAgainst {copy.original.name}: {copy.pair.kind}\n{_likeness(copy)}".rstrip()
        QToolTip.showText(event.globalPos(), tooltip(text), self)
        return True

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if (columns := max(2, (self.width() - 4 * _GAP) // _WIDTH)) != self._columns:
            self._columns = columns
            self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            paint_placeholder(self.viewport(), "No copies were found.")
