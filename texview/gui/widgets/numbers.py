"""A number box that refuses in the same words as the command line and the API."""

from contextlib import suppress

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QToolTip

from texview.core.errors import InputError
from texview.core.limits import Limit
from texview.gui.widgets.text import tooltip


class NumberBox(QDoubleSpinBox):
    """Holds a number within `limit`. Other text leaves the number as it was, and shows `refusal` beside the box."""

    def __init__(self, limit: Limit, value: float | None = None, step: float = 1) -> None:
        super().__init__()
        self._limit = limit
        self.refusal = ""
        self.setDecimals(0 if limit.whole else 9)
        most = 1e12
        self.setRange(max(limit.low, -most), min(limit.high, most))
        self.setSingleStep(step)
        self.setValue(limit.low if value is None else value)
        self.setKeyboardTracking(False)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setAccessibleName(limit.name)

    @property
    def number(self) -> float:
        """The value; an int where the limit is whole."""
        return round(self.value()) if self._limit.whole else self.value()

    def event(self, event: QEvent) -> bool:
        # P switches the probe, and is no part of a number.
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.key() == Qt.Key.Key_P
        ):
            return False
        return super().event(event)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return QValidator.State.Acceptable, text, position

    def textFromValue(self, value: float) -> str:
        return f"{value:.12g}"

    def valueFromText(self, text: str) -> float:
        text = text.removeprefix(self.prefix()).removesuffix(self.suffix())
        typed: object = text
        with suppress(ValueError):
            typed = float(text.replace(",", "."))
        try:
            return self._limit.check(typed)
        except InputError as error:
            self.refusal = str(error)
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), tooltip(self.refusal), self)
            return self.value()

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(f"{self.prefix()}0.000{self.suffix()}") + 30
        return QSize(width, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()
