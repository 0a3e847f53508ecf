"""Text that stays text, whatever a user's file or class is called."""

import html
from typing import TypeVar

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QApplication, QLabel, QSizePolicy, QWidget

Widget = TypeVar("Widget", bound=QWidget)


class Label(QLabel):
    """A label that never reads markup. `scale` sizes it against the application's font."""

    def __init__(
        self, text: str = "", *, wrap: bool = False, muted: bool = False, bold: bool = False, scale: float = 1
    ) -> None:
        super().__init__()
        self._bold, self._scale = bold, scale
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        if muted:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self._follow_font()

    def _follow_font(self) -> None:
        font = QFont()
        font.setBold(self._bold)
        if self._scale != 1:
            font.setPointSizeF(QApplication.font().pointSizeF() * self._scale)
        self.setFont(font)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self._scale != 1:
            self._follow_font()


class LiveText(QWidget):
    """Quiet lines that change during a drag. A label would have the window laid out again each time."""

    def __init__(self) -> None:
        super().__init__()
        self._text = ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        before, self._text = self._text, text
        if text != before:
            self.setAccessibleDescription(text)
            self.update()
        if text.count("\n") != before.count("\n"):
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        return self.fontMetrics().size(0, self._text)

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self.sizeHint()
        scale = min(1, self.width() / max(size.width(), 1))
        with QPainter(self) as painter:
            painter.setPen(self.palette().placeholderText().color())
            painter.scale(scale, scale)
            painter.drawText(QRect(QPoint(), size), 0, self._text)


def tooltip(text: str) -> str:
    """Plain text in the form that tooltips show as it is, wrapped. For item views' ToolTipRole too."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def named(widget: Widget, name: str) -> Widget:
    """With a name for screen readers."""
    widget.setAccessibleName(name)
    return widget


def set_tooltip(widget: QWidget, text: str) -> None:
    widget.setToolTip(tooltip(text))
    widget.setAccessibleDescription(text)
