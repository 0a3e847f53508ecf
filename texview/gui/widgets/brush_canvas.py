"""An image view that can be painted on, with the mouse or the keyboard."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPen, QPolygonF, QTransform

from texview.gui.widgets.image_view import ARROWS, ImageView
from texview.session.segment.strokes import Stroke

HINT = "Drag to paint. The wheel zooms, and the right button pans. Keys: arrows move, Shift+arrows or Space paint."
_LEFT = Qt.MouseButton.LeftButton
_KEY_STEP = 6


class BrushCanvas(ImageView):
    """While `paints` is on, the left button sends `stroked`. The canvas holds no marks of its own.

    It draws `marks` over the overlay, and over those the strokes that are `waiting` to become part of them.
    """

    stroked = Signal(object)

    def __init__(self, placeholder: str = "") -> None:
        super().__init__(placeholder=placeholder)
        self.paints = True
        self.number, self.brush_size = 1, 9
        self.colours: list[QColor] = []
        self.marks: QImage | None = None
        self.waiting: tuple[Stroke, ...] = ()
        self._points: list[tuple[int, int]] = []
        self._brush_at: tuple[int, int] | None = None
        self.annotate = self._paint_marks
        self.setCursor(Qt.CursorShape.CrossCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not (self.paints and event.button() == _LEFT):
            super().mousePressEvent(event)
        elif self.image and self.frame().contains(event.position()):
            self._points = [self._pixel_at(event.position())]
            self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.paints and event.button() == _LEFT:
            self.mousePressEvent(event)
        else:
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.image and self.paints:
            near = self._points or self.frame().contains(event.position())
            self._move_brush(self._pixel_at(event.position()) if near else None)
        if not self._points:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == _LEFT:
            self._lift()
        super().mouseReleaseEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._move_brush(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, held = Qt.Key(event.key()), event.modifiers()
        ours = key == Qt.Key.Key_Space or (key in ARROWS and not held & Qt.KeyboardModifier.ControlModifier)
        if not (self.paints and self.image and ours):
            super().keyPressEvent(event)
            return
        at = self._brush_at or self._pixel_at(self.frame().center())
        if not self._points and (key not in ARROWS or held & Qt.KeyboardModifier.ShiftModifier):
            self._points = [at]
        step = max(_KEY_STEP, self._transform().m11())
        self._move_brush(self._pixel_at(self.position_of(*at) + QPointF(*ARROWS.get(key, (0, 0))[::-1]) * step))

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Shift, Qt.Key.Key_Space) and not event.isAutoRepeat():
            self._lift()

    def _move_brush(self, at: tuple[int, int] | None) -> None:
        if at and self._points and at != self._points[-1]:
            self._points.append(at)
        self._brush_at = at
        self.update()

    def _lift(self) -> None:
        if points := tuple(self._points):
            self._points = []
            self.stroked.emit(Stroke(self.number, self.brush_size, points))
            self.update()

    def _paint_marks(self, painter: QPainter, transform: QTransform) -> None:
        assert self.image
        if self.marks:
            painter.drawImage(transform.mapRect(QRectF(self.image.rect())), self.marks)
        for number, size, points in (*self.waiting, Stroke(self.number, self.brush_size, tuple(self._points))):
            if points and number < len(self.colours):
                pen = QPen(self.colours[number], max(1, size * transform.m11()))
                pen.setCapStyle(Qt.PenCapStyle.RoundCap)
                pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
                painter.setPen(pen)
                line = [self.position_of(*point) for point in points]
                painter.drawPolyline(QPolygonF([*line, line[-1] + QPointF(0.01, 0)]))
        if self.paints and self._brush_at:
            radius = max(2, self.brush_size * transform.m11() / 2)
            for colour, extra in ((Qt.GlobalColor.black, 1), (Qt.GlobalColor.white, 0)):
                painter.setPen(QPen(colour, 1))
                painter.drawEllipse(self.position_of(*self._brush_at), radius + extra, radius + extra)
