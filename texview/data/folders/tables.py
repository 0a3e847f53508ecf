"""A sheet as a table about the images: its header, the column that names them, and each image's rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from texview.core.errors import FileError
from texview.core.files import unguarded
from texview.core.tasks import checkpoint
from texview.data.folders.fields import field_name
from texview.data.folders.matching import ImageIndex, bare_name, has_image_suffix
from texview.data.folders.shapes import CLASS_WORDS, FILE_WORDS, are_words, side_in, side_named
from texview.data.folders.sheets import NamesOtherImages, NotALabelFile, Sheet
from texview.data.folders.text import folded, tidy

ONE_HOT = "onehot"
MOST_COLUMNS = 1000
_HEADER_WITHIN = 50
_TICKS = {"1": True, "1.0": True, "true": True, "0": False, "0.0": False, "false": False, "": False}
_TICKS |= dict.fromkeys("x✓✔", True)


def plain(heading: str) -> str:
    return field_name(heading).replace("_", "")


@dataclass(eq=False)
class Table:
    """`header` is the row of the `headings`, if the sheet has one. `rows` holds each image's rows, by its name.

    A row of a table that `names_sets` speaks for all the images of one thing, such as a patient's folder.
    `class_field` is the field that gave the classes, if it is here and can be edited.
    `saved` names the images whose rows have been
    rewritten since the table was read, so that an edit which is undone is taken back from the file too.
    """

    sheet: Sheet
    header: int | None
    headings: list[str]
    file_column: int
    rows: dict[str, list[int]] = field(default_factory=dict)
    unmatched: list[int] = field(default_factory=list)
    names_sets: bool = False
    class_field: str | None = None
    saved: set[str] = field(default_factory=set)

    @property
    def name(self) -> str:
        return self.sheet.path.name

    @cached_property
    def side(self) -> str:
        """The side of a split that the sheet's title or the file's name gives."""
        return side_in(self.sheet.title) or side_in(self.sheet.path.stem)

    @cached_property
    def columns(self) -> dict[str, int]:
        """The columns other than the one that names the images, by their fields' names."""
        columns: dict[str, int] = {}
        for index, heading in enumerate(self.headings):
            name = field_name(heading)
            if index != self.file_column and (name or any(self.cells(index).values())):
                taken = name in columns or (name.rstrip("0123456789") in ("folder", "name") and name[-1].isdigit())
                columns[f"column{index + 1}" if taken or name in ("", "words", "twin", "table") else name] = index
        return columns

    def cells(self, column: int) -> dict[str, str]:
        """Each image's value in a column."""
        raw = {name: self.sheet.cell(rows[0], column) for name, rows in self.rows.items()}
        clean = {cell: unguarded(tidy(cell)) for cell in set(raw.values())}
        return {name: clean[cell] for name, cell in raw.items()}

    def disagreement(self, columns: Sequence[int]) -> FileError | None:
        sheet = self.sheet
        for name, (first, *others) in self.rows.items():
            for row in others:
                if any(folded(sheet.cell(first, column)) != folded(sheet.cell(row, column)) for column in columns):
                    return FileError(
                        sheet.path, f"lines {sheet.lines[first]} and {sheet.lines[row]} disagree about {name}"
                    )
        return None

    @cached_property
    def one_hot(self) -> list[int]:
        """Neighbouring columns of 0 and 1, one for each class, of which most rows tick exactly one."""
        rows = [rows[0] for rows in self.rows.values()]
        for ticks, run in groupby(self.columns.values(), self._is_ticks):
            columns = list(run)
            if ticks and len(columns) > 1 and not any(plain(self.headings[c]) in CLASS_WORDS for c in columns):
                counts = [len(self.ticked(row, columns)) for row in rows]
                if counts.count(1) > 4 * sum(count > 1 for count in counts):
                    return columns + self._late_classes(
                        [row for row, n in zip(rows, counts, strict=True) if n], columns
                    )
        return []

    def _late_classes(self, ticked: Sequence[int], columns: Sequence[int]) -> list[int]:
        """A class that was added later has its column at the end, ticked only where no other is."""
        return [
            column
            for column in self.columns.values()
            if column > columns[-1] and self._is_ticks(column) and not any(self.ticked(row, [column]) for row in ticked)
        ]

    def _is_ticks(self, column: int) -> bool:
        cells = {self.sheet.cell(rows[0], column).strip().lower() for rows in self.rows.values()}
        return cells <= _TICKS.keys() and cells != {""}

    def ticked(self, row: int, columns: Sequence[int]) -> list[str]:
        return [self.headings[column] for column in columns if _TICKS[self.sheet.cell(row, column).strip().lower()]]


def read_table(sheet: Sheet, index: ImageIndex, folder: str) -> Table:
    """Match a sheet's rows to the images. `folder` is the sheet's own, below the data set's.

    Raises NotALabelFile if no column names images, and FileError if one does but a row is in doubt.
    """
    column, first = _file_column(sheet, index)
    header = _header(sheet, column, first)
    width = len(sheet.rows[first if header is None else header])
    if header is not None:
        headings = [unguarded(tidy(cell)) for cell in sheet.rows[header]]
    else:
        # With no header, only two columns leave no doubt of what they are.
        headings = ["label" if width == 2 else ""] * width
        headings[column] = "file"
    table = Table(sheet, header, headings, column)
    start = next(row for row, cells in enumerate(sheet.rows) if len(cells) >= width) if header is None else header + 1
    _match(table, start, index, folder)
    if not table.rows:
        raise _names_no_image(sheet, index)
    return table


def read_set_table(sheet: Sheet, index: ImageIndex, chosen: bool) -> Table | None:
    """As `read_table`, for a sheet with a row for each of most patients, samples or numbers, if it is one.

    Rows that name words, such as oak and elm, may only describe the classes, so their table must be `chosen`.
    """
    for sets in index.sets:
        try:
            table = read_table(sheet, ImageIndex(list(sets)), "")
        except NotALabelFile:
            continue
        labelling = chosen or any(plain(heading) in CLASS_WORDS for heading in table.headings)
        # Any list with numbered rows fits the images' own numbers.
        by_chance = all(len(names) == 1 for names in sets.values()) and all(map(str.isdigit, sets))
        if 2 * len(table.rows) <= len(sets) or (by_chance and not labelling):
            continue
        if are_words(sets) and not chosen:
            example = next(iter(table.rows))
            raise NamesOtherImages(sheet.path, f"it has rows for “{example}” and the like; choose it with --labels")
        table.rows = {name: rows for cell, rows in table.rows.items() for name in sets[cell]}
        table.names_sets = True
        return table
    return None


def _names_no_image(sheet: Sheet, index: ImageIndex) -> NotALabelFile:
    if not any(sheet.rows):
        return NotALabelFile(sheet.path, "is empty")

    def is_like_an_image(cell: str) -> bool:
        """scan.czi is, beside the scan.tif that was exported from it."""
        stem, _, suffix = cell.rpartition(".")
        return has_image_suffix(cell) or (suffix[:1].isalpha() and bare_name(stem) in index.by_bare_name)

    if example := next((cell for cells in sheet.rows for cell in cells if is_like_an_image(cell)), ""):
        return NamesOtherImages(sheet.path, f"none of its rows, such as “{example}”, names one of the images")
    return NotALabelFile(sheet.path, "none of its rows names one of the images")


def _file_column(sheet: Sheet, index: ImageIndex) -> tuple[int, int]:
    """The column that names most images, and the first row where it names one."""
    best: tuple[float, int, set[str]] = (0, 0, set())
    for column in range(min(MOST_COLUMNS, max(map(len, sheet.rows), default=0))):
        checkpoint()
        cells = [cells[column] for cells in sheet.rows if column < len(cells) and cells[column]]
        distinct = set(cells)
        naming = {cell for cell in distinct if bare_name(unguarded(cell)) in index.by_bare_name}
        headed = any(plain(cell) in FILE_WORDS for cell in cells[:_HEADER_WITHIN])
        suffixed = any(map(has_image_suffix, naming))
        naming = {cell for cell in naming if not (suffixed and cell.isdigit())}
        # Ages, grades and row numbers also happen to be the names of numbered images.
        by_chance = not (headed or suffixed) and all(bare_name(cell).isdigit() for cell in naming)
        if by_chance and (2 * len(distinct) <= len(cells) + 2 or 2 * len(naming) < min(len(cells), len(index.names))):
            continue
        if (score := len(naming) * (1 + 4 * suffixed + 2 * headed + (not by_chance))) > best[0]:
            best = (score, column, naming)
    if not best[0]:
        raise _names_no_image(sheet, index)
    _, column, naming = best
    return column, next(row for row in range(len(sheet.rows)) if sheet.cell(row, column) in naming)


def _header(sheet: Sheet, column: int, first: int) -> int | None:
    """The row of headings above `first`. Titles may come before it, and rows that name no image after it."""
    above = [row for row in range(min(first, _HEADER_WITHIN)) if not has_image_suffix(sheet.cell(row, column))]
    filled = {row: sum(bool(cell.strip()) for cell in sheet.rows[row]) for row in above}
    headed = [row for row in above if plain(sheet.cell(row, column)) in FILE_WORDS]
    width = sum(bool(cell.strip()) for cell in sheet.rows[first])
    wide = [row for row in above if filled[row] >= min(2, width) and column < len(sheet.rows[row])]
    return max(headed or wide, key=filled.__getitem__, default=None)


def _match(table: Table, start: int, index: ImageIndex, folder: str) -> None:
    sheet, width = table.sheet, len(table.headings)
    header = None if table.header is None else sheet.rows[table.header]
    typed = {
        row: unguarded(sheet.cell(row, table.file_column))
        for row in range(start, len(sheet.rows))
        if sheet.rows[row] != header and any(map(str.strip, sheet.rows[row]))
    }
    exact = index.exact.intersection(typed.values())
    rows: dict[str, list[int]] = defaultdict(list)
    for row, cell in typed.items():
        checkpoint()
        if sheet.delimiter and "".join(sheet.rows[row][width:]).strip():
            cause = f"has more cells than the header; put quotes round text with {sheet.delimiter!r}"
            raise FileError(sheet.path, f"line {sheet.lines[row]} {cause}")
        found = index.find(cell, folder) if cell.strip() else []
        # A longer path than an image's own does not take that image from the row that names it exactly.
        found = [name for name in found if name not in exact or len(cell.strip()) <= len(name)]
        if len(found) > 1:
            found = _likeliest(found, table, row, folder)
        if len(found) > 1:
            raise FileError(
                sheet.path, f"line {sheet.lines[row]}: “{cell}” could be {found[0]} or {found[1]}; give its full path"
            )
        (rows[found[0]] if found else table.unmatched).append(row)
    table.rows = dict(rows)
    if not sheet.delimiter:
        table.headings += [""] * (max(map(len, sheet.rows)) - width)


def _likeliest(found: list[str], table: Table, row: int, folder: str) -> list[str]:
    """Of images with one name, those in the table's folder, on its side, or in a folder that the row names."""
    cells = [cell for column, cell in enumerate(table.sheet.rows[row]) if column != table.file_column]
    side = table.side or next(filter(None, map(side_named, cells)), "")
    named = set(map(folded, cells))
    found = [name for name in found if name.startswith(folder)] or found
    found = [name for name in found if side and side in map(side_in, name.split("/")[:-1])] or found
    return [name for name in found if not named.isdisjoint(name.casefold().split("/")[:-1])] or found
