"""Keeping a tab's work on disk as it happens, and finding what earlier runs kept."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile

from texview.gui import preferences
from texview.session.projects.kept import Kept, KeptWriter, kept_in
from texview.session.workers import start_worker

# One for all tabs, so that only one action is ever on its way to the disk.
_written = threading.Event()
_written.set()


def _home() -> Path:
    return preferences.own_folder() / "kept work"


def _lock(folder: Path) -> QLockFile:
    lock = QLockFile(f"{folder}.lock")
    # It is free only when its process has gone, however long that has had it.
    lock.setStaleLockTime(0)
    return lock


def left_behind() -> list[Kept]:
    """The work that no open window holds, newest first. Of what is saved anyway, only each tab's last is kept."""
    found: list[Kept] = []
    for kept in kept_in(_home()):
        if (lock := _lock(kept.folder)).tryLock(0):
            if kept.unsaved or all(newer.tab != kept.tab for newer in found):
                found.append(kept)
            else:
                kept.discard()
            lock.unlock()
    return found


class Keeper:
    """Writes on a worker, but never falls behind: a change waits for the one before it to be on disk.

    So a kill loses at most the last action. `fault` says why the last write failed, if it did.
    """

    def __init__(self, tab: str) -> None:
        self._writer = KeptWriter(_home(), tab)
        self.folder = self._writer.folder
        self._lock = _lock(self.folder)
        self.fault = ""

    def keep(self, state: Any, project: str, unsaved: bool) -> None:
        def write() -> None:
            try:
                self._writer.write(state, project, unsaved)
                self.fault = ""
            except Exception as error:
                self.fault = str(error) or type(error).__name__
            finally:
                _written.set()

        self.wait()
        if not self._lock.isLocked():
            with suppress(OSError):
                self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._lock.tryLock(0)
        _written.clear()
        start_worker("keeper", write)

    def clear(self) -> None:
        self.wait()
        self._writer.clear()

    def wait(self) -> None:
        _written.wait()

    def release(self) -> None:
        """Leave the work for the next window to offer."""
        self.wait()
        self._lock.unlock()
