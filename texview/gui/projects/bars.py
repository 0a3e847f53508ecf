"""The offer to bring kept work back, and the buttons of the project in view."""

from datetime import datetime
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from texview.gui import dialogs
from texview.gui.projects.desk import Desk
from texview.gui.widgets.layout import as_paper, button, row
from texview.gui.widgets.text import Label
from texview.session.projects.kept import Kept


def kept_title(kept: Kept) -> str:
    return f"“{kept.title}” ({kept.tab.title()}, {datetime.fromtimestamp(kept.time):%d %b %H:%M})"


class KeptBar(QWidget):
    """Offers the newest kept work of each tab, in turn. Whatever is left can be had from Open recent."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._waiting: list[Kept] | None = None
        self.text = Label()
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.bring_back = button("Bring it back", lambda: desk.bring_back(self._offered))
        self.discard = button("Discard", self._discard)
        self.later = button("Not now", self._pass_over, "It stays under File ▸ Open recent.")
        self.setLayout(row((self.text, 1), self.bring_back, self.discard, self.later, margin=6))
        as_paper(self)
        desk.kept_changed.connect(self._show)
        self.hide()

    @property
    def _offered(self) -> Kept:
        assert self._waiting
        return self._waiting[0]

    def _discard(self) -> None:
        kept, discard = self._offered, partial(self._desk.discard, self._offered)
        if kept.unsaved:
            answers = {"Bring it back to save it": partial(self._desk.bring_back, kept), "Discard": discard}
            dialogs.ask(self, f"The work on “{kept.title}” is saved nowhere else.", answers)
        else:
            discard()

    def _pass_over(self) -> None:
        self._waiting = []
        self._show()

    def _show(self) -> None:
        kept = self._desk.kept
        newest = {one.tab: one for one in reversed(kept)}.values() if self._waiting is None else self._waiting
        self._waiting = [one for one in kept if one in newest]
        self.setVisible(bool(self._waiting))
        if self._waiting:
            self.text.setText(f"Your work on {kept_title(self._offered)} was kept.")


class ActionBar(QWidget):
    """A small button for each of a few menu items."""

    def __init__(self, *actions: QAction) -> None:
        super().__init__()
        self.buttons = [QToolButton(autoRaise=True) for _ in actions]
        for tool, action in zip(self.buttons, actions, strict=True):
            tool.setDefaultAction(action)
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(row(*self.buttons, spacing=2))
        self.setContentsMargins(0, 0, 8, 6)
