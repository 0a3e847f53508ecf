"""What the window remembers between runs. Where nothing can be written, it remembers nothing."""

import json
from typing import TypeVar

from PySide6.QtCore import QSettings

Value = TypeVar("Value")


def _settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "texview", "texview")


def recall(key: str, default: Value) -> Value:
    """The remembered value, if there is one of the default's type."""
    try:
        value = json.loads(str(_settings().value(key)))
    except ValueError:
        return default
    return value if isinstance(value, type(default)) else default


def remember(key: str, value: object) -> None:
    _settings().setValue(key, json.dumps(value))
