"""Reading the rows of a label file, as spreadsheets save it."""

import csv
import io
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from texview.core.errors import FileError
from texview.core.files import PathLike, unguarded
from texview.core.tasks import checkpoint
from texview.data.folders.layouts import SPLIT_WORDS
from texview.data.folders.text import tidy
from texview.data.images.formats import IMAGE_SUFFIXES

# Each column's own name, then others that people give it. Case, spaces and punctuation are ignored.
_HEADINGS = {
    "file": (
        "file",
        "filename",
        "filepath",
        "path",
        "image",
        "imagename",
        "imagepath",
        "imagefile",
        "imageid",
        "photo",
    ),
    "label": ("label", "labels", "class", "classname", "category", "species"),
    "group": ("group", "groupid", "specimen", "specimenid"),
    "split": ("split",),
}
_DELIMITERS = ",;\t"
_HEADER_WITHIN = 50
_LARGEST_FILE = 256 * 2**20


class NotALabelFile(FileError):
    """A table about something else, as opposed to a label file with a fault in it."""


@dataclass(frozen=True, slots=True)
class Row:
    """One line of a label file. `split` is None if there is no such column; other missing cells are empty."""

    line: int
    file: str
    label: str
    group: str
    split: str | None


def read_rows(path: PathLike) -> list[Row]:
    """The rows below the header, without the empty ones. Every fault is a FileError."""
    lines = io.StringIO(_read_text(path), newline="").readlines()
    start, delimiter, header = _find_header(path, lines)
    columns = _columns(path, header)
    rows = []
    for line, cells in _records(path, lines, start, delimiter):
        checkpoint()
        if cells == header or not "".join(cells).strip():
            continue
        if "".join(cells[len(header) :]).strip():
            raise FileError(
                path, f"line {line} has more cells than the header; put quotes round text with {delimiter!r}"
            )
        cell = {column: cells[index] if index < len(cells) else "" for column, index in columns.items()}
        label, group, split = (unguarded(tidy(cell.get(column, ""))) for column in ("label", "group", "split"))
        if split and split.lower() not in SPLIT_WORDS:
            raise FileError(path, f"line {line}: the split must be train, val or test, not “{split}”")
        word = SPLIT_WORDS.get(split.lower(), "") if "split" in columns else None
        rows.append(Row(line, unguarded(cell["file"]), label, group, word))
    return rows


def _read_text(path: PathLike) -> str:
    try:
        if os.path.getsize(path) > _LARGEST_FILE:
            raise NotALabelFile(path, f"a label file may have at most {_LARGEST_FILE >> 20} MB")
        return Path(path).read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise FileError(path, "not UTF-8 text; in the spreadsheet, save it as “CSV UTF-8”") from error
    except OSError as error:
        raise FileError(path, error) from error


def _records(path: PathLike, lines: list[str], start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            yield line, cells
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise FileError(path, f"line {line} is not valid CSV; check its quotes ({error})") from error


def _find_header(path: PathLike, lines: list[str]) -> tuple[int, str, list[str]]:
    """The index of the first line of data, the delimiter and the header. Title lines may come before it."""
    for index, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in _DELIMITERS:
            cells: list[str] = []
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            headings = set(map(_plain, cells))
            if headings.intersection(_HEADINGS["file"]) and headings.intersection(_HEADINGS["label"]):
                return index + 1, delimiter, cells
            # With no header, only two columns leave no doubt of what they are.
            if index == 0 and len(cells) == 2 and os.path.splitext(cells[0].strip())[1].lower() in IMAGE_SUFFIXES:
                return 0, delimiter, ["file", "label"]
    raise NotALabelFile(path, "has no header row that names a “file” and a “label” column")


def _columns(path: PathLike, header: list[str]) -> dict[str, int]:
    headings = list(map(_plain, header))
    if {"confidence", "status"} <= set(headings):
        raise NotALabelFile(path, "holds predictions; to use them as labels, delete the confidence and status columns")
    columns = {}
    for column, names in _HEADINGS.items():
        wanted = (column,) if column in headings else names
        found = [index for index, heading in enumerate(headings) if heading in wanted]
        if len(found) > 1:
            rivals = " and ".join(f"“{header[index]}”" for index in found[:2])
            raise FileError(path, f"both {rivals} could be the {column} column; name just one of them “{column}”")
        if found:
            columns[column] = found[0]
    return columns


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())
