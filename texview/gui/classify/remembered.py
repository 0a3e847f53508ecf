"""Controls that only choose what a page shows. The state holds their values, so a project opens as it was left."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QTabBar

from texview.gui.classify.workspace import Workspace

Control = TypeVar("Control", QTabBar, QComboBox, QAbstractButton, QLineEdit)


def remembered(workspace: Workspace, name: str, control: Control) -> Control:
    """Tie a control to `state.view[name]`. Where the state has no such value, it shows the one that it began with."""
    changed, read, write = _access(control)
    first = read()

    def show() -> None:
        value = workspace.state.view.get(name, first)
        if type(value) is type(first) and value != read():
            write(value)

    def store(*_: object) -> None:
        if read() != workspace.state.view.get(name, first):
            workspace.set_view(name, read())

    workspace.follow(lambda state: state.view.get(name), show)
    changed.connect(store)
    return control


def _access(control: Control) -> tuple[SignalInstance, Callable[[], Any], Callable[[Any], object]]:
    if isinstance(control, QTabBar):
        return control.currentChanged, control.currentIndex, control.setCurrentIndex
    if isinstance(control, QComboBox):

        def choose(key: str) -> None:
            control.setCurrentIndex(max(0, control.findData(key)))

        return control.currentIndexChanged, control.currentData, choose
    if isinstance(control, QLineEdit):
        return control.textChanged, control.text, control.setText
    return control.toggled, control.isChecked, control.setChecked
