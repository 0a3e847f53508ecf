"""Saving edits as a label file, without changing anything in it that was not edited."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from texview.core.errors import FileError
from texview.core.files import PathLike, suffix_of, unguarded
from texview.data.folders.dataset import Dataset, Sample
from texview.data.folders.edits import Edits, edited_images
from texview.data.folders.fields import field_name, parse_roles
from texview.data.folders.scan import common_folder
from texview.data.folders.sheet_writing import Changes, changed_rows, write_changed, write_rows
from texview.data.folders.sheets import WORKBOOK_SUFFIXES, read_sheets
from texview.data.folders.specimens import GROUP_HEADINGS, UNGROUPED
from texview.data.folders.tables import ONE_HOT, Table
from texview.data.folders.text import label_key, natural_key, tidy


def save_edits(path: PathLike, dataset: Dataset, edits: Edits) -> tuple[Path, ...]:
    """Write a label file that opens as `apply_edits` of the data set.

    Parameters
    ----------
    path
        A CSV, TSV or XLSX file. If the classes came from a table, this gets all of that table, with only the edited
        cells changed. If it is one of several such tables, as one for each side of a split, each is edited where it
        lies; any other path gets them all as one table.
    dataset
        As it was opened, without the edits.
    edits
        An excluded image gets an empty label.

    Returns
    -------
    tuple of Path
        The files that were written.
    """
    target = Path(path)
    suffix_of(target, ".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES)
    before = sorted(dataset.images, key=lambda image: natural_key(image.name))
    after = edited_images(before, edits)
    tables = dataset.tables if all(table.class_field for table in dataset.tables) else ()
    in_place = any(_is_same_file(target, table.sheet.path) for table in tables)
    if not in_place and any(_is_same_file(target, source) for source in dataset.sources):
        raise FileError(path, "is a table that cannot hold these edits, and would be lost; choose another name")
    if not tables:
        rows = [(image.name, image.label, image.group or UNGROUPED, _side(dataset, image)) for image in after]
        write_rows(target, [("file", "label", "group", "split"), *rows])
        return (target,)
    edited = {new.name for old, new in zip(before, after, strict=True) if old is not new}
    regrouped = bool(edits.specimens) or dataset.grouping == "pattern"
    listed = set().union(*(table.rows for table in tables))
    added = [image for image in after if image.name not in listed and (image.label or image.name in edited)]
    files: dict[Path, list[Changes]] = defaultdict(list)
    for table in tables:
        new = [image for image in added if _home(tables, image) is table]
        files[table.sheet.path].append(_Editor(table, dataset, regrouped).changes(before, after, new))
    if in_place:
        written = tuple(source for source, changes in files.items() if any(c.cells for c in changes))
        for source in written:
            write_changed(source, source, files[source])
        for table in tables:
            table.saved |= edited
        return written or (target,)
    (source, changes), *others = files.items()
    if not others and source.suffix.lower() == target.suffix.lower():
        write_changed(source, target, changes)
    else:
        write_rows(target, _as_one_table(tables, [change for changes in files.values() for change in changes]))
    return (target,)


def roles_once_saved(dataset: Dataset, roles: Iterable[str]) -> tuple[str, ...]:
    """The roles with which to open what `save_edits` wrote: without those that the saved file now settles."""
    kept_table = dataset.tables and all(table.class_field for table in dataset.tables)
    return tuple(f"{name}={role}" for name, role in parse_roles(roles).items() if kept_table or role == "mask")


def _is_same_file(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and os.path.samefile(first, second)


def _side(dataset: Dataset, image: Sample) -> str:
    if not any(sample.part for sample in dataset.samples[:1]):
        return ""
    return "val" if image.name in dataset.validation else image.part or "train"


def _home(tables: Sequence[Table], image: Sample) -> Table:
    """The table for a new row: the one whose images lie nearest."""
    return max(tables, key=lambda table: len(common_folder([image.name, next(iter(table.rows))])))


class _Editor:
    """Works out the cells to change in a table as it now is on disk, where others may have edited it since."""

    def __init__(self, table: Table, dataset: Dataset, regrouped: bool) -> None:
        self._table, self._dataset, self._regrouped = table, dataset, regrouped
        old = table.sheet
        sheet = next((sheet for sheet in read_sheets(old.path) if sheet.title == old.title), None)
        header = [] if table.header is None else old.rows[table.header]
        if sheet is None or (header and [row[: len(header)] for row in sheet.rows[table.header :][:1]] != [header]):
            raise FileError(old.path, "its headings have changed since the folder was opened; open the folder again")
        self._sheet = sheet
        now = [] if table.header is None else [unguarded(tidy(cell)) for cell in sheet.rows[table.header]]
        self._headings = [*now, *table.headings[len(now) :]]
        self._changes = Changes(sheet)
        # Rows may have been sorted or added, so they are found again by what they said.
        self._rows: dict[str, list[int]] = defaultdict(list)
        for row in range(len(sheet.rows)):
            self._rows[sheet.cell(row, table.file_column)].append(row)

    def changes(self, before: Sequence[Sample], after: Sequence[Sample], added: Sequence[Sample]) -> Changes:
        table, new = self._table, {image.name for image in added}
        group = next((name for name in GROUP_HEADINGS if name in table.columns), "group")
        regroup = self._regrouped or (bool(table.saved) and group in map(field_name, self._headings))
        for old, image in zip(before, after, strict=True):
            if image.name not in table.rows and image.name not in new:
                continue
            again = image.name in table.saved
            relabel = old.label != image.label or again or image.name in new
            whole_column = self._regrouped and (group not in table.columns or self._dataset.grouping == "pattern")
            join = regroup and (old.group != image.group or again or (whole_column and image.group is not None))
            for row in self._rows_of(image) if relabel or join else ():
                if relabel:
                    self._set_label(row, image.label, old)
                if join:
                    self._set(row, self._column(group), image.group or "")
        return self._changes

    def _rows_of(self, image: Sample) -> list[int]:
        table, sheet = self._table, self._sheet
        known = table.rows.get(image.name, [])
        cells = {table.sheet.cell(row, table.file_column) for row in known} or {image.name}
        rows = [row for cell in cells for row in self._rows.get(cell, ())]
        if len(rows) > len(known) > 0:
            # One name for images in several folders: only the row's place tells them apart.
            if len(sheet.rows) < len(table.sheet.rows) or not set(known) <= set(rows):
                raise FileError(sheet.path, "its rows have moved since the folder was opened; open the folder again")
            return known
        if rows:
            return rows
        row = self._changes.new_row()
        self._set(row, table.file_column, image.name)
        for field in self._dataset.fields:
            if field.role == "split" and field.name in table.columns:
                self._set(row, table.columns[field.name], _side(self._dataset, image))
        return [row]

    def _set_label(self, row: int, label: str, old: Sample) -> None:
        table = self._table
        if table.class_field != ONE_HOT:
            column = table.columns[str(table.class_field)]
            undone = label == old.label and old.name in table.rows
            self._set(row, column, unguarded(table.sheet.cell(table.rows[old.name][0], column)) if undone else label)
            return
        columns = [*table.one_hot, *range(len(table.headings), len(self._headings))]
        columns = [column for column in columns if self._headings[column] != "group"]
        if label and label_key(label) not in (label_key(self._headings[column]) for column in columns):
            columns.append(self._add_column(label, "0"))
        for column in columns:
            self._set(row, column, "01"[label_key(self._headings[column]) == label_key(label)])

    def _column(self, name: str) -> int:
        names = list(map(field_name, self._headings))
        return names.index(name) if name in names else self._add_column(name, "")

    def _add_column(self, heading: str, filler: str) -> int:
        column, header = len(self._headings), self._table.header
        self._headings.append(heading)
        if header is None:
            self._changes.header = self._headings
        else:
            self._changes.cells[header, column] = heading
        for row in (row for rows in self._table.rows.values() for row in rows if filler):
            self._changes.cells.setdefault((row, column), filler)
        return column

    def _set(self, row: int, column: int, text: str) -> None:
        self._changes.cells.pop((row, column), None)
        if row >= len(self._sheet.rows) or unguarded(self._sheet.cell(row, column)).strip() != text.strip():
            self._changes.cells[row, column] = text


def _as_one_table(tables: Sequence[Table], changes: Sequence[Changes]) -> list[Sequence[str]]:
    """The tables' rows under all their headings. Several tables need each image's whole path, and its table's side."""
    if len(tables) == 1:
        return list(changed_rows(changes[0]))
    records = []
    by_sheet = {(change.sheet.path, change.sheet.title): change for change in changes}
    for table in tables:
        change = by_sheet[table.sheet.path, table.sheet.title]
        rows = changed_rows(change)
        start = table.header + 1 if table.header is not None else int(bool(change.header))
        headings = [tidy(cell) for cell in rows[start - 1]] if start else list(table.headings)
        headings = [heading or f"column{index + 1}" for index, heading in enumerate(headings)]
        headings[table.file_column] = tables[0].headings[tables[0].file_column]
        paths = {table.sheet.cell(row, table.file_column): name for name, own in table.rows.items() for row in own}
        for cells in rows[start:]:
            if any(map(str.strip, cells)):
                record = dict(zip(headings, cells, strict=False))
                typed = record.get(headings[table.file_column], "")
                record[headings[table.file_column]] = paths.get(typed, typed)
                records.append(record | ({"split": table.side} if table.side and "split" not in table.columns else {}))
    headings = list(dict.fromkeys(heading for record in records for heading in record))
    return [headings, *([record.get(heading, "") for heading in headings] for record in records)]
