"""Leaving part of the images out: one rectangle for the whole folder, or a mask painted on one image."""

from contextlib import suppress

import numpy as np
from PySide6.QtCore import QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPen, QTransform
from PySide6.QtWidgets import QRadioButton, QStackedWidget, QWidget

from texview.core.errors import InputError
from texview.core.limits import MIN_SIDE, Limit
from texview.data.images.resize import for_display
from texview.features.preparation import Rectangle
from texview.gui.widgets.brush_canvas import HINT, BrushCanvas
from texview.gui.widgets.brush_size import BrushSize
from texview.gui.widgets.images import indexed_qimage
from texview.gui.widgets.layout import button, column, holding, row
from texview.gui.widgets.numbers import NumberBox
from texview.gui.widgets.text import Label
from texview.session.segment.strokes import Stroke

_WHOLE = Rectangle(0, 0, 1, 1)
_LEFT_OUT = (213, 94, 0, 170)
_RECTANGLE_HINT = "Drag round the part of every image that counts. The shaded rest is left out."


class _RegionCanvas(BrushCanvas):
    released = Signal()

    def __init__(self) -> None:
        super().__init__("Choose an image to draw on.")
        self.region_shown = _WHOLE
        self.pans = False

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.released.emit()

    def _paint_marks(self, painter: QPainter, transform: QTransform) -> None:
        assert self.image
        whole, (left, top, right, bottom) = transform.mapRect(QRectF(self.image.rect())), self.region_shown
        kept = QRectF(
            left * whole.width(), top * whole.height(), (right - left) * whole.width(), (bottom - top) * whole.height()
        )
        outside = QPainterPath()
        outside.addRect(whole)
        outside.addRect(kept := kept.translated(whole.topLeft()))
        painter.fillPath(outside, QColor(*_LEFT_OUT))
        painter.setPen(QPen(Qt.GlobalColor.white, 1, Qt.PenStyle.DashLine))
        painter.drawRect(kept)
        super()._paint_marks(painter, transform)


class RegionEditor(QWidget):
    """Shows the values that it is given, and emits each edit. No file is touched.

    `region_changed` gives a Rectangle, and `mask_changed` a boolean array that is True where the image counts. Either
    gives None when nothing is left out.
    """

    region_changed = Signal(object)
    mask_changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._region = _WHOLE
        self._left_out: np.ndarray = np.zeros((1, 1), np.uint8)
        self.canvas = _RegionCanvas()
        self.canvas.colours = [QColor(255, 255, 255, 150), QColor(*_LEFT_OUT)]
        self.rectangle = QRadioButton("Rectangle for all images")
        self.leave_out, self.bring_back = QRadioButton("Paint out on this image"), QRadioButton("Paint back in")
        self.edges = [NumberBox(Limit(f"{edge} edge, in percent", 0, 100)) for edge in Rectangle._fields]
        self.brush = BrushSize(self.canvas)
        self.whole = button("Use the whole image", lambda: self._edit_region(_WHOLE))
        self.clear_mask = button("Clear the paint", lambda: self._edit_mask(np.zeros_like(self._left_out)))
        self._options, self._hint = QStackedWidget(), Label(muted=True, wrap=True)
        boxes = [
            part
            for name, box in zip(Rectangle._fields, self.edges, strict=True)
            for part in (Label(f"{name.title()} %"), box)
        ]
        self._options.addWidget(holding(row(*boxes, None, self.whole)))
        self._options.addWidget(holding(row((self.brush, 1), None, self.clear_mask)))
        tools = (self.rectangle, self.leave_out, self.bring_back)
        self.setLayout(column(row(*tools, None), self._options, (self.canvas, 1), self._hint))
        for tool in tools:
            tool.toggled.connect(self._choose_tool)
        for box in self.edges:
            box.valueChanged.connect(lambda: self._edit_region(Rectangle(*(one.value() / 100 for one in self.edges))))
        self.canvas.dragged.connect(self._drag)
        self.canvas.released.connect(lambda: self._edit_region(self.canvas.region_shown))
        self.canvas.stroked.connect(self._paint)
        self.rectangle.setChecked(True)
        self.show_region(None)

    def show_image(self, pixels: np.ndarray, caption: str, mask: np.ndarray | None = None) -> None:
        """`pixels` are the whole image, as `Preparation.load` gives it."""
        self.canvas.set_image(for_display(pixels), caption)
        self.canvas.camera.look()
        self.brush.box.setValue(max(5, max(pixels.shape[:2]) // 16))
        self._left_out = np.zeros(pixels.shape[:2], np.uint8)
        self.show_mask(mask)

    def show_mask(self, mask: np.ndarray | None) -> None:
        height = len(self._left_out)
        self._left_out = np.zeros_like(self._left_out) if mask is None else np.logical_not(mask[:height]).view(np.uint8)
        self.canvas.marks = indexed_qimage(self._left_out, np.array([(0, 0, 0, 0), _LEFT_OUT], np.uint8))
        self.clear_mask.setEnabled(mask is not None)
        self.canvas.update()

    def show_region(self, region: Rectangle | None) -> None:
        self._region = self.canvas.region_shown = region or _WHOLE
        for box, edge in zip(self.edges, self._region, strict=True):
            with QSignalBlocker(box):
                box.setValue(round(100 * edge, 2))
        self.whole.setEnabled(self._region != _WHOLE)
        self.canvas.update()

    def _choose_tool(self) -> None:
        self.canvas.paints = not self.rectangle.isChecked()
        self.canvas.number = int(self.leave_out.isChecked())
        self._options.setCurrentIndex(int(self.canvas.paints))
        hint = HINT if self.canvas.paints else _RECTANGLE_HINT
        self._hint.setText(f"{hint}\nTo see another image, select it under Images. Your files are never changed.")

    def _drag(self, first_row: int, first_column: int, last_row: int, last_column: int) -> None:
        height, width = self._left_out.shape
        (top, bottom), (left, right) = sorted((first_row, last_row)), sorted((first_column, last_column))
        self.canvas.region_shown = Rectangle(left / width, top / height, (right + 1) / width, (bottom + 1) / height)
        self.canvas.update()

    def _edit_region(self, region: Rectangle) -> None:
        """A rectangle too small to describe is a slip of the hand, and changes nothing."""
        before = self._region
        with suppress(InputError):
            sides = [part.stop - part.start for part in region.checked().slices(*self._left_out.shape)]
            if region == _WHOLE or min(sides) >= MIN_SIDE:
                self._region = region
        self.show_region(self._region)
        if self._region != before:
            self.region_changed.emit(None if region == _WHOLE else region)

    def _paint(self, stroke: Stroke) -> None:
        stroke.draw(left_out := self._left_out.copy())
        if not left_out.all():
            self._edit_mask(left_out)

    def _edit_mask(self, left_out: np.ndarray) -> None:
        mask = left_out == 0 if left_out.any() else None
        self.show_mask(mask)
        self.mask_changed.emit(mask)
