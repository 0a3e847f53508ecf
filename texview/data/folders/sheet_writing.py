"""Writing a table again with some cells changed, and all else as it was."""

import csv
import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from xml.dom import minidom

from texview.core.errors import FileError
from texview.core.files import atomic_write, guarded, unguarded, write_csv, write_text
from texview.data.folders.sheets import Sheet, is_workbook

_WHOLE_NUMBER = re.compile(r"0|-?[1-9]\d{0,14}")
_CHAIN_ENTRY = re.compile(rb"<[^<>]*calcChain[^<>]*/>")


@dataclass
class Changes:
    """New text for cells of a sheet, by row and column. `header` is a row to put above a sheet that had none."""

    sheet: Sheet
    cells: dict[tuple[int, int], str] = field(default_factory=dict)
    header: Sequence[str] = ()
    added: int = 0

    def new_row(self) -> int:
        self.added += 1
        return len(self.sheet.rows) + self.added - 1

    def by_row(self) -> dict[int, dict[int, str]]:
        rows: dict[int, dict[int, str]] = defaultdict(dict)
        for (row, column), text in sorted(self.cells.items()):
            rows[row][column] = text
        return rows


def _changed(cells: Sequence[str], new: dict[int, str], width: int) -> list[str]:
    return [new.get(column, cells[column] if column < len(cells) else "") for column in range(max(width, len(cells)))]


def changed_rows(changes: Changes) -> list[list[str]]:
    new, rows = changes.by_row(), [*changes.sheet.rows, *[[]] * changes.added]
    width = max([*map(len, rows), *(column + 1 for _, column in changes.cells)])
    body = [_changed(list(map(unguarded, cells)), new.get(row, {}), width) for row, cells in enumerate(rows)]
    return [list(changes.header), *body] if changes.header else body


def write_rows(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """Write a new table, in the format that the suffix names."""
    if path.suffix.lower() == ".tsv":
        return write_text(path, "\ufeff" + "".join(_line(map(guarded, row), "\t") + "\r\n" for row in rows))
    if not is_workbook(path):
        return write_csv(path, rows, bom=True)
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = openpyxl.Workbook()
    for row, texts in enumerate(rows, 1):
        for column, text in enumerate(texts, 1):
            cell = book.worksheets[0].cell(row, column)
            if _WHOLE_NUMBER.fullmatch(text):
                cell.value = int(text)
            elif text:
                cell.value, cell.data_type = ILLEGAL_CHARACTERS_RE.sub("", text), "s"
    with atomic_write(path) as file:
        return book.save(file)


def write_changed(source: Path, target: Path, changes: Sequence[Changes]) -> None:
    """Write the source, whose sheets these are, to a file of the same format."""
    if is_workbook(source) and any(change.header for change in changes):
        raise FileError(source, "needs a row of headings before a column can be added; add one, or save as CSV")
    content = _changed_workbook(source, changes) if is_workbook(source) else _changed_text(changes[0])
    with atomic_write(target) as file:
        file.write(content)


def _line(cells: Iterable[object], delimiter: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerow(cells)
    return text.getvalue().removesuffix("\r\n")


def _changed_text(changes: Changes) -> bytes:
    """Rows that do not change keep their very characters."""
    sheet, new = changes.sheet, changes.by_row()
    ending = next((text[len(text.rstrip("\r\n")) :] for text in sheet.text), "") or "\r\n"
    old_width = max(map(len, sheet.rows))
    width = max([old_width, *(column + 1 for _, column in changes.cells)])

    lines = [_line(changes.header, sheet.delimiter) + ending] if changes.header else []
    for row, cells in enumerate([*sheet.rows, *[[]] * changes.added]):
        if row in new:
            texts = {column: str(guarded(text)) for column, text in new[row].items()}
            lines.append(_line(_changed(cells, texts, width), sheet.delimiter) + ending)
        else:
            padding = sheet.delimiter * (width - old_width) if len(cells) == old_width else ""
            lines.append(sheet.text[row].rstrip("\r\n") + padding + ending)
    return "".join(lines).encode("utf-8-sig", "replace")


def _changed_workbook(source: Path, changes: Sequence[Changes]) -> bytes:
    """Only the sheets' XML is touched. Saving through openpyxl would drop charts, and the values of all formulas."""
    content = io.BytesIO()
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as new:
        parts = _sheet_parts(old)
        changed = {parts[change.sheet.title]: change for change in changes if change.cells}
        for name in old.namelist():
            # The order of calculation would name any formula that is overwritten. Excel makes it again.
            if name in changed:
                new.writestr(name, _changed_sheet(old.read(name), changed[name]))
            elif name.endswith((".rels", "[Content_Types].xml")):
                new.writestr(name, _CHAIN_ENTRY.sub(b"", old.read(name)))
            elif not name.endswith("calcChain.xml"):
                new.writestr(name, old.read(name))
    return content.getvalue()


def _sheet_parts(book: zipfile.ZipFile) -> dict[str, str]:
    """The file in the workbook that holds each sheet, by its title."""

    def elements(part: str, tag: str) -> Sequence[minidom.Element]:
        return minidom.parseString(book.read(part)).getElementsByTagNameNS("*", tag)

    links = elements("xl/_rels/workbook.xml.rels", "Relationship")
    targets = {link.getAttribute("Id"): posixpath.join("/xl", link.getAttribute("Target"))[1:] for link in links}
    return {
        sheet.getAttribute("name"): targets[value]
        for sheet in elements("xl/workbook.xml", "sheet")
        for name, value in sheet.attributes.items()
        if name.endswith(":id")
    }


def _changed_sheet(xml: bytes, changes: Changes) -> bytes:
    from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter

    document = minidom.parseString(xml)
    data = document.getElementsByTagNameNS("*", "sheetData")[0]
    for dimension in document.getElementsByTagNameNS("*", "dimension"):
        dimension.parentNode.removeChild(dimension)  # type: ignore[union-attr]

    def make(tag: str, parent: minidom.Element, before: minidom.Element | None = None) -> minidom.Element:
        element = document.createElementNS(data.namespaceURI, f"{data.prefix}:{tag}" if data.prefix else tag)
        parent.insertBefore(element, before)
        return element

    def numbered(parent: minidom.Element, tag: str) -> dict[int, minidom.Element]:
        """Rows or cells by their place, which a file need not state where one follows another."""
        found, place = {}, 0
        for element in parent.getElementsByTagNameNS("*", tag):
            stated = element.getAttribute("r")
            place = place + 1 if not stated else int(stated) if tag == "row" else coordinate_to_tuple(stated)[1]
            found[place] = element
        return found

    rows = numbered(data, "row")
    for row, texts in changes.by_row().items():
        line = rows.get(row + 1) or make("row", data, next((rows[place] for place in rows if place > row), None))
        line.setAttribute("r", str(row + 1))
        if line.hasAttribute("spans"):
            line.removeAttribute("spans")
        cells = numbered(line, "c")
        for column, text in texts.items():
            cell = cells.get(column + 1) or make("c", line, next((cells[at] for at in cells if at > column), None))
            if any(formula.getAttribute("ref") for formula in cell.getElementsByTagNameNS("*", "f")):
                raise FileError(
                    changes.sheet.path, f"other rows copy the formula in row {row + 1}; save as CSV instead"
                )
            cell.childNodes.clear()
            cell.setAttribute("r", f"{get_column_letter(column + 1)}{row + 1}")
            is_number = not text or _WHOLE_NUMBER.fullmatch(text)
            cell.setAttribute("t", "n" if is_number else "inlineStr")
            if text:
                holder = make("v", cell) if is_number else make("t", make("is", cell))
                holder.appendChild(document.createTextNode(text))
    return document.toxml("utf-8")
