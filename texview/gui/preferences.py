"""What the window remembers between runs. Where nothing can be written, it remembers nothing."""

import json
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSettings

Value = TypeVar("Value")

_MOST_RECENT = 10


def _settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "texview", "texview")


def own_folder() -> Path:
    """Where texview keeps things for this user, beside the settings."""
    return Path(_settings().fileName()).parent


def recent() -> list[str]:
    return [path for path in recall("recent", list[str]()) if isinstance(path, str)]


def add_recent(path: str) -> None:
    remember("recent", [path, *(other for other in recent() if other != path)][:_MOST_RECENT])


def recall(key: str, default: Value) -> Value:
    """The remembered value, if there is one of the default's type."""
    try:
        value = json.loads(str(_settings().value(key)))
    except ValueError:
        return default
    return value if isinstance(value, type(default)) else default


def remember(key: str, value: object) -> None:
    _settings().setValue(key, json.dumps(value))
