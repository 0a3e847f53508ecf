"""Work kept as it happens, in a folder of its own, so that it outlives a quit, a kill or a crash.

It is a project in pieces: each array is a file that is written once, and a small index, replaced last, names them.
So a change costs only what it changed, and at every moment the index names one whole state.
"""

import json
import secrets
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from texview.core.archive import ArchiveFormat
from texview.core.errors import FileError, InputError
from texview.core.files import write_text
from texview.session.projects.file import FORMAT, Opened, kind_of
from texview.session.projects.paths import Paths

_INDEX = "index.json"
_PIECE = ArchiveFormat("piece of kept work", version=1, max_bytes=FORMAT.max_bytes)
_PIECE_SUFFIX = ".piece"


@dataclass(frozen=True)
class Kept:
    """`project` is the file that the work belongs to, if any, and `unsaved` says that no file holds all of it."""

    folder: Path
    tab: str
    title: str
    project: str
    unsaved: bool
    time: float

    def load(self, hint: Path | None = None) -> Opened:
        try:
            index = json.loads((self.folder / _INDEX).read_bytes())
            if index["version"] > FORMAT.version:
                raise InputError("it was kept by a newer texview; upgrade to open it")
            arrays = {
                name: _PIECE.read(self.folder / Path(piece).name, lambda _, stored: stored["values"])
                for name, piece in index["arrays"].items()
            }
            return Opened(self.tab, kind_of(self.tab).from_record(index["work"], arrays, Paths(self.folder, hint)))
        except InputError as error:
            raise InputError(f"The work on “{self.title}” cannot be brought back: {error}") from error
        except Exception as error:
            raise FileError(self.folder, f"the kept work is damaged ({error})") from error

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def kept_in(home: Path) -> list[Kept]:
    """The newest first."""
    found = []
    for path in home.glob(f"*/{_INDEX}"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            index = json.loads(path.read_bytes())
            about = (str(index[name]) for name in ("tab", "title", "project"))
            found.append(Kept(path.parent, *about, bool(index["unsaved"]), path.stat().st_mtime))  # type: ignore[call-arg, arg-type]
    return sorted(found, key=lambda kept: -kept.time)


class KeptWriter:
    """Keeps one tab's work in a new folder of `home`. One thread at a time may use it."""

    def __init__(self, home: Path, tab: str) -> None:
        self.folder, self._tab = home / secrets.token_hex(8), tab
        self._pieces: dict[str, tuple[np.ndarray, str]] = {}

    def write(self, state: Any, project: str, unsaved: bool) -> None:
        """Raises FileError."""
        kind = kind_of(self._tab)
        record, arrays = kind.record(state, Paths(self.folder))
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(self.folder, error) from error
        written = {id(array): piece for array, piece in self._pieces.values() if (self.folder / piece).exists()}
        pieces = {name: (array, written.get(id(array)) or self._new_piece(array)) for name, array in arrays.items()}
        names = {name: piece for name, (_, piece) in pieces.items()}
        about = {"version": FORMAT.version, "tab": self._tab, "title": kind.title(state), "project": project}
        write_text(self.folder / _INDEX, json.dumps(about | {"unsaved": unsaved, "work": record, "arrays": names}))
        self._pieces = pieces
        with suppress(OSError):
            for path in self.folder.glob(f"*{_PIECE_SUFFIX}"):
                if path.name not in names.values():
                    path.unlink()

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _new_piece(self, array: np.ndarray) -> str:
        name = secrets.token_hex(8) + _PIECE_SUFFIX
        _PIECE.write(self.folder / name, {}, {"values": array})
        return name
