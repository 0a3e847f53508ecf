"""A control for any declared parameter."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from texview.core.errors import InputError
from texview.descriptors.parameters import BaseParameter, Parameter, Switch
from texview.gui import dialogs
from texview.gui.classify.parts import OptionalNumber
from texview.gui.widgets.numbers import NumberBox
from texview.gui.widgets.text import set_tooltip


class Field(NamedTuple):
    widget: QWidget
    show: Callable[[Any], object]


def field_for(parameter: BaseParameter, on_change: Callable[[Any], object]) -> Field:
    if isinstance(parameter, Switch):
        switch = QCheckBox()
        switch.toggled.connect(on_change)
        field = Field(switch, switch.setChecked)
    elif isinstance(parameter, Parameter) and parameter.default is None:
        optional = OptionalNumber(
            parameter.limit, parameter.suggested, lambda: on_change(optional.number), "", parameter.step
        )
        field = Field(optional, optional.set_number)
    elif isinstance(parameter, Parameter):
        box = NumberBox(parameter.limit, parameter.default, parameter.step)
        box.valueChanged.connect(lambda _: on_change(box.number))
        field = Field(box, box.setValue)
    else:
        typed = TypedValue(parameter.parse, parameter.text, on_change)
        field = Field(typed, typed.show_value)
    field.widget.setAccessibleName(parameter.title)
    about = parameter.help[:1].upper() + parameter.help[1:].removesuffix(".")
    set_tooltip(field.widget, f"{about}. " * bool(about) + f"The default is {parameter.text(parameter.default)}.")
    return field


class TypedValue(QLineEdit):
    """Text that `parse` refuses is explained, and the value stays as it was."""

    def __init__(
        self, parse: Callable[[str], Any], text: Callable[[Any], str], on_change: Callable[[Any], object]
    ) -> None:
        super().__init__()
        self._parse, self._text, self._on_change, self._shown = parse, text, on_change, ""
        self.editingFinished.connect(self._take)

    def show_value(self, value: Any) -> None:
        self._shown = self._text(value)
        self.setText(self._shown)
        self.setCursorPosition(0)

    def _take(self) -> None:
        if self.text() == self._shown:
            return
        try:
            self._on_change(self._parse(self.text().strip()))
        except InputError as error:
            self.setText(self._shown)
            dialogs.show_message(self, str(error))
