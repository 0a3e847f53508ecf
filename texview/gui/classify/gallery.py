"""A grid of thumbnails. Only what is in view is ever decoded or asked about."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from PySide6.QtCore import QModelIndex, QRect, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from texview.data.folders.dataset import Sample
from texview.gui.classify.tables import Index
from texview.gui.classify.thumbnails import Thumbnails

_GAP = 5


class Tile(QStyledItemDelegate):
    """A thumbnail over two lines of text."""

    side = 104

    def __init__(self, gallery: "Gallery", thumbnails: Thumbnails) -> None:
        super().__init__(gallery)
        self._gallery, self._thumbnails = gallery, thumbnails

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(self.side + 2 * _GAP, self.side + 2 * _GAP + 2 * option.fontMetrics.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        sample, area, palette = self._gallery.samples[index.row()], option.rect, option.palette
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        if selected:
            painter.fillRect(area.adjusted(1, 1, -1, -1), palette.highlight())
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(palette.text().color())
            painter.drawRect(area.adjusted(1, 1, -2, -2))
        painter.setPen((palette.highlightedText() if selected else palette.placeholderText()).color())
        picture = QRect(area.x() + _GAP, area.y() + _GAP, self.side, self.side)
        self._thumbnails.paint(painter, picture, sample.path, palette)
        self.paint_text(painter, area.adjusted(2, self.side + _GAP + 2, -2, 0), sample, option)
        painter.restore()

    def paint_text(self, painter: QPainter, area: QRect, sample: Sample, option: QStyleOptionViewItem) -> None:
        # The second line is for the specimen, or else for the rest of the name.
        lines = [PurePosixPath(sample.name).stem, *([f"({sample.group})"] if sample.group else [])]
        room = self.side if sample.group else 2 * self.side - _GAP
        name = "\n".join(option.fontMetrics.elidedText(line, Qt.TextElideMode.ElideMiddle, room) for line in lines)
        painter.drawText(area, Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWrapAnywhere, name)


class Gallery(QListView):
    image_opened = Signal(str)

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.samples: Sequence[Sample] = ()
        # Qt's own model, so that laying out 50,000 items makes no call into Python.
        self._names = QStringListModel(self)
        self.setModel(self._names)
        self.setItemDelegate(Tile(self, thumbnails))
        self.setAccessibleName("Images of the class")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        thumbnails.loaded.connect(self.viewport().update)
        self.activated.connect(self._open)

    @property
    def selected_names(self) -> list[str]:
        return [self.samples[index.row()].name for index in self.selectedIndexes()]

    def show_samples(self, samples: Sequence[Sample]) -> None:
        self.samples = samples
        self._names.setStringList([sample.name for sample in samples])
        self.verticalScrollBar().setSingleStep(Tile.side // 3)

    def _open(self, index: QModelIndex) -> None:
        self.image_opened.emit(self.samples[index.row()].path)
