"""Small pieces that the Classify pages share."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLayout,
    QPushButton,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from texview.core.limits import Limit
from texview.gui.widgets.layout import holding, row
from texview.gui.widgets.numbers import NumberBox
from texview.gui.widgets.tabs import FlatTabBar
from texview.gui.widgets.text import Label, set_tooltip

Widget = TypeVar("Widget", bound=QWidget)

MARGIN = 10


def paint_placeholder(widget: QWidget, text: str) -> None:
    with QPainter(widget) as painter:
        painter.setPen(widget.palette().placeholderText().color())
        painter.drawText(
            widget.rect().adjusted(24, 0, -24, 0), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text
        )


def choice(name: str, titles: Mapping[str, str], on_change: Callable[[str], object], tip: str = "") -> QComboBox:
    """A list of `titles` that reports the key of the one chosen."""
    box = QComboBox()
    for key, title in titles.items():
        box.addItem(title, key)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(14)
    box.setAccessibleName(name)
    set_tooltip(box, tip)
    box.currentIndexChanged.connect(lambda index: index >= 0 and on_change(box.currentData()))
    return box


def select(box: QComboBox, key: str) -> None:
    """Show a key, or else the first, without reporting it."""
    with QSignalBlocker(box):
        box.setCurrentIndex(max(0, box.findData(key)))


def offer(box: QComboBox, titles: Mapping[str, str], key: str) -> None:
    """Give a choice these titles, and `select` one."""
    if [(box.itemData(place), box.itemText(place)) for place in range(box.count())] != list(titles.items()):
        with QSignalBlocker(box):
            box.clear()
            for other, title in titles.items():
                box.addItem(title, other)
    select(box, key)


def tick(title: str, ticked: bool) -> QCheckBox:
    box = QCheckBox(title.replace("&", "&&"))
    box.setChecked(ticked)
    return box


def named(name: str, widget: Widget) -> Widget:
    """Give a widget the name that a screen reader speaks."""
    widget.setAccessibleName(name)
    return widget


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in rows:
        layout.addRow(Label(title), field)
    return layout


def side_by_side(*panes: tuple[QWidget | QLayout, int]) -> QSplitter:
    """Panes with their starting widths on a small screen."""
    splitter = QSplitter()
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(MARGIN)
    for index, (pane, width) in enumerate(panes):
        splitter.addWidget(holding(pane) if isinstance(pane, QLayout) else pane)
        splitter.setStretchFactor(index, width)
    splitter.setSizes([width for _, width in panes])
    return splitter


def tabbed(panels: Mapping[str, QWidget]) -> tuple[FlatTabBar, QStackedWidget]:
    bar, stack = FlatTabBar(panels), QStackedWidget()
    for panel in panels.values():
        stack.addWidget(panel)
    bar.currentChanged.connect(stack.setCurrentIndex)
    return bar, stack


def emphasise(action: QPushButton, on: bool) -> None:
    """Mark a button as the natural next step."""
    style = (
        "QPushButton:enabled { background: palette(highlight); color: palette(highlighted-text); font-weight: bold;"
        "border: 2px solid palette(highlight); border-radius: 3px; padding: 3px 14px }"
        "QPushButton:focus { border-color: palette(text) }"
    )
    if bool(action.styleSheet()) != on:
        action.setStyleSheet(style if on else "")


class Bullets(QWidget):
    """Sentences as a list, each wrapped beside its bullet."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: Sequence[str] = ()
        self._form = form()
        self._form.setSpacing(4)
        self.setLayout(self._form)

    def text(self) -> str:
        return "\n".join(self._lines)

    def show_lines(self, lines: Sequence[str]) -> None:
        self._lines = lines
        while self._form.rowCount():
            self._form.removeRow(0)
        for line in lines:
            bullet, words = Label("•"), Label(line, wrap=True)
            words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            for label in (bullet, words):
                label.setAlignment(Qt.AlignmentFlag.AlignTop)
            self._form.addRow(bullet, words)


class OptionalNumber(QWidget):
    """A number that counts only while its box is ticked."""

    def __init__(self, limit: Limit, value: float, on_change: Callable[[], object], tip: str, step: float = 1) -> None:
        super().__init__()
        self.switch, self.box = QCheckBox(), NumberBox(limit, value, step)
        self.switch.setAccessibleName(f"Use {limit.name}")
        self.box.setEnabled(False)
        self.setLayout(row(self.switch, (self.box, 1)))
        set_tooltip(self, tip)
        self.switch.toggled.connect(self.box.setEnabled)
        for signal in (self.switch.toggled, self.box.valueChanged):
            signal.connect(lambda _: on_change())

    @property
    def number(self) -> float | None:
        return self.box.number if self.switch.isChecked() else None

    def set_number(self, number: float | None) -> None:
        """Show a number without reporting it."""
        with QSignalBlocker(self.switch), QSignalBlocker(self.box):
            self.switch.setChecked(number is not None)
            self.box.setEnabled(number is not None)
            if number is not None:
                self.box.setValue(number)
