"""The paths in a project, which must still lead somewhere after the project or its images have moved."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from texview.core.errors import InputError
from texview.core.files import PathLike

StoredPath = Mapping[str, str]


class Moved(InputError):
    """A file or folder that a project needs is not where it was."""

    def __init__(self, stored: StoredPath) -> None:
        super().__init__(f"its images were at {stored.get('absolute') or stored['inside']}, and are not there now")


@dataclass(frozen=True)
class Paths:
    """`base` is the project's own folder, and `hint` a folder where the user says that the images now are.

    What lies inside `root` goes wherever that goes.
    """

    base: Path
    hint: Path | None = None
    root: Path | None = None

    def stored(self, path: PathLike) -> dict[str, str]:
        whole = Path(os.path.abspath(path))
        if self.root and whole.is_relative_to(self.root):
            return {"inside": whole.relative_to(self.root).as_posix()}
        stored = {"absolute": whole.as_posix()}
        # There is no relative path to another drive.
        with suppress(ValueError):
            stored["relative"] = Path(os.path.relpath(whole, self.base)).as_posix()
        return stored

    def found(self, stored: StoredPath) -> str:
        """Raises Moved if it is nowhere."""
        if not os.path.exists(path := self.likely(stored)):
            raise Moved(stored)
        return path

    def likely(self, stored: StoredPath) -> str:
        """Where it is, or else where it ought to be."""
        places = [os.path.normpath(place) for place in self._places(stored)]
        return next(filter(os.path.exists, places), places[0])

    def _places(self, stored: StoredPath) -> Iterator[Path]:
        if "inside" in stored:
            yield (self.root or self.base) / stored["inside"]
            return
        if "relative" in stored:
            yield self.base / stored["relative"]
        yield Path(stored["absolute"])
        yield from (folder / PurePosixPath(stored["absolute"]).name for folder in (self.hint, self.base) if folder)
