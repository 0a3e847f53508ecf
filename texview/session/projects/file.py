"""Project files. Like models, they hold only numbers and text, and opening one runs no code."""

import os
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar, cast

import numpy as np

from texview.core.archive import ArchiveFormat, StoredArrays
from texview.core.errors import InputError
from texview.core.files import PathLike
from texview.session.projects.paths import Paths

Part = TypeVar("Part")
Arrays = Mapping[str, np.ndarray]

PROJECT_SUFFIX = ".texproject"
FORMAT = ArchiveFormat("project", version=1, max_bytes=2**32)
TABS = ("classify", "segment")


class Kind(Protocol):
    """What the module `session.TAB.project` offers."""

    def record(self, state: Any, paths: Paths) -> tuple[dict[str, Any], Arrays]:
        """JSON and arrays. What has not changed gives the same array objects, so that it is not written again."""

    def from_record(self, record: Mapping[str, Any], arrays: Arrays, paths: Paths) -> Any: ...

    def title(self, state: Any) -> str: ...

    def work(self, state: Any) -> tuple[object, ...]:
        """The parts whose change makes a project unsaved. Empty while there is nothing that a user would miss."""


class Opened(NamedTuple):
    tab: str
    state: Any


def kind_of(tab: str) -> Kind:
    if tab not in TABS:
        raise InputError(f"saved by a newer texview, which has a tab called {tab!r:.40}; upgrade to open it")
    return cast(Kind, import_module(f"texview.session.{tab}.project"))


def is_project(path: PathLike) -> bool:
    return os.fspath(path).lower().endswith(PROJECT_SUFFIX) and not os.path.isdir(path)


def save_project(path: PathLike, tab: str, state: Any) -> None:
    """An earlier file is replaced only once the new one is whole."""
    record, arrays = kind_of(tab).record(state, Paths(_folder_of(path)))
    FORMAT.write(path, {"tab": tab, "work": record}, arrays)


def load_project(path: PathLike, hint: Path | None = None) -> Opened:
    """Raises FileError. Its cause is `Moved` if the images are not found: `hint` then says where they are."""

    def build(header: dict[str, Any], arrays: StoredArrays) -> Opened:
        kind = kind_of(header["tab"])
        return Opened(header["tab"], kind.from_record(header["work"], arrays, Paths(_folder_of(path), hint)))

    return FORMAT.read(path, build)


def read_part(path: PathLike, tab: str, read: Callable[[Mapping[str, Any], Arrays, Paths], Part]) -> Part:
    """One part of a project, such as its model, without opening the rest."""

    def build(header: dict[str, Any], arrays: StoredArrays) -> Part:
        if header["tab"] != tab:
            raise InputError(f"it is not a project of the {tab.title()} tab")
        arrays.unread.clear()
        return read(header["work"], arrays, Paths(_folder_of(path)))

    return FORMAT.read(path, build)


def tab_of(path: PathLike) -> str:
    def build(header: dict[str, Any], arrays: StoredArrays) -> str:
        arrays.unread.clear()
        return str(header["tab"])

    return FORMAT.read(path, build)


def _folder_of(path: PathLike) -> Path:
    return Path(os.path.abspath(path)).parent
