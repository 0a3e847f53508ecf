"""Reading a CSV file or a workbook as rows of text."""

import csv
import io
import os
import warnings
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from texview.core.errors import FileError
from texview.core.tasks import Cancelled, checkpoint

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_LARGEST_FILE = 256 * 2**20
_MOST_CELLS = 20_000_000
_LINES_TO_SNIFF = 100


class NotALabelFile(FileError):
    """A table about something else, as opposed to a label file with a fault in it."""


class NamesOtherImages(NotALabelFile):
    """A table that seems to be about images, but names none of those in the folder."""


@dataclass(eq=False)
class Sheet:
    """A table's cells, and the line on which each row starts.

    A workbook's sheet has a `title`. A text file has a `delimiter`, and each row's `text` exactly as it was written.
    """

    path: Path
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    title: str = ""
    delimiter: str = ""
    text: list[str] = field(default_factory=list)

    def cell(self, row: int, column: int) -> str:
        cells = self.rows[row]
        return cells[column] if column < len(cells) else ""


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOK_SUFFIXES


def read_sheets(path: Path) -> list[Sheet]:
    """Every sheet of a workbook, or the one table of a text file. Every fault is a FileError."""
    try:
        if os.path.getsize(path) > _LARGEST_FILE:
            raise NotALabelFile(path, f"a label file may have at most {_LARGEST_FILE >> 20} MB")
        if path.suffix.lower() in (".xls", ".ods", ".numbers"):
            raise FileError(path, "texview does not read this kind of spreadsheet; save it as XLSX or “CSV UTF-8”")
        content = path.read_bytes()
        return _read_workbook(path, content) if is_workbook(path) else [_read_text(path, content.decode("utf-8-sig"))]
    except UnicodeDecodeError as error:
        raise FileError(path, "not UTF-8 text; in the spreadsheet, save it as “CSV UTF-8”") from error
    except OSError as error:
        raise FileError(path, error) from error


def _read_text(path: Path, text: str) -> Sheet:
    lines = io.StringIO(text, newline="").readlines()
    sheet = Sheet(path, delimiter=_delimiter(lines, ",;\t " if path.suffix.lower() == ".txt" else ",;\t"))
    reader = csv.reader(lines, delimiter=sheet.delimiter, skipinitialspace=True, strict=True)
    start = 0
    try:
        for cells in reader:
            checkpoint()
            sheet.rows.append(cells)
            sheet.lines.append(start + 1)
            sheet.text.append("".join(lines[start : reader.line_num]))
            start = reader.line_num
    except csv.Error as error:
        raise FileError(path, f"line {start + 1} is not valid CSV; check its quotes ({error})") from error
    return sheet


def _delimiter(lines: list[str], choices: str) -> str:
    """The one that cuts most lines into the same number of cells."""

    def evenness(delimiter: str) -> tuple[int, bool, int]:
        widths: Counter[int] = Counter()
        for line in lines[:_LINES_TO_SNIFF]:
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
                widths[len(cells)] += len(cells) > 1 and any(map(str.strip, cells))
        width, count = max(widths.items(), key=lambda entry: entry[::-1], default=(0, 0))
        return count, delimiter != " ", width

    return max(choices, key=evenness)


def _read_workbook(path: Path, content: bytes) -> list[Sheet]:
    import openpyxl

    sheets, cells = [], 0
    try:
        with warnings.catch_warnings():
            # They are about styles and extensions, which are not read.
            warnings.filterwarnings("ignore", module="openpyxl")
            for page in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
                page.reset_dimensions()
                sheets.append(sheet := Sheet(path, title=page.title))
                for line, values in enumerate(page.iter_rows(values_only=True), 1):
                    checkpoint()
                    if (cells := cells + len(values) + 1) > _MOST_CELLS:
                        raise NotALabelFile(path, f"a label file may have at most {_MOST_CELLS:,} cells")
                    sheet.rows.append(list(map(_as_text, values)))
                    sheet.lines.append(line)
    except (FileError, Cancelled):
        raise
    except Exception as error:  # A damaged workbook can raise anything that zipfile or an XML parser can.
        raise FileError(path, f"not a workbook that can be read ({error})") from error
    return sheets


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
