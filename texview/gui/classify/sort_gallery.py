"""A grid of images in which a given label and a proposed one cannot be confused."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QRect, Qt
from PySide6.QtGui import QFont, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem, QToolTip

from texview.data.folders.dataset import Sample
from texview.gui.classify.gallery import Gallery, Tile
from texview.gui.classify.parts import paint_placeholder
from texview.gui.classify.thumbnails import Thumbnails
from texview.gui.widgets.text import tooltip


class Caption(NamedTuple):
    """An image has a `given` label, a `proposed` one, or neither. `remark` goes on a second line."""

    given: str = ""
    proposed: str = ""
    remark: str = ""

    def __str__(self) -> str:
        return f"✓ {self.given}" if self.given else f"{self.proposed}?" if self.proposed else "no label"


class _CaptionedTile(Tile):
    side = 114
    _gallery: "SortGallery"

    def paint_text(self, painter: QPainter, area: QRect, sample: Sample, option: QStyleOptionViewItem) -> None:
        caption, quiet = self._gallery.caption_of(sample), painter.pen().color()
        strong = quiet if option.state & QStyle.StateFlag.State_Selected else option.palette.text().color()
        for text, given, proposed in ((str(caption), caption.given, caption.proposed), (caption.remark, "", "")):
            font = QFont(option.font)
            font.setBold(bool(given))
            font.setItalic(bool(proposed and not given))
            painter.setFont(font)
            painter.setPen(strong if given else quiet)
            fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, self.side)
            painter.drawText(area, Qt.AlignmentFlag.AlignHCenter, fitted)
            area = area.translated(0, option.fontMetrics.height())


class SortGallery(Gallery):
    def __init__(self, thumbnails: Thumbnails, caption_of: Callable[[Sample], Caption]) -> None:
        super().__init__(thumbnails)
        self.caption_of, self.placeholder = caption_of, ""
        self.setItemDelegate(_CaptionedTile(self, thumbnails))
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
