"""Controls that each hold one of the setup's values."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox, QComboBox, QSlider, QStyle, QWidget

from texview.gui.explore.store import Store
from texview.gui.widgets.layout import column, row, screen_only
from texview.gui.widgets.numbers import NumberBox
from texview.gui.widgets.text import Label, set_tooltip
from texview.session.setup import setting_of


class Spec(NamedTuple):
    """A slider has `per_unit` positions for each unit, or for each power of ten within `log_range`."""

    label: str
    tip: str
    per_unit: float = 1
    box_step: float = 1
    marked: float | None = None
    log_range: tuple[float, float] | None = None
    # A linear slider's ends, if they are not the setting's.
    span: tuple[float, float] | None = None
    mark_name: str = "the papers' value"


SPECS = {
    "alpha": Spec(
        "α  code weight",
        "How much of each pixel's LBP code is mixed into it at every step.",
        1000,
        0.01,
        setting_of("alpha").default,
    ),
    "iterations": Spec("K  iterations", "How many steps the automaton runs.", marked=setting_of("iterations").default),
    "tau": Spec(
        "τ  edge damping",
        "How strongly sharp edges resist smoothing. At 0 this is the heat equation.",
        10,
        0.5,
        setting_of("tau").default,
    ),
    "dt": Spec(
        "Δt  time step",
        "How much time, and so how much smoothing, one step covers.",
        100,
        0.1,
        setting_of("dt").default,
    ),
    "steps": Spec("N  steps", "How many steps the diffusion runs.", marked=setting_of("steps").default),
    "kappa": Spec(
        "κ  edge contrast",
        "Slopes steeper than this share of the image's range hold diffusion back.",
        50,
        0.01,
        log_range=(0.001, 10),
    ),
    "levels": Spec("Levels", "How many greys are kept. 256 is 8 bits.", 50, 8, log_range=(2, 65536)),
    "points": Spec(
        "P  points", "How many neighbours on the ring each pixel is compared with.", marked=setting_of("points").default
    ),
    "radius": Spec(
        "R  radius", "How far the ring lies from the pixel, in pixels.", 10, 0.5, setting_of("radius").default
    ),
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
    """A label, a number box and a slider for one key of the setup. `change` stands in for the store's."""

    def __init__(
        self,
        store: Store,
        key: str,
        spec: Spec | None = None,
        *,
        inline: bool = False,
        change: Callable[..., None] | None = None,
    ) -> None:
        super().__init__()
        self._store, self._change, self._following = store, change or store.change, False
        self.key = key
        self._spec = spec = spec or SPECS[key]
        limit = setting_of(key).limit
        assert limit
        self._range = spec.log_range or spec.span or (limit.low, limit.high)
        self.label, self.slider, self.box = Label(spec.label), MarkedSlider(), NumberBox(limit, step=spec.box_step)
        self.label.setMinimumWidth(16)
        self.slider.setObjectName(key)
        self.slider.setRange(*map(self._position, self._range))
        self.slider.setSingleStep(1 if spec.log_range else max(1, round(spec.box_step * spec.per_unit)))
        self.slider.setPageStep(self.slider.singleStep() * 5)
        self.slider.mark = None if spec.marked is None else self._position(spec.marked)
        tip = spec.tip if spec.marked is None else f"{spec.tip}\nThe notch marks {spec.mark_name}, {spec.marked:g}."
        for widget in (self.label, self.slider, self.box):
            set_tooltip(widget, tip)
            widget.setAccessibleName(spec.label)
        if inline:
            self.setLayout(row((self.slider, 1), self.label, self.box))
        else:
            self.setLayout(column(row((self.label, 1), self.box, spacing=2), self.slider, spacing=0))
        screen_only(self)
        self.slider.valueChanged.connect(lambda position: self._set(self._value(position)))
        self.box.valueChanged.connect(self._set)
        store.changed.connect(self.follow)
        self.follow()

    def set_maximum(self, position: int) -> None:
        self._following = True
        self.slider.setMaximum(position)
        self.follow()

    def _position(self, value: float) -> int:
        value = min(max(value, self._range[0]), self._range[1])
        return round((math.log10(value) if self._spec.log_range else value) * self._spec.per_unit)

    def _value(self, position: int) -> float:
        value = position / self._spec.per_unit
        value = float(f"{10**value:.3g}") if self._spec.log_range else value
        value = min(max(value, self._range[0]), self._range[1])
        return value if self.box.decimals() else round(value)

    def _set(self, value: float) -> None:
        if not self._following:
            self._change(**{self.key: value})
            # The setup may have held the value back, and then it did not change at all.
            self.follow()

    def follow(self) -> None:
        value, self._following = self._store.setup[self.key], True
        # Several positions of a logarithmic slider may stand for one whole number.
        if self._value(self.slider.value()) != value:
            self.slider.setValue(self._position(value))
        if self.box.value() != value:
            self.box.setValue(value)
        self._following = False


class SettingCheck(QCheckBox):
    def __init__(self, store: Store, key: str, text: str, tip: str) -> None:
        super().__init__(text.replace("&", "&&"))
        self._store, self.key = store, key
        self.setObjectName(key)
        set_tooltip(self, tip)
        self.follow()
        self.toggled.connect(lambda checked: store.change(**{key: checked}))
        store.changed.connect(self.follow)

    def follow(self) -> None:
        self.setChecked(self._store.setup[self.key])


class SettingChoice(QComboBox):
    """`titles` gives the words for each of the key's values."""

    def __init__(self, store: Store, key: str, titles: Mapping[Any, str], name: str, tip: str) -> None:
        super().__init__()
        self._store, self.key = store, key
        self.setObjectName(key)
        self.setAccessibleName(name)
        set_tooltip(self, tip)
        self.set_titles(titles)
        self.currentIndexChanged.connect(lambda index: store.change(**{key: self._values[index]}))
        store.changed.connect(self.follow)

    def set_titles(self, titles: Mapping[Any, str]) -> None:
        self._values = list(titles)
        with QSignalBlocker(self):
            self.clear()
            self.addItems(list(titles.values()))
        self.follow()

    def follow(self) -> None:
        value = self._store.setup[self.key]
        with QSignalBlocker(self):
            self.setCurrentIndex(self._values.index(value) if value in self._values else -1)
