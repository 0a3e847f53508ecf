"""Copying images into one folder for each class. Nothing is ever moved or replaced."""

import filecmp
import os
import re
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from texview.core.errors import FileError
from texview.core.files import PathLike
from texview.core.tasks import checkpoint, report
from texview.data.folders.text import PROPOSED_MARK, counted
from texview.sorting.proposals import Proposals

_NOT_IN_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LONGEST_NAME = 60


class Filing(NamedTuple):
    """An image and its label, which a person has either `given` or not."""

    path: str
    label: str
    given: bool


def filings_of(proposals: Proposals) -> list[Filing]:
    return [
        Filing(image.path, label, bool(proposals.given_label(number)))
        for number, image in enumerate(proposals.collection.images)
        if (label := proposals.given_label(number) or proposals.proposed_label(number))
    ]


def check_destination(destination: PathLike, sources: Iterable[PathLike]) -> None:
    """Copies inside a folder that is being read would be taken for more of its images."""
    for source in sources:
        if Path(destination).resolve().is_relative_to(Path(source).resolve()):
            raise FileError(destination, f"is part of {source}, whose images would then be there twice; choose another")


def copy_into_classes(filings: Sequence[Filing], destination: PathLike) -> str:
    """Copy each image to a folder named for its class, and say what was done.

    A label that nobody gave has a folder of its own, such as “oak (proposed)”, which texview reads as unlabelled.
    A name that another image has taken gets a number.
    """
    folders, copied = _folder_names(filing.label for filing in filings), 0
    for done, (path, label, given) in enumerate(filings):
        checkpoint()
        report("Copying", done, len(filings))
        folder = Path(destination, folders[label] + ("" if given else PROPOSED_MARK))
        try:
            folder.mkdir(parents=True, exist_ok=True)
            copied += _copy(Path(path), folder)
        except OSError as error:
            cause = f"cannot be copied to {folder} ({error.strerror or error}); {copied:,} were copied before it"
            raise FileError(path, cause) from error
    there = f" {counted(len(filings) - copied, 'was', 'were')} there already." * (copied < len(filings))
    return f"Copied {counted(copied, 'image', 'images')} to {destination}.{there}"


def _folder_names(labels: Iterable[str]) -> dict[str, str]:
    """Names that every system allows, and that differ for different labels."""
    names: dict[str, str] = {}
    for label in sorted(set(labels)):
        plain = "_" * bool(_DEVICE.match(label)) + _NOT_IN_NAMES.sub("_", label[:_LONGEST_NAME])
        taken = {name.casefold() for name in names.values()}
        offers = (plain if number == 1 else f"{plain} {number}" for number in count(1))
        names[label] = next(name for name in offers if name.casefold() not in taken)
    return names


def _copy(source: Path, folder: Path) -> bool:
    """False if the folder has it already."""
    target, numbers = folder / source.name, count(2)
    while os.path.lexists(target):
        if target.is_file() and filecmp.cmp(source, target, shallow=False):
            return False
        target = folder / f"{source.stem} ({next(numbers)}){source.suffix}"
    with open(source, "rb") as original:
        copy = open(target, "xb")  # noqa: SIM115
        try:
            with copy:
                shutil.copyfileobj(original, copy)
        except BaseException:
            target.unlink()
            raise
    with suppress(OSError):
        shutil.copystat(source, target)
    return True
