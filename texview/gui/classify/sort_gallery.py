"""A grid of images in which a given label and a proposed one cannot be confused."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QRect, QSize, Qt
from PySide6.QtGui import QFont, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from texview.data.folders.dataset import Sample
from texview.gui.classify.gallery import Gallery
from texview.gui.classify.parts import paint_placeholder
from texview.gui.classify.tables import Index
from texview.gui.classify.thumbnails import Thumbnails
from texview.gui.widgets.text import tooltip

_SIDE = 114
_GAP = 5


class Caption(NamedTuple):
    """An image has a `given` label, a `proposed` one, or neither. `remark` goes on a second line."""

    given: str = ""
    proposed: str = ""
    remark: str = ""

    def __str__(self) -> str:
        return f"✓ {self.given}" if self.given else f"{self.proposed}?" if self.proposed else "no label"


class _Tile(QStyledItemDelegate):
    def __init__(self, gallery: "SortGallery", thumbnails: Thumbnails) -> None:
        super().__init__(gallery)
        self._gallery, self._thumbnails = gallery, thumbnails

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(_SIDE + 2 * _GAP, _SIDE + 2 * _GAP + 2 * option.fontMetrics.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        sample, area, palette = self._gallery.samples[index.row()], option.rect, option.palette
        caption, selected = self._gallery.caption_of(sample), bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        if selected:
            painter.fillRect(area.adjusted(1, 1, -1, -1), palette.highlight())
        self._thumbnails.paint(painter, QRect(area.x() + _GAP, area.y() + _GAP, _SIDE, _SIDE), sample.path, palette)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(palette.text().color())
            painter.drawRect(area.adjusted(1, 1, -2, -2))
        line = QRect(area.x() + _GAP, area.y() + _SIDE + _GAP + 2, _SIDE, option.fontMetrics.height())
        for text, given, proposed in ((str(caption), caption.given, caption.proposed), (caption.remark, "", "")):
            font = QFont(option.font)
            font.setBold(bool(given))
            font.setItalic(bool(proposed and not given))
            painter.setFont(font)
            ink = palette.highlightedText() if selected else palette.text() if given else palette.placeholderText()
            painter.setPen(ink.color())
            fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, _SIDE)
            painter.drawText(line, Qt.AlignmentFlag.AlignCenter, fitted)
            line.translate(0, line.height())
        painter.restore()


class SortGallery(Gallery):
    def __init__(self, thumbnails: Thumbnails, caption_of: Callable[[Sample], Caption]) -> None:
        super().__init__(thumbnails)
        self.caption_of, self.placeholder = caption_of, ""
        self.setItemDelegate(_Tile(self, thumbnails))
        self.setAccessibleName("Images to sort")

    @property
    def current(self) -> Sample | None:
        return self.samples[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def select(self, rows: Sequence[int]) -> None:
        selection, model = QItemSelection(), self.model()
        for row in rows:
            selection.select(model.index(row, 0), model.index(row, 0))
        if self.samples:
            self.setCurrentIndex(model.index(rows[0] if rows else 0, 0))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self.indexAt(event.pos())).isValid():
            sample = self.samples[index.row()]
            QToolTip.showText(event.globalPos(), tooltip(f"{sample.name}\n{self.caption_of(sample)}"), self)
            return True
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.samples:
            paint_placeholder(self.viewport(), self.placeholder)
