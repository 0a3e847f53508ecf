"""Writing files so that a fault never damages what was there."""

import csv
import io
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from texview.core.errors import FileError

PathLike = str | os.PathLike[str]

# Cells that a spreadsheet would run as a formula, and cells that already look like one of those, guarded.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"-\d+(\.\d+)?(e[+-]?\d+)?", re.ASCII)
_SHARING_VIOLATION = 32


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """A file that replaces `path` only once it is whole and on disk. Faults become FileError."""
    target = Path(os.path.realpath(path))
    partial = target.parent / f".texview-{secrets.token_hex(8)}.part"
    check_writable(path)
    try:
        with open(partial, "xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, partial)
        _check_not_held(path)
        os.replace(partial, target)
    except OSError as error:
        raise FileError(path, f"cannot be written ({error.strerror or error})") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def check_writable(path: PathLike) -> None:
    """Refuse a target that is sure to fail, before the work that would fill it."""
    target = Path(os.path.realpath(path))
    if not os.path.isdir(target.parent):
        raise FileError(path, "cannot be written (its folder does not exist)")
    if os.path.exists(target) and not target.is_file():
        raise FileError(path, "cannot be written (it is a folder or a device, not a file)")
    if not os.access(target.parent, os.W_OK) or (os.path.exists(target) and not os.access(target, os.W_OK)):
        raise FileError(path, "cannot be written (it is read-only)")
    _check_not_held(path)


def _check_not_held(path: PathLike) -> None:
    """Windows lets nobody replace a file that a program has open, nor even rename it to its own name."""
    if sys.platform == "win32":
        try:
            os.rename(path, path)
        except OSError as error:
            if error.winerror == _SHARING_VIOLATION:
                cause = "it is open in another program, such as Excel"
                raise FileError(path, f"cannot be written ({cause}); close it there, or choose another name") from error


def check_not_among(path: PathLike, inputs: Iterable[PathLike | None]) -> None:
    """Refuse a target that is one of the files that were read, under whatever name."""
    if not os.path.exists(path):
        return
    target = os.stat(path)
    for source in filter(None, inputs):
        with suppress(OSError):
            if os.path.samestat(target, os.stat(source)):
                raise FileError(path, "cannot be written (it is one of the files that were read); choose another name")


def suffix_of(path: PathLike, *allowed: str) -> str:
    """The path's suffix in lower case, which must be one of those allowed."""
    if (suffix := Path(path).suffix.lower()) not in allowed:
        raise FileError(path, f"the name must end in {' or '.join(allowed)}")
    return suffix


def write_text(path: PathLike, text: str) -> None:
    with atomic_write(path) as file:
        file.write(text.encode(errors="replace"))


def write_csv(path: PathLike, rows: Iterable[Iterable[object]], bom: bool = False) -> None:
    """Write rows as UTF-8. Text that a spreadsheet would run as a formula gets a leading apostrophe.

    Excel keeps accents only after a byte-order mark, which programs do not expect.
    """
    with atomic_write(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8-sig" if bom else "utf-8", errors="surrogateescape", newline="")
        csv.writer(text).writerows(map(guarded, row) for row in rows)
        text.detach()


def guarded(cell: object) -> object:
    """The cell in a form that a spreadsheet will not run."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unguarded(cell: str) -> str:
    """The text that `write_csv` was given for this cell."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def resource(*parts: str) -> Path:
    """A path under `resources/`, which a wheel holds inside the package and a checkout beside it."""
    package = Path(__file__).parents[1]
    home = package if (package / "resources").is_dir() else package.parent
    return home.joinpath("resources", *parts)
