"""Colours and text size. Widgets read the palette, so they follow a change without being told."""

from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QToolTip

from texview.gui.style import ClearStyle

SCHEMES = ("system", "light", "dark")
# After Okabe and Ito: told apart with any colour vision, and readable on both backgrounds.
SERIES = ("#2f8fd6", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#b8a800", "#8a8f98")
NEUTRAL = SERIES[-1]
MARKER = "#ff5a36"
NON_UNIFORM = (190, 190, 190)
LARGE_TEXT = 1.45

_Role = QPalette.ColorRole
_LIGHT_AND_DARK = {
    (_Role.Window,): ("#f3f4f6", "#2c3037"),
    (_Role.Base, _Role.ToolTipBase): ("#ffffff", "#191b1f"),
    (_Role.AlternateBase,): ("#f6f7f9", "#202328"),
    (_Role.Button,): ("#fafafb", "#3b4048"),
    (_Role.Mid,): ("#d3d7dd", "#4a5059"),
    (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText): ("#1c2026", "#e6e8eb"),
    (_Role.PlaceholderText,): ("#5d6570", "#a2a9b3"),
    (_Role.Highlight, _Role.Accent): ("#1f6fc4", "#3579c8"),
    (_Role.Link,): ("#1a62b0", "#79b4f5"),
    (_Role.HighlightedText,): ("#ffffff", "#ffffff"),
}
# Viridis, by van der Walt and Smith, at nine even stops.
_RAMP = np.array(
    [
        *[(68, 1, 84), (71, 45, 123), (59, 82, 139), (44, 114, 142), (33, 145, 140)],
        *[(40, 174, 128), (94, 201, 98), (173, 220, 48), (253, 231, 37)],
    ]
)


@cache
def _install_style() -> None:
    QApplication.setStyle(ClearStyle())


def apply(scheme: str = "system") -> None:
    """Dress the application in one of SCHEMES."""
    _install_style()
    dark = scheme == "dark" or (scheme != "light" and QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    QApplication.setPalette(_palette(dark))
    QToolTip.setPalette(_palette(dark))


def _palette(dark: bool) -> QPalette:
    palette = QPalette(QColor(_LIGHT_AND_DARK[(_Role.Button,)][dark]), QColor(_LIGHT_AND_DARK[(_Role.Window,)][dark]))
    for roles, colors in _LIGHT_AND_DARK.items():
        for role in roles:
            palette.setColor(role, QColor(colors[dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.Highlight, _Role.Accent):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#9aa1ab" if dark else "#7d848e"))
    # Sunk into the window, since readable grey text alone would not say that a button or a box is off.
    palette.setColor(QPalette.ColorGroup.Disabled, _Role.Button, palette.window().color().darker(125 if dark else 104))
    palette.setColor(QPalette.ColorGroup.Disabled, _Role.Base, palette.window().color())
    return palette


@cache
def _system_font() -> QFont:
    return QApplication.font()


def set_large_text(large: bool) -> None:
    font = QFont(_system_font())
    font.setPointSizeF(font.pointSizeF() * (LARGE_TEXT if large else 1))
    if font != QApplication.font():
        QApplication.setFont(font)
        # Qt does not tell widgets that have a size of their own.
        for widget in QApplication.allWidgets():
            QApplication.sendEvent(widget, QEvent(QEvent.Type.FontChange))


def light_palette() -> QPalette:
    return _palette(dark=False)


def rgb(color: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(color.removeprefix("#")))


def ramp(count: int) -> np.ndarray:
    """(count, 3) uint8 colours, from dark to bright."""
    return _blend(_RAMP, count)


def _blend(colors: np.ndarray, count: int) -> np.ndarray:
    stops = np.linspace(0, len(colors) - 1, count)
    return np.column_stack([np.interp(stops, range(len(colors)), channel) for channel in colors.T]).astype(np.uint8)


GREYS = np.arange(256, dtype=np.uint8).repeat(3).reshape(256, 3)
# Blue for darker than before, white for unchanged, orange for brighter.
CHANGES = _blend(np.array([(16, 60, 130), (90, 160, 215), (250, 250, 250), (240, 165, 70), (150, 60, 0)]), 256)
# For heat maps, from none to most.
HEAT = _blend(np.array([(16, 19, 28), (30, 65, 120), (50, 110, 180), (115, 180, 232), (207, 233, 255)]), 256)


@lru_cache(maxsize=32)
def code_colors(points: int) -> np.ndarray:
    """(points + 2, 3) uint8: the colour of each LBP code, wherever it is drawn."""
    return np.vstack([ramp(points + 1), NON_UNIFORM]).astype(np.uint8)
