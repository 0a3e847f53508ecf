"""The Segment tab's images, classes and brush."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QShortcut
from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem, QRadioButton, QWidget

from texview.core.errors import InputError
from texview.gui import dialogs
from texview.gui.segment.map_view import swatch
from texview.gui.widgets.brush_canvas import BrushCanvas
from texview.gui.widgets.brush_size import BrushSize
from texview.gui.widgets.layout import button, column, holding, row
from texview.gui.widgets.text import Label, set_tooltip, tooltip
from texview.reports.map_pictures import colour_of
from texview.session.history import History
from texview.session.segment.mapper import Page
from texview.session.segment.marking import Marking
from texview.session.segment.sample import SAMPLE
from texview.session.segment.strokes import ERASER

_ERASER_COLOUR = QColor(255, 255, 255, 150)


class Sidebar(QWidget):
    open_requested = Signal()

    def __init__(self, history: History[Marking], canvas: BrushCanvas) -> None:
        super().__init__()
        self._history, self._canvas = history, canvas
        self.images, self.classes, self.channel = QListWidget(), QListWidget(), QComboBox()
        for widget, name in ((self.images, "Images"), (self.classes, "Classes"), (self.channel, "Channel")):
            widget.setAccessibleName(name)
        for listing in (self.images, self.classes):
            listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            listing.setMinimumHeight(48)
        set_tooltip(self.channel, "The channel or band that is read from every image")
        self.open = button(
            "Open…", self.open_requested.emit, "Open one image or several. Marks on all of them teach one map."
        )
        self.close_image = button("Close", lambda: self.edit(Marking.without_image), "Close this image, with its marks")
        self.add = button("Add", self._add_class, "Add a class")
        self.rename = button(
            "Rename", lambda: self.classes.editItem(self.classes.currentItem()), "Rename this class (F2)"
        )
        self.remove = button("Remove", self._remove_class, "Remove this class, with its marks")
        self.paint, self.eraser = QRadioButton("Paint"), QRadioButton("Erase")
        self.paint.setChecked(True)
        set_tooltip(self.eraser, "Take marks away (E)")
        self.eraser.toggled.connect(self._choose_brush)
        for one in (self.add, self.rename, self.remove):
            one.setMinimumWidth(one.fontMetrics().horizontalAdvance(one.text()) + 14)
        self.brush = BrushSize(canvas)
        self.painting = holding(
            column(
                Label("Classes", bold=True),
                (self.classes, 1),
                row(self.add, self.rename, self.remove, spacing=4),
                Label("Brush", bold=True),
                row(self.paint, self.eraser),
                self.brush,
            )
        )
        buttons = row(self.open, self.close_image, spacing=4)
        self.setLayout(column(Label("Images", bold=True), (self.images, 1), self.channel, buttons, (self.painting, 2)))
        self.channel.hide()
        self.images.currentRowChanged.connect(self._choose_image)
        self.classes.currentRowChanged.connect(self._choose_class)
        self.classes.itemClicked.connect(self._choose_class)
        self.classes.itemChanged.connect(self._rename, Qt.ConnectionType.DirectConnection)
        self.channel.activated.connect(lambda: self.edit(lambda now: replace(now, channel=self.channel.currentData())))
        QShortcut("E", self.painting, lambda: (self.paint if self.eraser.isChecked() else self.eraser).click())
        for number in range(1, 10):
            QShortcut(str(number), self.painting, lambda at=number - 1: self._choose_by_key(at))

    def edit(self, change: Callable[[Marking], Marking]) -> None:
        try:
            self._history.edit(change(self._history.value))
        except InputError as error:
            dialogs.show_message(self, str(error))

    def show_marking(self, marking: Marking) -> None:
        with QSignalBlocker(self.images), QSignalBlocker(self.classes):
            for item, image in zip(_items(self.images, len(marking.images)), marking.images, strict=True):
                item.setText(image.title + "  (marked)" * image.has_marks)
                item.setToolTip(tooltip(image.path))
            self.images.setCurrentRow(marking.current)
            chosen = self.classes.currentRow()
            for number, item in enumerate(_items(self.classes, len(marking.classes)), 1):
                item.setText(marking.classes[number - 1])
                item.setIcon(swatch(number))
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setToolTip(
                    tooltip(f"Paint with this class{f' ({number})' * (number < 10)}. Double-click to rename.")
                )
            self.classes.setCurrentRow(chosen if 0 <= chosen < len(marking.classes) else 0)
        self._canvas.colours = [_ERASER_COLOUR, *(QColor(*colour_of(n + 1)) for n in range(len(marking.classes)))]
        self.close_image.setEnabled(marking.paths != (SAMPLE,))
        self.remove.setEnabled(len(marking.classes) > 2)
        self.painting.setEnabled(not marking.model)
        self._choose_brush()

    def show_channels(self, page: Page) -> None:
        self.channel.clear()
        if page.image.header.is_picture:
            self.channel.addItem("The colour picture", None)
        for channel in page.channels:
            self.channel.addItem(str(channel)[0].upper() + str(channel)[1:], channel.number)
        self.channel.setCurrentIndex(max(0, self.channel.findData(page.channel and page.channel.number)))
        self.channel.setVisible(bool(page.channels))

    def _choose_image(self, index: int) -> None:
        # Looking at another image is no edit, and undo returns to the image that it changes.
        self._history.amend(lambda one: replace(one, current=index) if one is self._history.value else one)

    def _choose_by_key(self, index: int) -> None:
        if index < self.classes.count():
            self.classes.setCurrentRow(index)
            self._choose_class()

    def _choose_class(self) -> None:
        self.paint.setChecked(True)
        self._choose_brush()

    def _choose_brush(self) -> None:
        self._canvas.number = ERASER if self.eraser.isChecked() else self.classes.currentRow() + 1

    def _add_class(self) -> None:
        self.edit(Marking.with_class)
        self.classes.setCurrentRow(self.classes.count() - 1)
        self.rename.click()

    def _remove_class(self) -> None:
        self.edit(lambda now: now.without_class(self.classes.currentRow() + 1))

    def _rename(self, item: QListWidgetItem) -> None:
        self.edit(lambda now: now.with_name(self.classes.row(item) + 1, item.text()))
        self.show_marking(self._history.value)


def _items(listing: QListWidget, count: int) -> list[QListWidgetItem]:
    """The items of a list that has been made this long. Those that stay keep their selection and open editor."""
    while listing.count() > count:
        listing.takeItem(listing.count() - 1)
    listing.addItems([""] * (count - listing.count()))
    return [listing.item(index) for index in range(count)]
