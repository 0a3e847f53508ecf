"""One panel, lifted out of its place to fill a larger area. It stays live."""

from PySide6.QtCore import QEvent, QObject, QSize, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QGraphicsView, QWidget

from texview.gui.widgets.image_view import ImageView
from texview.gui.widgets.layout import PANEL, as_paper, column


def panel_at(widget: QWidget | None) -> QWidget | None:
    """The image, plot or diagram that a widget is, or is part of."""
    while widget and not (isinstance(widget, ImageView | QGraphicsView) or widget.property(PANEL)):
        widget = widget.parentWidget()
    return widget


class Seat(QWidget):
    """Keeps a lifted panel's place. When the place goes out of sight, the panel comes back."""

    def __init__(self, spotlight: "Spotlight", panel: QWidget) -> None:
        super().__init__()
        self.spotlight, self._hint = spotlight, panel.sizeHint()
        self.setSizePolicy(panel.sizePolicy())

    def sizeHint(self) -> QSize:
        return self._hint

    def hideEvent(self, event: QHideEvent) -> None:
        QTimer.singleShot(0, self, self.spotlight.put_back)


def recall_panels(widget: QWidget) -> None:
    for seat in widget.findChildren(Seat):
        seat.spotlight.put_back()


class Spotlight(QWidget):
    def __init__(self, area: QWidget) -> None:
        super().__init__(area)
        self._area, self._box = area, column(margin=10)
        self._lifted: tuple[QWidget, Seat] | None = None
        self.setLayout(self._box)
        as_paper(self).hide()

    @property
    def panel(self) -> QWidget | None:
        return self._lifted[0] if self._lifted else None

    def lift(self, panel: QWidget) -> None:
        self.put_back()
        home, seat = panel.parentWidget(), Seat(self, panel)
        if not (home and (layout := home.layout()) and layout.replaceWidget(panel, seat)):
            return
        self._lifted = panel, seat
        self._box.addWidget(panel)
        self.setGeometry(self._area.rect())
        for widget in (seat, panel, self):
            widget.show()
        self.raise_()
        panel.setFocus()
        for watched in (self._area, panel):
            watched.installEventFilter(self)

    def put_back(self) -> None:
        if self._lifted is None:
            return
        (panel, seat), self._lifted = self._lifted, None
        for watched in (self._area, panel):
            watched.removeEventFilter(self)
        shown = not panel.isHidden()
        self._box.removeWidget(panel)
        seat.parentWidget().layout().replaceWidget(seat, panel)  # type: ignore[union-attr]
        seat.setParent(None)
        seat.deleteLater()
        panel.setVisible(shown)
        self.hide()
        if panel.isVisible():
            panel.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and watched is self._area:
            self.setGeometry(self._area.rect())
        elif event.type() == QEvent.Type.HideToParent:
            QTimer.singleShot(0, self, self.put_back)
        return False
