"""The explorer's views. Module `frames` holds `FramesView`, and so on. Each is imported and built on first use."""

from importlib import import_module

from texview.gui.explore.view import View

# Each view's tab, and its tooltip.
TABS = {
    "frames": ("Frames", "The image, its state and its codes at one step"),
    "profile": ("Profile", "The state along a line, with its first difference"),
    "filmstrip": ("Filmstrip", "Several steps side by side"),
    "rings": ("Rings", "All of the descriptor's rings side by side"),
    "compare": ("A / B", "Two settings on one image, or two images under one setting"),
    "chaos": ("Chaos", "Nudge one pixel, and watch the automaton spread the change"),
    "edges": ("Edges", "Pseudo-parabolic diffusion beside heat and Perona–Malik"),
    "invariance": ("Invariance", "How far each descriptor moves when the image changes"),
    "fusion": ("Fusion", "The frames that the Fusion descriptor counts"),
}


def view_class(name: str) -> type[View]:
    return getattr(import_module(f"{__name__}.{name}"), f"{name.title()}View")
