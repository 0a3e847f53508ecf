"""Zoom and pan that several image views can share."""

from PySide6.QtCore import QObject, QPointF, QRectF, QSize, Signal
from PySide6.QtGui import QTransform

_MAX_ZOOM = 64


class Camera(QObject):
    """A zoom of 1 fits the whole image. The centre is in fractions of the image, so sizes may differ."""

    moved = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.zoom = 1.0
        self.centre = QPointF(0.5, 0.5)

    def look(self, zoom: float = 1, centre: QPointF | None = None) -> None:
        self.zoom = min(max(zoom, 1), _MAX_ZOOM)
        centre, margin = self.centre if centre is None else centre, 0.5 / self.zoom
        self.centre = QPointF(*(min(max(at, margin), 1 - margin) for at in (centre.x(), centre.y())))
        self.moved.emit()

    def look_at_pixel(self, zoom: float, pixel: tuple[int, int], shape: tuple[int, ...]) -> None:
        self.look(zoom, QPointF((pixel[1] + 0.5) / shape[1], (pixel[0] + 0.5) / shape[0]))

    def zoom_by(self, factor: float, fixed: QPointF | None = None) -> None:
        """Zoom so that one point stays where it is; by default the centre."""
        zoom, fixed = min(max(self.zoom * factor, 1), _MAX_ZOOM), self.centre if fixed is None else fixed
        self.look(zoom, fixed + (self.centre - fixed) * (self.zoom / zoom))

    def transform(self, size: QSize, room: QRectF) -> QTransform:
        """From the pixels of an image of this size to the room that a view has for it, leaving no needless gap."""
        scale = self.zoom * min(room.width() / size.width(), room.height() / size.height())

        def shift(start: float, space: float, length: float, centre: float) -> int:
            wanted = min(max(space / 2 - centre * length, space - length), 0)
            return round(start + ((space - length) / 2 if length <= space else wanted))

        across = shift(room.left(), room.width(), scale * size.width(), self.centre.x())
        down = shift(room.top(), room.height(), scale * size.height(), self.centre.y())
        return QTransform(scale, 0, 0, scale, across, down)
