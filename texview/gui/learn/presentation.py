"""Presenting: the full screen with large text, and any one panel filling it."""

from functools import cached_property

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QCursor, QKeySequence
from PySide6.QtWidgets import QApplication, QToolButton, QWidget

from texview.gui import theme
from texview.gui.widgets.spotlight import Spotlight, panel_at

_WATCH_MS = 150


class Presentation(QObject):
    """`action` presents in `window`, and `fill_action` gives all of `area` to one panel. Both are for a menu."""

    def __init__(self, window: QWidget, area: QWidget) -> None:
        super().__init__(window)
        self._window, self._area, self.spotlight = window, area, Spotlight(area)
        self._offered: QWidget | None = None
        self.action = QAction("&Presentation mode", self, checkable=True, shortcut=QKeySequence("F5"))
        self.fill_action = QAction("&Fill with the panel under the mouse", self, shortcut=QKeySequence("F"))
        self.action.toggled.connect(self._present)
        self.fill_action.triggered.connect(lambda: self._fill(self._under_mouse() or panel_at(window.focusWidget())))
        # Polled, since a filter on the whole application's events would slow every drag.
        self._watch = QTimer(self, interval=_WATCH_MS)
        self._watch.timeout.connect(self._offer)

    def back_out(self) -> None:
        """What Esc does when there is no job to cancel."""
        if self.spotlight.panel:
            self._fill(None)
        else:
            self.action.setChecked(False)

    def _present(self, on: bool) -> None:
        theme.set_large_text(on)
        state, full = self._window.windowState(), Qt.WindowState.WindowFullScreen
        self._window.setWindowState(state | full if on else state & ~full)
        (self._window.installEventFilter if on else self._window.removeEventFilter)(self)
        if not on:
            self.spotlight.put_back()
        self._offer()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # The window remembers its size as it closes.
        if event.type() == QEvent.Type.Close:
            self.action.setChecked(False)
        return False

    def _under_mouse(self) -> QWidget | None:
        widget = QApplication.widgetAt(QCursor.pos())
        panel = self._offered if widget is self.button else panel_at(widget)
        return panel if panel and self._area.isAncestorOf(panel) else None

    def _fill(self, panel: QWidget | None) -> None:
        if self.spotlight.panel:
            self.spotlight.put_back()
        elif panel:
            self.spotlight.lift(panel)
        self._offer()

    @cached_property
    def button(self) -> QToolButton:
        button = QToolButton(self._area)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.clicked.connect(lambda: self._fill(self._offered))
        return button

    def _offer(self) -> None:
        """Keep the button in the corner of the panel that it would act on."""
        lifted, presenting = self.spotlight.panel, self.action.isChecked()
        (self._watch.start if lifted or presenting else self._watch.stop)()
        self._offered = panel = lifted or (self._under_mouse() if presenting else None)
        self.button.setVisible(panel is not None)
        if panel:
            self.button.setText("Back (F)" if lifted else "Fill (F)")
            self.button.adjustSize()
            self.button.move(panel.mapTo(self._area, QPoint(panel.width() - self.button.width() - 2, 2)))
            self.button.raise_()
