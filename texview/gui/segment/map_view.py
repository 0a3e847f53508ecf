"""A map over its image, and the table of its areas. Every map in the window is shown by these."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from texview.gui.widgets.brush_canvas import BrushCanvas
from texview.gui.widgets.images import indexed_qimage
from texview.gui.widgets.layout import button, column, row
from texview.gui.widgets.table_export import Rows, TableExport
from texview.gui.widgets.tabs import FlatTabBar
from texview.gui.widgets.text import tooltip
from texview.reports.map_pictures import MapStyle, area_text, colour_of, overlay
from texview.segmentation.maps import ClassMap
from texview.segmentation.measures import ClassArea, short

_STYLE_TIPS = {
    MapStyle.TINT: "Each class in its colour",
    MapStyle.OUTLINES: "Only the borders between classes",
    MapStyle.DOUBT: "The pinker a place is, the less sure the map is of it",
    MapStyle.IMAGE: "Hide the map",
}


def overlay_image(class_map: ClassMap, style: MapStyle) -> QImage:
    """Any thread may call this."""
    return indexed_qimage(*overlay(class_map, style))


def swatch(number: int) -> QIcon:
    square = QPixmap(14, 14)
    square.fill(QColor(*colour_of(number)))
    icon = QIcon(square)
    icon.addPixmap(square, QIcon.Mode.Selected)
    return icon


class MapView(QWidget):
    """The canvas, under a choice of how the map is drawn."""

    style_changed = Signal()

    def __init__(self, placeholder: str) -> None:
        super().__init__()
        self.canvas, self.styles = BrushCanvas(placeholder), FlatTabBar()
        self.styles.setExpanding(False)
        self.styles.setAccessibleName("How the map is drawn")
        for style, tip in _STYLE_TIPS.items():
            self.styles.setTabToolTip(self.styles.addTab(style.value), tooltip(tip))
        self.styles.currentChanged.connect(lambda: self.style_changed.emit())
        zoom = self.canvas.camera.zoom_by
        zooms = [
            button("−", lambda: zoom(1 / 1.5), "Zoom out (−)"),
            button("+", lambda: zoom(1.5), "Zoom in (+)"),
            button("Fit", lambda: zoom(0), "Show the whole image (0)"),
        ]
        for one in zooms:
            one.setFixedWidth(one.fontMetrics().horizontalAdvance("Fit") + 22)
        self.setLayout(column(row(self.styles, None, *zooms, spacing=4), (self.canvas, 1), spacing=4))

    @property
    def map_style(self) -> MapStyle:
        return list(_STYLE_TIPS)[self.styles.currentIndex()]


class AreasTable(QTableWidget):
    """It is also the map's legend."""

    def __init__(self, placeholder: str) -> None:
        super().__init__(0, 4)
        self._placeholder = placeholder
        self._areas: Sequence[ClassArea] = ()
        self.export = TableExport(self, "areas", self._numbers)
        self.setHorizontalHeaderLabels(["Class", "Share", "Area", "Regions"])
        self.setAccessibleName("Area of each class")
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(16, 0, -16, 0), flags, self._placeholder)

    def _numbers(self) -> Rows:
        """With the units in the headings, so that a spreadsheet can calculate with every cell."""
        unit = self._areas[0].unit if self._areas else ""
        rows = [(area.name, round(100 * area.share, 3), short(area.area), area.regions) for area in self._areas]
        return [("Class", "Share, %", f"Area, {unit}²", "Regions"), *rows]

    def show_areas(self, areas: Sequence[ClassArea]) -> None:
        self._areas = areas
        self.setRowCount(len(areas))
        for line, area in enumerate(areas):
            self.setItem(line, 0, name := QTableWidgetItem(swatch(area.number), area.name))
            name.setToolTip(tooltip(area.name))
            for place, text in enumerate((f"{area.share:.1%}", area_text(area), f"{area.regions:,}"), 1):
                self.setItem(line, place, number := QTableWidgetItem(text))
                number.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
