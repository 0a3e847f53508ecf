"""Zoom and pan that several image views can share."""

from PySide6.QtCore import QObject, QPointF, QRectF, QSize, Signal
from PySide6.QtGui import QTransform

from texview.session.explore.parts import ZOOM, Framing


class Camera(QObject):
    """A zoom of 1 fits the whole image. The centre is in fractions of the image, so sizes may differ."""

    moved = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.zoom = 1.0
        self.centre = QPointF(0.5, 0.5)
        # A point of interest, such as the probed pixel.
        self.subject: QPointF | None = None

    def look(self, zoom: float = 1, centre: QPointF | None = None) -> None:
        self.zoom = min(max(zoom, 1), ZOOM.high)
        centre, margin = self.centre if centre is None else centre, 0.5 / self.zoom
        self.centre = QPointF(*(min(max(at, margin), 1 - margin) for at in (centre.x(), centre.y())))
        self.moved.emit()

    def follow(self, framing: Framing) -> None:
        self.look(framing.zoom, QPointF(framing.x, framing.y))

    def zoom_by(self, factor: float, fixed: QPointF | None = None) -> None:
        """Zoom so that one point stays where it is. Without one, centre on the subject if there is any."""
        zoom = min(max(self.zoom * factor, 1), ZOOM.high)
        self.look(zoom, self.subject if fixed is None else fixed + (self.centre - fixed) * (self.zoom / zoom))

    def transform(self, size: QSize, room: QRectF) -> QTransform:
        """From the pixels of an image of this size to the room that a view has for it, leaving no needless gap."""
        scale = self.zoom * min(room.width() / size.width(), room.height() / size.height())

        def shift(start: float, space: float, length: float, centre: float) -> float:
            wanted = min(max(space / 2 - centre * length, space - length), 0)
            return start + ((space - length) // 2 if length <= space else wanted)

        across = shift(room.left(), room.width(), scale * size.width(), self.centre.x())
        down = shift(room.top(), room.height(), scale * size.height(), self.centre.y())
        return QTransform(scale, 0, 0, scale, across, down)
