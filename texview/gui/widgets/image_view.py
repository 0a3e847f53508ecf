"""An image with a caption, zoom and pan. It paints by itself, which is several times quicker than a plot."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QTransform, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from texview.gui.widgets.camera import Camera
from texview.gui.widgets.color_key import ColorKey
from texview.gui.widgets.images import draw_cropped, resized, to_qimage

ARROWS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1.5, Qt.Key.Key_Equal: 1.5, Qt.Key.Key_Minus: 1 / 1.5, Qt.Key.Key_0: 0.0}
# From this magnification on, pixels are drawn as sharp squares.
_SHARP_SCALE = 1.5
_CLICK_SLACK = 4


class ImageView(QWidget):
    """Signals give (row, column). Dragging pans, unless `pans` is off: then the left button sends `dragged`.

    A `keyed` view keeps a line under the image for its `key`. A map of indices is never blended into other colours.
    """

    hovered = Signal(int, int)
    clicked = Signal(int, int)
    dragged = Signal(int, int, int, int)
    arrow_pressed = Signal(int, int, bool)

    def __init__(
        self, caption: str = "", camera: Camera | None = None, placeholder: str = "", *, keyed: bool = False
    ) -> None:
        super().__init__()
        self.caption, self.placeholder = caption, placeholder
        self.camera = camera or Camera(self)
        self.image: QImage | None = None
        self.overlay: QImage | None = None
        # Draws over the image, given the transform from pixels (x, y) to the widget.
        self.annotate: Callable[[QPainter, QTransform], None] | None = None
        self.keyed = keyed
        self.key: ColorKey | None = None
        # Set while a newer image is on its way.
        self.outdated = False
        self.pans = True
        self.arrows_pan = True
        self._reduced = QImage()
        self._pressed: QPointF | None = None
        self._last = QPointF()
        self._moved = False
        self.camera.moved.connect(self.update)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(48, 48)
        self.setAccessibleName(caption)

    def set_image(self, image: QImage | np.ndarray | None, caption: str | None = None) -> None:
        """Show a QImage, or uint8 grey, RGB or RGBA pixels. None shows the placeholder."""
        self.image = to_qimage(image) if isinstance(image, np.ndarray) else image
        self._reduced, self.outdated = QImage(), False
        if caption is not None:
            self.caption = caption
            self.setAccessibleName(caption)
        self.update()

    def set_overlay(self, overlay: QImage | None) -> None:
        """A partly transparent image, stretched over the main one."""
        if overlay is not self.overlay:
            self.overlay = overlay
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, 200)

    def frame(self) -> QRectF:
        """Where the image is drawn."""
        if self.image is None:
            return self._room()
        return QRectF((self._transform().mapRect(QRectF(self.image.rect())) & self._room()).toRect())

    def _room(self) -> QRectF:
        above, below = self._caption_height(), self._key_height()
        return QRectF(1, above + 1, max(1, self.width() - 2), max(1, self.height() - above - below - 2))

    def _key_height(self) -> int:
        return self.fontMetrics().height() + 2 if self.keyed else 0

    def position_of(self, row: int, column: int) -> QPointF:
        return self._transform().map(QPointF(column + 0.5, row + 0.5))

    def _caption_height(self) -> int:
        return self.fontMetrics().height() + 6 if self.caption else 0

    def _transform(self) -> QTransform:
        return self.camera.transform(self.image.size(), self._room()) if self.image else QTransform()

    def _pixel_at(self, position: QPointF) -> tuple[int, int]:
        assert self.image
        point = self._transform().inverted()[0].map(position)
        row, column = math.floor(point.y()), math.floor(point.x())
        return min(max(row, 0), self.image.height() - 1), min(max(column, 0), self.image.width() - 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        frame, palette = self.frame(), self.palette()
        with QPainter(self) as painter:
            self._paint_caption(painter, frame)
            painter.setPen(QPen(palette.highlight(), 2) if self.hasFocus() else QPen(palette.mid(), 1))
            painter.drawRect(frame.adjusted(-0.5, -0.5, 0.5, 0.5))
            if self.image is None:
                painter.setPen(palette.placeholderText().color())
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(frame.adjusted(12, 0, -12, 0), flags, self.placeholder)
                return
            if self.key and self.keyed:
                painter.setPen(palette.placeholderText().color())
                room = self.width() - frame.left()
                self.key.paint(painter, QRectF(frame.left(), frame.bottom() + 2, room, self._key_height()))
            painter.setClipRect(frame)
            painter.setOpacity(0.35 if self.outdated else 1)
            self._paint_image(painter, self.image, frame)
            if self.annotate:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self.annotate(painter, self._transform())

    def _paint_caption(self, painter: QPainter, frame: QRectF) -> None:
        height, metrics = self._caption_height(), self.fontMetrics()
        text = metrics.elidedText(self.caption, Qt.TextElideMode.ElideRight, self.width())
        width = metrics.horizontalAdvance(text)
        line = QRectF(min(frame.left(), self.width() - width), frame.top() - height - 1, self.width(), height)
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, text)
        zoom = f"  ×{self.camera.zoom:.2g}"
        if height and self.camera.zoom > 1 and width + metrics.horizontalAdvance(zoom) < frame.width():
            line.setRight(frame.right())
            painter.setPen(self.palette().placeholderText().color())
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, zoom)

    def _paint_image(self, painter: QPainter, image: QImage, frame: QRectF) -> None:
        target = self._transform().mapRect(QRectF(image.rect()))
        device = (target.size() * painter.deviceTransform().m11()).toSize().expandedTo(QSize(1, 1))
        if device.width() < _SHARP_SCALE * image.width():
            if self._reduced.size() != device:
                self._reduced = resized(image, device)
            image = self._reduced
        draw_cropped(painter, image, target, frame)
        if self.overlay:
            draw_cropped(painter, self.overlay, target, frame)

    def _fraction_at(self, position: QPointF) -> QPointF:
        assert self.image
        point = self._transform().inverted()[0].map(position)
        return QPointF(point.x() / self.image.width(), point.y() / self.image.height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.image:
            self.camera.centre = self._fraction_at(self._room().center())
            self.camera.zoom_by(1.25 ** (event.angleDelta().y() / 120), self._fraction_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.image and self.frame().contains(event.position()):
            self._pressed, self._last, self._moved = event.position(), event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if self.image is None:
            return
        if self._pressed is None:
            if self.frame().contains(position):
                self.hovered.emit(*self._pixel_at(position))
        elif self._moved or (position - self._pressed).manhattanLength() > _CLICK_SLACK:
            if self.pans or event.buttons() != Qt.MouseButton.LeftButton:
                self._pan(self._last - position)
            else:
                self.dragged.emit(*self._pixel_at(self._pressed), *self._pixel_at(position))
            self._last, self._moved = position, True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if self.image and pressed is not None and not self._moved and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(*self._pixel_at(pressed))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.camera.look()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, held = Qt.Key(event.key()), event.modifiers()
        if key in _ZOOM_KEYS:
            self.camera.zoom_by(_ZOOM_KEYS[key])
        elif key not in ARROWS:
            super().keyPressEvent(event)
        elif self.arrows_pan or held & Qt.KeyboardModifier.ControlModifier:
            self._pan(QPointF(*ARROWS[key][::-1]) * 30)
        else:
            self.arrow_pressed.emit(*ARROWS[key], bool(held & Qt.KeyboardModifier.ShiftModifier))

    def _pan(self, by: QPointF) -> None:
        if self.image:
            self.camera.look(self.camera.zoom, self._fraction_at(self._room().center() + by))
