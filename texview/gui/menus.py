"""The menu bar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

import texview
from texview.gui import dialogs, preferences, theme

if TYPE_CHECKING:
    from texview.gui.window import MainWindow

_Key = QKeySequence.StandardKey
_MAX_RECENT = 10
_KEYS = """\
Tab, Shift+Tab: go from control to control
J, K, L: step back, play or pause, step forward
P: switch the probe on or off
Esc: cancel the running job

On an image
Scroll, + or −: zoom
Double-click or 0: show it whole
Drag, or Ctrl and the arrow keys: pan
Click: pin the probe
Arrow keys: move the probe, the nudged pixel or the line

On the histogram
Click, or the left and right arrow keys: pick a code"""
_ABOUT = (
    f"texview {texview.__version__}\n\nExplore and classify textures with local binary patterns "
    "(Ojala, Pietikäinen and Mäenpää), a cellular automaton (Florindo and Metze) "
    "and pseudo-parabolic diffusion (Vieira, Abreu and Florindo)."
)


def _recent() -> list[str]:
    return [path for path in preferences.recall("recent", list[str]()) if isinstance(path, str)]


def add_recent(path: str) -> None:
    preferences.remember("recent", [path, *(other for other in _recent() if other != path)][:_MAX_RECENT])


class Menus(QMenuBar):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._add_file_menu(self.addMenu("&File"))
        self._add_view_menu(self.addMenu("&View"))
        menu = self.addMenu("&Help")
        menu.addAction("&Keyboard and mouse", _Key.HelpContents, lambda: self._tell(_KEYS))
        menu.addAction("&About texview", lambda: self._tell(_ABOUT))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.apply_theme)

    def apply_theme(self) -> None:
        theme.apply(preferences.recall("theme", "system"))

    def _tell(self, text: str) -> None:
        dialogs.show_message(self._window, text, warning=False)

    def _add_file_menu(self, menu: QMenu) -> None:
        window, exports = self._window, self._window.explore.exports
        self.open_file = menu.addAction("&Open…", _Key.Open, window.ask_to_open)
        self.open_folder = menu.addAction(
            "Open &folder to classify…",
            "Ctrl+Shift+O",
            lambda: dialogs.ask_folder(window, "Open a folder of labelled images", window.open),
        )
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self.paste = menu.addAction("&Paste image", _Key.Paste, window.paste)
        menu.addSeparator()
        self.save_session = menu.addAction("&Save session…", _Key.Save, exports.save_session)
        menu.addMenu(exports)
        menu.addSeparator()
        menu.addAction("&Quit", "Ctrl+Q", window.close)
        window.tabs.currentChanged.connect(self._follow_tab)

    def _follow_tab(self, index: int) -> None:
        exports = self._window.explore.exports
        for action in (self.save_session, exports.menuAction(), exports.view):
            action.setEnabled(index == 0)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in _recent():
            self.recent.addAction(path.replace("&", "&&"), partial(self._window.open, path))
        if self.recent.isEmpty():
            self.recent.addAction("Files that you open will be listed here").setEnabled(False)

    def _add_view_menu(self, menu: QMenu) -> None:
        tabs, explore = self._window.tabs, self._window.explore
        for index in range(tabs.count()):
            menu.addAction(f"&{tabs.tabText(index)}", f"Ctrl+{index + 1}", partial(tabs.setCurrentIndex, index))
        menu.addSeparator()
        menu.addAction("Zoom &in", _Key.ZoomIn, lambda: explore.view.camera.zoom_by(1.5))
        menu.addAction("Zoom &out", _Key.ZoomOut, lambda: explore.view.camera.zoom_by(1 / 1.5))
        menu.addAction("&Whole image", "Ctrl+0", lambda: explore.view.camera.look())
        menu.addSeparator()
        self.presentation = menu.addAction("&Presentation mode")
        self.presentation.setShortcut("F5")
        self.presentation.setCheckable(True)
        self.presentation.toggled.connect(theme.set_large_text)
        self.themes, group = menu.addMenu("&Theme"), QActionGroup(self)
        for scheme in theme.SCHEMES:
            action = self.themes.addAction(f"&{scheme.title()}", partial(self._choose_theme, scheme))
            action.setCheckable(True)
            action.setChecked(scheme == preferences.recall("theme", "system"))
            group.addAction(action)

    def _choose_theme(self, scheme: str) -> None:
        preferences.remember("theme", scheme)
        theme.apply(scheme)
