"""Rows and columns in one expression."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QPushButton, QScrollArea, QVBoxLayout, QWidget

from texview.gui.widgets.text import Label, Widget, set_tooltip

# Properties of widgets. One that paints a diagram by itself sets PANEL, and can then fill the screen.
SCREEN_ONLY, PANEL = "screen only", "panel"
Box = TypeVar("Box", bound=QBoxLayout)
# A widget or layout, alone or with its stretch. None is a spring.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def _filled(box: Box, items: tuple[Item, ...], spacing: int, margin: int) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, stretch)
        else:
            box.addWidget(part, stretch)
    return box


def row(*items: Item, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def put_in_tab_order(widgets: Iterable[QWidget]) -> None:
    """Controls that are made late would otherwise come last. Other widgets, and pop-ups, are passed over."""
    stops = [one for one in widgets if one.focusPolicy() & Qt.FocusPolicy.TabFocus and not one.focusProxy()]
    for earlier, later in pairwise(one for one in stops if one.window() is stops[0].window()):
        QWidget.setTabOrder(earlier, later)


def screen_only(widget: Widget) -> Widget:
    """Mark controls or a hint about using them, which an exported figure leaves out."""
    widget.setProperty(SCREEN_ONLY, True)
    return widget


def hint(text: str) -> Label:
    return screen_only(Label(text, wrap=True, muted=True))


def as_paper(widget: QWidget) -> QWidget:
    """Give a widget the background of plots and lists."""
    widget.setAutoFillBackground(True)
    widget.setBackgroundRole(QPalette.ColorRole.Base)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    return area


def button(text: str, on_click: Callable[[], object], tip: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.clicked.connect(lambda: on_click())
    set_tooltip(widget, tip)
    return widget
