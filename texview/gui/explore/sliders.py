"""Controls that each hold one of the setup's values."""

import math
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox, QSlider, QStyle, QWidget

from texview.gui.explore.store import Store
from texview.gui.widgets.layout import column, row
from texview.gui.widgets.numbers import NumberBox
from texview.gui.widgets.text import Label, set_tooltip
from texview.session.setup import Setup, limit_of


class Spec(NamedTuple):
    """A slider has `per_unit` positions for each unit, or for each power of ten within `log_range`."""

    label: str
    tip: str
    per_unit: int = 1
    box_step: float = 1
    marked: float | None = None
    log_range: tuple[float, float] | None = None


SPECS = {
    "alpha": Spec(
        "α  code weight", "How much of each pixel's LBP code is mixed into it at every step.", 1000, 0.01, Setup.alpha
    ),
    "iterations": Spec("K  iterations", "How many steps the automaton runs.", marked=Setup.iterations),
    "tau": Spec(
        "τ  edge damping",
        "How strongly sharp edges resist smoothing. At 0 this is the heat equation.",
        10,
        0.5,
        Setup.tau,
    ),
    "dt": Spec("Δt  time step", "How much time, and so how much smoothing, one step covers.", 100, 0.1, Setup.dt),
    "steps": Spec("N  steps", "How many steps the diffusion runs.", marked=Setup.steps),
    "kappa": Spec(
        "κ  edge contrast",
        "Slopes steeper than this share of the image's range hold diffusion back.",
        50,
        0.01,
        log_range=(0.001, 10),
    ),
    "points": Spec("P  points", "How many neighbours on the ring each pixel is compared with.", marked=Setup.points),
    "radius": Spec("R  radius", "How far the ring lies from the pixel, in pixels.", 10, 0.5, Setup.radius),
    "step": Spec("Step", "The step of the evolution that is shown."),
    "nudge": Spec("Nudge", "How much the one pixel is changed. Black to white is 1.", 1000, 0.01),
    "rotation": Spec("Rotate, °", "Turn the image anticlockwise.", 1, 5),
    "scale": Spec("Rescale", "Enlarge or shrink the image.", 200, 0.05, log_range=(0.5, 2)),
    "gamma": Spec("Gamma", "Raise every grey value to this power.", 100, 0.1, log_range=(0.25, 4)),
    "blur": Spec("Blur", "The width of a Gaussian blur, in pixels.", 20, 0.1),
    "noise": Spec("Noise", "The standard deviation of added noise. Black to white is 1.", 1000, 0.005),
}


class MarkedSlider(QSlider):
    """A slider with a notch at one position. A click on the groove goes straight there."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.mark: int | None = None
        self.setMinimumHeight(22)

    def _travel(self) -> tuple[int, int]:
        handle = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength, None, self)
        return handle // 2, self.width() - handle

    def mousePressEvent(self, event: QMouseEvent) -> None:
        start, length = self._travel()
        at = round(event.position().x()) - start
        handle = QStyle.sliderPositionFromValue(self.minimum(), self.maximum(), self.value(), length)
        if event.button() == Qt.MouseButton.LeftButton and abs(at - handle) > start:
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), at, length))
        super().mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        start, length = self._travel()
        palette, y = self.palette(), self.height() / 2 - 1

        def x_of(position: int) -> float:
            return start + 0.5 + QStyle.sliderPositionFromValue(self.minimum(), self.maximum(), position, length)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for brush, end in ((palette.mid(), self.width() - 2), (palette.highlight(), x_of(self.value()))):
                painter.setBrush(brush)
                painter.drawRoundedRect(QRectF(2, y - 2, end - 2, 4), 2, 2)
            if self.mark is not None:
                x = x_of(self.mark)
                painter.setBrush(palette.placeholderText())
                painter.drawPolygon([QPointF(x, y + 7), QPointF(x - 4, y + 12), QPointF(x + 4, y + 12)])
            painter.setPen(QPen(palette.windowText() if self.hasFocus() else palette.highlight(), 2))
            painter.setBrush(palette.highlight() if self.hasFocus() else palette.highlightedText())
            painter.drawEllipse(QPointF(x_of(self.value()), y), 6, 6)


class SettingSlider(QWidget):
    """A label, a number box and a slider. Moving it also makes the changes in `also`."""

    def __init__(self, store: Store, name: str, *, inline: bool = False, **also: object) -> None:
        super().__init__()
        self._store, self._name, self._also, self._following = store, name, also, False
        self._spec = spec = SPECS[name.removesuffix("_b")]
        limit = limit_of(name)
        assert limit
        self._range = spec.log_range or (limit.low, limit.high)
        self.label, self.slider, self.box = Label(spec.label), MarkedSlider(), NumberBox(limit, step=spec.box_step)
        self.label.setMinimumWidth(16)
        self.slider.setObjectName(name)
        self.slider.setRange(*map(self._position, self._range))
        self.slider.setSingleStep(1 if spec.log_range else max(1, round(spec.box_step * spec.per_unit)))
        self.slider.setPageStep(self.slider.singleStep() * 5)
        self.slider.mark = None if spec.marked is None else self._position(spec.marked)
        tip = spec.tip if spec.marked is None else f"{spec.tip}\nThe notch marks the papers' value, {spec.marked:g}."
        for widget in (self.label, self.slider, self.box):
            set_tooltip(widget, tip)
            widget.setAccessibleName(spec.label)
        if inline:
            self.setLayout(row((self.slider, 1), self.label, self.box))
        else:
            self.setLayout(column(row((self.label, 1), self.box, spacing=2), self.slider, spacing=0))
        self.slider.valueChanged.connect(lambda position: self._set(self._value(position)))
        self.box.valueChanged.connect(self._set)
        store.changed.connect(self._follow)
        self._follow()

    def _position(self, value: float) -> int:
        return round((math.log10(value) if self._spec.log_range else value) * self._spec.per_unit)

    def _value(self, position: int) -> float:
        value = position / self._spec.per_unit
        value = float(f"{10**value:.3g}") if self._spec.log_range else value
        return min(max(value, self._range[0]), self._range[1])

    def _set(self, value: float) -> None:
        if not self._following:
            self._store.change(**{self._name: value}, **self._also)
            # The setup may have held the value back, and then it did not change at all.
            self._follow()

    def _follow(self) -> None:
        setup, self._following = self._store.setup, True
        value = getattr(setup, self._name)
        if self._name == "step":
            self.slider.setMaximum(setup.last_step)
        self.slider.setValue(self._position(value))
        if self.box.value() != value:
            self.box.setValue(value)
        self._following = False


class SettingCheck(QCheckBox):
    def __init__(self, store: Store, name: str, text: str, tip: str) -> None:
        super().__init__(text)
        self._store, self._name = store, name
        self.setObjectName(name)
        set_tooltip(self, tip)
        self._follow()
        self.toggled.connect(lambda checked: store.change(**{name: checked}))
        store.changed.connect(self._follow)

    def _follow(self) -> None:
        self.setChecked(getattr(self._store.setup, self._name))


def nonlinear_check(store: Store, name: str) -> SettingCheck:
    return SettingCheck(store, name, "Perona–Malik", "Let steep slopes hold diffusion back. This is slower to compute.")
