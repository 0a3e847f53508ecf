"""Text that stays text, whatever a user's file or class is called."""

import html

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import QApplication, QLabel, QWidget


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


def tooltip(text: str) -> str:
    """Plain text in the form that tooltips show as it is, wrapped. For item views' ToolTipRole too."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def set_tooltip(widget: QWidget, text: str) -> None:
    widget.setToolTip(tooltip(text))
    widget.setAccessibleDescription(text)
