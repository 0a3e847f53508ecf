"""The report's plot of accuracy, shown in the theme's colours."""

from PySide6.QtCore import QByteArray, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QToolTip, QWidget

from texview.gui.widgets.text import tooltip
from texview.reports.plots import AccuracyPlot, Marker

_REACH = 30


class AccuracyView(QWidget):
    """Hovering near a point shows its values."""

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__()
        self.placeholder = placeholder
        self.plot: AccuracyPlot | None = None
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setMinimumSize(260, 180)

    def show_plot(self, plot: AccuracyPlot | None) -> None:
        self.plot = plot
        self.setAccessibleDescription("; ".join(marker.text for marker in self.markers))
        self.update()

    @property
    def markers(self) -> list[Marker]:
        return self.plot.markers(self.width(), self.height()) if self.plot else []

    def marker_near(self, position: QPointF) -> Marker | None:
        near = [marker for marker in self.markers if abs(marker.x - position.x()) <= _REACH]
        return min(near, key=lambda marker: abs(marker.x - position.x()), default=None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        marker = self.marker_near(event.position())
        QToolTip.showText(event.globalPosition().toPoint(), tooltip(marker.text) if marker else "", self)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self.palette()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), palette.base())
            if self.plot:
                ink, paper = palette.text().color().name(), palette.base().color().name()
                drawing = self.plot.svg(self.width(), self.height(), ink, paper)
                QSvgRenderer(QByteArray(drawing.encode(errors="replace"))).render(painter, self.rect())
            else:
                painter.setPen(palette.placeholderText().color())
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.placeholder)
