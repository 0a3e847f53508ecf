"""The window. Importing this package loads no Qt until `MainWindow` is asked for."""

from importlib import import_module
from typing import Any

__all__ = ["MainWindow"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'texview.gui' has no attribute {name!r}")
    return getattr(import_module("texview.gui.window"), name)
