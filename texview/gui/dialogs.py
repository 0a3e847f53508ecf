"""Messages and questions. None of them blocks: the answer goes to `then`, which is not called on a cancel."""

import os
import platform
import traceback
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import chain, repeat
from pathlib import Path
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

import texview
from texview.core.errors import InputError
from texview.core.files import PathLike, check_not_among, check_writable
from texview.gui import preferences

UNEXPECTED = "unexpected-error"

# A kind of file in a user's words, and its suffix or suffixes: {"PNG image": ".png"}.
FileKinds = Mapping[str, str | Iterable[str]]


@runtime_checkable
class Reader(Protocol):
    """A window that knows which files and folders are the user's data."""

    def files_read(self) -> Iterable[PathLike]: ...
    def data_folders(self) -> Iterable[PathLike]: ...


def _box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "texview", text, parent=parent.window() if parent else QApplication.activeWindow())
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    # The connection also keeps a box with no parent alive.
    box.finished.connect(lambda: box.deleteLater())
    return box


def show_message(parent: QWidget | None, text: str, *, warning: bool = True) -> None:
    _box(parent, QMessageBox.Icon.Warning if warning else QMessageBox.Icon.Information, text).open()


def show_unexpected(parent: QWidget | None, error: BaseException) -> None:
    """Report a fault of texview's own. While one report is open, further faults join its details."""
    details = "".join(traceback.format_exception(error))
    for box in QApplication.topLevelWidgets():
        if isinstance(box, QMessageBox) and box.objectName() == UNEXPECTED and box.isVisible():
            if details not in box.detailedText():
                box.setDetailedText(f"{box.detailedText()}\n{details}")
            return
    summary = f"{type(error).__name__}: {error}"[:300]
    box = _box(parent, QMessageBox.Icon.Critical, f"Something unexpected went wrong. You can carry on.\n\n{summary}")
    box.setObjectName(UNEXPECTED)
    box.setDetailedText(
        f"texview {texview.__version__}, Python {platform.python_version()}, {platform.platform()}\n\n{details}"
    )
    box.setEscapeButton(box.addButton(QMessageBox.StandardButton.Close))
    copy = box.addButton("&Copy details", QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(box.detailedText()))
    box.open()


def ask(parent: QWidget | None, question: str, answers: Mapping[str, Callable[[], object]]) -> None:
    """Offer a button for each answer, and Cancel. Enter cancels, unless the first answer is one of several."""
    box = _box(parent, QMessageBox.Icon.Question, question)
    roles = chain([QMessageBox.ButtonRole.AcceptRole], repeat(QMessageBox.ButtonRole.DestructiveRole))
    buttons = {box.addButton(text, next(roles)): then for text, then in answers.items()}
    cancel = box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(next(iter(buttons)) if len(buttons) > 1 else cancel)
    box.finished.connect(lambda: [then() for button, then in buttons.items() if button is box.clickedButton()])
    box.open()


def confirm(parent: QWidget | None, question: str, action: str, then: Callable[[], object]) -> None:
    """Ask before something that cannot be undone. `action` labels the button that does it."""
    ask(parent, question, {action: then})


def ask_save_path(
    parent: QWidget,
    title: str,
    name: str,
    kinds: FileKinds,
    then: Callable[[str], object],
    editable: Collection[PathLike] = (),
) -> None:
    """Suggest `name`, outside every data folder unless it is a whole path.

    The path always ends in one of the kinds' suffixes, and replacing a file is confirmed. A file that the window has
    read is refused, unless it is `editable`.
    """
    suffixes, window = _suffixes(kinds), parent.window()
    reader = window if isinstance(window, Reader) else None

    def chosen(paths: list[str], kind: str) -> None:
        path = paths[0]
        if not path.lower().endswith(tuple(suffix for group in suffixes.values() for suffix in group)):
            path += suffixes.get(kind, next(iter(suffixes.values())))[0]
        try:
            check_writable(path)
            spared = set(map(Path, editable))
            check_not_among(
                path, (file for file in (reader.files_read() if reader else ()) if Path(file) not in spared)
            )
        except InputError as error:
            show_message(parent, str(error))
            return
        if not os.path.isabs(name):
            preferences.remember("export folder", os.path.dirname(path))
        if os.path.lexists(path):
            change = "Save the changes in it?" if Path(path) in spared else "Replace it?"
            confirm(parent, f"{Path(path).name} already exists. {change}", change.split()[0], lambda: then(path))
        else:
            then(path)

    suggestion = os.path.join(_export_folder(reader.data_folders() if reader else ()), name)
    choose_files(parent, title, QFileDialog.FileMode.AnyFile, list(suffixes), suggestion, chosen)


def _export_folder(data_folders: Iterable[PathLike]) -> Path:
    """Where the last export went. Saved among the images, a picture would be trained on and a table read as labels."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    known = filter(os.path.isdir, (preferences.recall("export folder", ""), documents))
    folder = Path(next(known, Path.home())).resolve()
    for data in {Path(other).resolve() for other in data_folders}:
        folder = data.parent if folder.is_relative_to(data) and os.access(data.parent, os.W_OK) else folder
    return folder


def ask_open_path(parent: QWidget, title: str, kinds: FileKinds, then: Callable[[str], object]) -> None:
    filters = [*_suffixes(kinds), "All files (*)"]
    choose_files(parent, title, QFileDialog.FileMode.ExistingFile, filters, "", lambda paths, _: then(paths[0]))


def ask_open_paths(parent: QWidget, title: str, kinds: FileKinds, then: Callable[[list[str]], object]) -> None:
    filters = [*_suffixes(kinds), "All files (*)"]
    choose_files(parent, title, QFileDialog.FileMode.ExistingFiles, filters, "", lambda paths, _: then(paths))


def ask_folder(parent: QWidget, title: str, then: Callable[[str], object]) -> None:
    choose_files(parent, title, QFileDialog.FileMode.Directory, [], "", lambda paths, _: then(paths[0]))


def _suffixes(kinds: FileKinds) -> dict[str, list[str]]:
    """Each kind as Qt's name filter, with its suffixes."""
    groups = {label: [group] if isinstance(group, str) else sorted(group) for label, group in kinds.items()}
    return {f"{label} ({' '.join('*' + suffix for suffix in group)})": group for label, group in groups.items()}


def choose_files(
    parent: QWidget,
    title: str,
    mode: QFileDialog.FileMode,
    filters: list[str],
    name: str,
    then: Callable[[list[str], str], object],
) -> None:
    """Every file dialog comes from here. `then` gets the paths and the chosen filter."""
    dialog = QFileDialog(parent.window(), title, os.path.dirname(name) or preferences.recall("folder", ""))
    dialog.setFileMode(mode)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, mode == QFileDialog.FileMode.Directory)
    if filters:
        dialog.setNameFilters(filters)
    if mode == QFileDialog.FileMode.AnyFile:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # Qt would ask about the name as typed, before its suffix is added.
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.selectFile(os.path.basename(name))

    def accepted() -> None:
        paths = dialog.selectedFiles()
        preferences.remember("folder", os.path.dirname(paths[0]))
        then(paths, dialog.selectedNameFilter())

    dialog.accepted.connect(accepted)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
