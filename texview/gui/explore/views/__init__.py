"""The explorer's views. Module `frames` holds `FramesView`, and so on. Each is imported and built on first use."""

from importlib import import_module

from texview.gui.explore.view import View


def view_class(name: str) -> type[View]:
    return getattr(import_module(f"{__name__}.{name}"), f"{name.title()}View")
