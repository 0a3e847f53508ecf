"""A quiet tab bar: words, with a line under the current one."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QTabBar

_SMALLEST = 0.3


class FlatTabBar(QTabBar):
    def __init__(self, titles: Iterable[str] = (), *, prominent: bool = False) -> None:
        super().__init__()
        self._prominent = prominent
        self.setDrawBase(False)
        self.setExpanding(False)
        self.setUsesScrollButtons(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title in titles:
            self.addTab(title)

    def _font(self, scale: float = 1) -> QFont:
        font = self.font()
        font.setBold(self._prominent)
        font.setPointSizeF(font.pointSizeF() * scale)
        return font

    def _full_size(self, index: int) -> QSize:
        metrics, padding = QFontMetrics(self._font()), 36 if self._prominent else 22
        return QSize(metrics.horizontalAdvance(self.tabText(index)) + padding, metrics.height() + padding // 2 + 2)

    def _scale(self) -> float:
        """In a narrow bar the words shrink with the gaps, so that they stay apart."""
        return min(max(self.width() / max(self.sizeHint().width(), 1), _SMALLEST), 1)

    def sizeHint(self) -> QSize:
        return QSize(sum(self._full_size(index).width() for index in range(self.count())), self._full_size(0).height())

    def tabSizeHint(self, index: int) -> QSize:
        full = self._full_size(index)
        return QSize(int(full.width() * self._scale()), full.height())

    def minimumTabSizeHint(self, index: int) -> QSize:
        return QSize(16, self.tabSizeHint(index).height())

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, font = self.palette(), self._font(self._scale())
        metrics = QFontMetrics(font)
        with QPainter(self) as painter:
            painter.setFont(font)
            if self._prominent:
                painter.fillRect(0, self.height() - 1, self.width(), 1, palette.mid())
            for index in range(self.count()):
                place, current = self.tabRect(index), index == self.currentIndex()
                if current:
                    if self.hasFocus():
                        painter.fillRect(place, palette.mid())
                    painter.fillRect(place.adjusted(6, place.height() - 3, -6, 0), palette.highlight())
                ink = palette.windowText() if current else palette.placeholderText()
                painter.setPen(ink.color() if self.isTabEnabled(index) else palette.mid().color())
                text = metrics.elidedText(self.tabText(index), Qt.TextElideMode.ElideRight, place.width() - 6)
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
