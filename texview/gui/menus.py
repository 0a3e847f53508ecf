"""The menu bar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QTabWidget, QWidget

import texview
from texview.gui import dialogs, preferences, theme
from texview.gui.explore.tab import ExploreTab
from texview.gui.learn.presentation import Presentation
from texview.gui.plugins import Plugins
from texview.gui.projects.bars import kept_title
from texview.gui.projects.desk import Desk
from texview.gui.projects.project import Project

_Key = QKeySequence.StandardKey
_KEYS = """\
Tab, Shift+Tab: go from control to control
J, K, L: step back, play or pause, step forward
P: switch the probe on or off
F5: present; F: fill the window with the panel under the mouse
Page Up, Page Down: turn a lesson's steps
Esc: cancel the running job, or stop presenting
Ctrl+Z, Ctrl+Shift+Z: undo and redo, in Classify and Segment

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


class Menus(QMenuBar):
    """The window connects `open_file` and `paste`, opens what `path_chosen` gives, and calls `follow_project`."""

    path_chosen = Signal(str)

    def __init__(
        self,
        window: QWidget,
        tabs: QTabWidget,
        explore: ExploreTab,
        desk: Desk,
        plugins: Plugins,
        presentation: Presentation,
    ) -> None:
        super().__init__(window)
        self._window, self._tabs, self._explore, self._desk = window, tabs, explore, desk
        self._project: Project | None = None
        self._add_file_menu(self.addMenu("&File"), plugins)
        menu = self.addMenu("&Edit")
        self.undo = menu.addAction("&Undo", _Key.Undo, self._on_project(lambda project: project.history.undo()))
        self.redo = menu.addAction("&Redo", self._on_project(lambda project: project.history.redo()))
        self.redo.setShortcuts(_Key.Redo)
        self._add_view_menu(self.addMenu("&View"), presentation)
        menu = self.addMenu("&Help")
        menu.addAction("&Keyboard and mouse", _Key.HelpContents, lambda: self._tell(_KEYS))
        menu.addAction("&About texview", lambda: self._tell(_ABOUT))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.apply_theme)

    def apply_theme(self) -> None:
        theme.apply(preferences.recall("theme", "system"))

    def follow_project(self, project: Project | None) -> None:
        """`project` is that of the tab in view, if it has one."""
        self._project, exports = project, self._explore.exports
        for action in (self.save_session, exports.menuAction(), exports.view):
            action.setEnabled(self._tabs.currentWidget() is self._explore)
        for action in (self.save_project, self.save_project_as):
            action.setEnabled(bool(project and (project.title or project.unsaved)))
        self.undo.setEnabled(bool(project and project.history.can_undo))
        self.redo.setEnabled(bool(project and project.history.can_redo))

    def _on_project(self, act: Callable[[Project], object]) -> Callable[[], object]:
        return lambda: act(self._project) if self._project else None

    def _tell(self, text: str) -> None:
        dialogs.show_message(self._window, text, warning=False)

    def _add_file_menu(self, menu: QMenu, plugins: Plugins) -> None:
        exports = self._explore.exports
        self.open_file = menu.addAction("&Open…")
        self.open_file.setShortcut(_Key.Open)
        self.open_folder = menu.addAction(
            "Open &folder to classify…",
            "Ctrl+Shift+O",
            lambda: dialogs.ask_folder(self._window, "Open a folder of images", self.path_chosen.emit),
        )
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self.paste = menu.addAction("&Paste image")
        self.paste.setShortcut(_Key.Paste)
        menu.addSeparator()
        self.save_project = menu.addAction("Save pro&ject", _Key.Save, self._on_project(Project.save))
        self.save_project_as = menu.addAction("Save project &as…", "Ctrl+Shift+S", self._on_project(Project.save_as))
        self.save_session = menu.addAction("&Save session…", _Key.Save, exports.save_session)
        menu.addMenu(exports)
        menu.addSeparator()
        self.load_plugin = menu.addAction("&Load plug-in…", lambda: plugins.ask())
        menu.addSeparator()
        menu.addAction("&Quit", "Ctrl+Q", self._window.close)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in preferences.recent():
            self.recent.addAction(path.replace("&", "&&"), partial(self.path_chosen.emit, path))
        if self._desk.kept:
            self.recent.addSeparator()
        for kept in self._desk.kept:
            title = f"Kept work on {kept_title(kept)}"
            self.recent.addAction(title.replace("&", "&&"), partial(self._desk.bring_back, kept))
        if self.recent.isEmpty():
            self.recent.addAction("Files that you open will be listed here").setEnabled(False)

    def _add_view_menu(self, menu: QMenu, presentation: Presentation) -> None:
        tabs, explore = self._tabs, self._explore
        for index in range(tabs.count()):
            menu.addAction(f"&{tabs.tabText(index)}", f"Ctrl+{index + 1}", partial(tabs.setCurrentIndex, index))
        menu.addSeparator()
        menu.addAction("Zoom &in", _Key.ZoomIn, lambda: explore.view.camera.zoom_by(1.5))
        menu.addAction("Zoom &out", _Key.ZoomOut, lambda: explore.view.camera.zoom_by(1 / 1.5))
        menu.addAction("&Whole image", "Ctrl+0", lambda: explore.view.camera.look())
        menu.addSeparator()
        self.presentation = presentation.action
        menu.addActions([presentation.action, presentation.fill_action])
        self.themes, group = menu.addMenu("&Theme"), QActionGroup(self)
        for scheme in theme.SCHEMES:
            action = self.themes.addAction(f"&{scheme.title()}", partial(self._choose_theme, scheme))
            action.setCheckable(True)
            action.setChecked(scheme == preferences.recall("theme", "system"))
            group.addAction(action)

    def _choose_theme(self, scheme: str) -> None:
        preferences.remember("theme", scheme)
        theme.apply(scheme)
