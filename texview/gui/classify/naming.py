"""Giving images a label from the keyboard, and copying them into class folders."""

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QCompleter, QLineEdit, QWidget

from texview.data.folders.text import is_missing, label_key, natural_key, tidy
from texview.gui import dialogs
from texview.gui.classify.workspace import Workspace
from texview.sorting.filing import Filing, check_destination, copy_into_classes

COPY_TIP = (
    "Copy the images into one folder for each class. None is moved or replaced. "
    "Labels that you have not given go into folders such as “oak (proposed)”."
)
_MOST_OFFERED = 3
_ESCAPE = Qt.Key.Key_Escape
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
# Accepting the second keeps a letter from the window's one-letter shortcuts.
_KEY_EVENTS = (QEvent.Type.KeyPress, QEvent.Type.ShortcutOverride)


class NameBox(QLineEdit):
    """Typing in `images` goes here. On Enter, `named` gives the label, or "" if none was typed, and focus goes back."""

    named = Signal(str)

    def __init__(self, images: QAbstractItemView, placeholder: str, takes_enter: bool = True) -> None:
        super().__init__()
        self._submitting = _ENTER if takes_enter else ()
        self._images, self._classes = images, QStringListModel(self)
        self._completer = QCompleter(self._classes, self)
        self._completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setCompleter(self._completer)
        self.setPlaceholderText(placeholder)
        self.setAccessibleName("Label")
        images.installEventFilter(self)

    def offer(self, classes: Iterable[str]) -> None:
        self._classes.setStringList(sorted(set(classes), key=natural_key))

    def submit(self) -> None:
        """The first letters of a class's name make a new class only if the user says so."""
        typed = tidy(self.text())
        if typed and is_missing(typed):
            dialogs.show_message(self, f"“{typed}” stands for no label. Give the class another name.")
            return
        if popup := self._completer.popup():
            popup.hide()
        key, classes = label_key(typed), self._classes.stringList()
        same = [name for name in classes if label_key(name) == key]
        begun = [name for name in classes if label_key(name).startswith(key)]
        if typed and begun and not same:
            answers = {f"Use “{name}”": name for name in begun[:_MOST_OFFERED]} | {f"New class “{typed}”": typed}
            choices = {title.replace("&", "&&"): partial(self._give, name) for title, name in answers.items()}
            dialogs.ask(self, f"No class is called “{typed}” yet.", choices)
        else:
            self._give(same[0] if same else typed)

    def _give(self, label: str) -> None:
        self.clear()
        self._images.setFocus()
        self.named.emit(label)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and event.key() == _ESCAPE:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ENTER:
            self.submit()
        elif event.key() == _ESCAPE:
            self.clear()
            self._images.setFocus()
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() in _KEY_EVENTS and self.isEnabled()):
            return False
        # Ctrl with Alt is how some keyboards type letters.
        held, keys = event.modifiers(), Qt.KeyboardModifier
        command = bool(held & keys.ControlModifier) and not held & keys.AltModifier
        if command or not (event.key() in self._submitting or (event.text().strip() and event.text().isprintable())):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self.setFocus()
            QApplication.sendEvent(self, event)
        event.accept()
        return True


def ask_to_copy(parent: QWidget, workspace: Workspace, filings: Sequence[Filing]) -> None:
    def work(destination: str) -> str:
        check_destination(destination, [folder.root] if folder else [])
        return copy_into_classes(filings, destination)

    def start(destination: str) -> None:
        workspace.when_free(partial(workspace.jobs.start, partial(work, destination), workspace.noticed.emit))

    folder = workspace.state.folder
    dialogs.ask_folder(parent, "Choose where the class folders go", start)
