"""The size of a canvas's brush."""

import math

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QSlider, QWidget

from texview.gui.widgets.brush_canvas import BrushCanvas
from texview.gui.widgets.layout import row
from texview.gui.widgets.numbers import NumberBox
from texview.gui.widgets.text import Label, set_tooltip
from texview.session.segment.strokes import BRUSH

_NOTCHES_TO_DOUBLE = 4


class BrushSize(QWidget):
    """A slider, on which each doubling is equally long, and a number box."""

    def __init__(self, canvas: BrushCanvas) -> None:
        super().__init__()
        self._canvas = canvas
        self.box, self.slider = NumberBox(BRUSH), QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, round(_NOTCHES_TO_DOUBLE * math.log2(BRUSH.high)))
        self.slider.setAccessibleName(BRUSH.name)
        set_tooltip(self, "The brush's width, in the image's pixels. Keys: [ and ]")
        self.setLayout(row(Label("Size"), (self.slider, 1), self.box))
        self.slider.valueChanged.connect(lambda notch: self.box.setValue(round(2 ** (notch / _NOTCHES_TO_DOUBLE))))
        self.box.valueChanged.connect(self._apply)
        for key, rounded, factor in (("[", math.floor, 0.8), ("]", math.ceil, 1.25)):
            QShortcut(key, self, lambda r=rounded, f=factor: self.box.setValue(r(self.box.number * f)))
        self.box.setValue(canvas.brush_size)

    def _apply(self) -> None:
        self._canvas.brush_size = int(self.box.number)
        self._canvas.update()
        if not self.slider.hasFocus():
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(_NOTCHES_TO_DOUBLE * math.log2(self.box.number)))
