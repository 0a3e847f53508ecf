"""Finding the image files below a folder."""

import os
import posixpath
import re
from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from texview.core.errors import FileError
from texview.core.tasks import checkpoint, report
from texview.data.folders.dataset import Dataset, Skipped
from texview.data.folders.text import natural_key
from texview.data.images.formats import IMAGE_SUFFIXES, SIGNATURE_LENGTH, is_image

_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "@eadir", "$recycle.bin", "system volume information"}
# Many of these start as a TIFF does, and would pass for a second photograph beside their JPEG.
_RAW_PICTURES = {".arw", ".cr2", ".cr3", ".dng", ".nef", ".orf", ".pef", ".raf", ".raw", ".rw2", ".srw"}
_TABLES = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"}
_RECORDS = {".json", ".jsonl", ".xml"}
_DOCUMENTS = {".txt", ".md", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".ppt", ".pptx", ".html", ".ini"}
_DOCUMENTS |= {".hdr", ".texmodel", ".texview"}
_START_LENGTH = 1024
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x19]")
_IMAGE_NAME = re.compile(rb"^\S+(?:%b)\b" % "|".join(map(re.escape, IMAGE_SUFFIXES)).encode(), re.I | re.M)


@dataclass
class Contents:
    """What lies below `root`. Names are paths below it, with forward slashes, in natural order.

    `records` are JSON and XML files, which are not read as tables but may hold labels.
    """

    root: str
    images: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)
    records: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def path(self, name: str) -> str:
        return path_below(self.root, name)

    def skip(self, name: str, reason: str | OSError) -> None:
        self.skipped.append(Skipped(self.path(name), FileError(name, reason).reason))


def path_below(root: str, name: str) -> str:
    return os.path.join(root, name.replace("/", os.sep)) if name else root


def common_folder(names: Collection[str]) -> str:
    """The deepest folder that holds all these names, with its last slash. For the root it is empty."""
    folder = posixpath.commonpath({name.rpartition("/")[0] for name in names} or {""})
    return folder and f"{folder}/"


def scan(root: str) -> Contents:
    """List a folder at every depth. Raises FileError if the folder itself cannot be read."""
    contents = _walk(root)
    for names in (contents.images, contents.folders, contents.tables, contents.records):
        checkpoint()
        names.sort(key=natural_key)
    contents.skipped.sort(key=lambda skipped: natural_key(skipped.path))
    return contents


def _walk(root: str) -> Contents:
    contents = Contents(root)
    seen: set[str] = set()
    waiting = deque([("", os.path.realpath(root))])
    report("Looking for images")
    while waiting:
        folder, real = waiting.pop()
        if real in seen:
            contents.skip(folder, "a link to a folder that was already read")
            continue
        seen.add(real)
        try:
            subfolders = _list_folder(contents, folder)
        except OSError as error:
            if not folder:
                raise FileError(root, error) from error
            contents.skip(folder, error)
            continue
        if folder:
            contents.folders.append(folder)
        for name in sorted(subfolders):
            target = os.path.realpath(contents.path(name))
            if target == os.path.join(real, name.rpartition("/")[2]):
                waiting.append((name, target))
            elif PurePath(real).is_relative_to(target):
                contents.skip(name, "a link that loops back to a folder above it")
            else:
                # Links wait until last, so that a folder is known by its own name.
                waiting.appendleft((name, target))
    return contents


def _list_folder(contents: Contents, folder: str) -> list[str]:
    """Add one folder's files to `contents`, and return its subfolders."""
    subfolders = []
    with os.scandir(contents.path(folder)) as entries:
        for entry in entries:
            checkpoint()
            if entry.name.startswith((".", "~$")) or entry.name.lower() in _CLUTTER:
                continue
            name = f"{folder}/{entry.name}" if folder else entry.name
            try:
                if entry.is_dir():
                    subfolders.append(name)
                elif entry.is_file():
                    _add_file(contents, name)
                else:
                    contents.skip(name, "a link to nothing" if entry.is_symlink() else "not an ordinary file")
            except OSError as error:
                contents.skip(name, error)
    return subfolders


def _add_file(contents: Contents, name: str) -> None:
    suffix = os.path.splitext(name)[1].lower()
    if suffix in IMAGE_SUFFIXES:
        return contents.images.append(name)
    if suffix not in _RAW_PICTURES:
        with open(contents.path(name), "rb") as file:
            start = file.read(_START_LENGTH)
        if is_image(start[:SIGNATURE_LENGTH]):
            return contents.images.append(name)
        if suffix in _TABLES or (suffix == ".txt" and _IMAGE_NAME.search(start)):
            return contents.tables.append(name)
        if suffix in _RECORDS:
            return contents.records.append(name)
        # Any other text is a note, a licence, a script or a sidecar. A drawing is a picture, though it is text.
        if suffix in _DOCUMENTS or (_is_text(start) and suffix != ".svg") or not (start or suffix):
            return None
    kind = f"{suffix} files" if suffix else "this kind of file"
    return contents.skip(name, f"texview does not read {kind}; if it is an image, export it as TIFF or PNG")


def _is_text(start: bytes) -> bool:
    return bool(start) and not _CONTROL_BYTE.search(start)


def find_images(paths: Sequence[str]) -> tuple[list[str], list[Skipped]]:
    """The given files, missing or not, and the images at any depth below the given folders, each path once."""
    found: list[str] = []
    skipped: list[Skipped] = []
    for path in map(os.fspath, paths):
        if not os.path.isdir(path):
            found.append(path)
            continue
        try:
            contents = scan(path)
        except FileError as error:
            skipped.append(Skipped(path, error.reason))
            continue
        found += map(contents.path, contents.images)
        skipped += contents.skipped if contents.images else [*contents.skipped, Skipped(path, "holds no images")]
    return list(dict.fromkeys(found)), skipped


def added_and_removed(dataset: Dataset) -> tuple[list[str], list[str]]:
    """The names of the images that have come and gone since the data set was read. Nothing is decoded."""
    now = set(_walk(os.fspath(dataset.root)).images)
    return sorted(now - dataset.listed, key=natural_key), sorted(dataset.listed - now, key=natural_key)
