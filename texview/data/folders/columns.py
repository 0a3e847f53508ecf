"""Choosing among a folder's tables, and turning their columns into fields."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from texview.core.errors import FileError
from texview.core.files import PathLike
from texview.data.folders.fields import FieldValues
from texview.data.folders.matching import ImageIndex, bare_name, has_image_suffix
from texview.data.folders.questions import Answer, Question
from texview.data.folders.scan import Contents
from texview.data.folders.shapes import CLASS_WORDS, side_in
from texview.data.folders.sheets import NamesOtherImages, NotALabelFile, read_sheets
from texview.data.folders.tables import ONE_HOT, Table, plain, read_set_table, read_table
from texview.data.folders.text import counted, quoted, words_of

TABLE_FIELD = "table"
_MEASUREMENTS = 200
_RECORDS_SEARCHED = 20
_RECORD_START = 2**16
# The headings of what predict, inspect and map write.
_RESULTS = ({"confidence", "status"}, {"confidence", "suspect"}, {"pixels", "share"})
_NUMBER = re.compile(r"-?(?:\d+(\.\d{3,})?\.?\d*(?:e[-+]?\d+)?|nan|inf)")


@dataclass
class Tables:
    """The tables whose columns are fields. `chosen` ones give the classes whatever the folders say."""

    used: list[Table] = field(default_factory=list)
    chosen: list[Table] = field(default_factory=list)
    sources: list[Path] = field(default_factory=list)
    faults: list[FileError] = field(default_factory=list)
    passed_over: dict[str, list[str]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def pass_over(self, name: str, reason: str) -> None:
        self.passed_over.setdefault(reason, []).append(name)

    def drop(self, tables: Sequence[Table], reason: str) -> None:
        for table in tables:
            self.pass_over(table.name, reason)
        self.used = [table for table in self.used if table not in tables]

    @property
    def notes(self) -> list[str]:
        unused = (f"Not used: {quoted(dict.fromkeys(names))} ({why})." for why, names in self.passed_over.items())
        return [*self.remarks, *unused]


def class_columns(table: Table) -> list[str]:
    """The fields that a table itself calls its classes."""
    if "label" in table.columns:
        return ["label"]
    named = [name for name in table.columns if plain(name) in CLASS_WORDS]
    return named or ([ONE_HOT] if table.one_hot else [])


def read_tables(
    contents: Contents, index: ImageIndex, labels: PathLike | None, by_folder: Sequence[str], by_name: bool
) -> Tables:
    """The label file, and the folder's own tables that name its images.

    `by_folder` is each image's class if there are class folders, and otherwise empty. `by_name` says that the
    file names give classes.
    """
    tables = Tables()
    if labels is not None:
        tables.sources.append(Path(labels))
        tables.used = _tables_in(Path(labels), contents, index, chosen=True)
        tables.chosen = list(tables.used)
        for table in tables.used:
            _keep_given_labels(table, tables)
    # One file for each image holds its boxes or its settings. A single namesake, such as a plot, is chance.
    sidecars = {name for name in contents.tables if bare_name(Path(name).stem) in index.by_bare_name}
    for name in contents.tables:
        path = Path(contents.path(name))
        if labels is not None and os.path.realpath(path) == os.path.realpath(labels):
            continue
        if name not in sidecars or len(sidecars) == 1:
            tables.sources.append(path)
            spreadsheet = path.suffix.lower() not in (".csv", ".tsv")
            settled = bool(by_folder) or labels is not None or (by_name and spreadsheet)
            _add_found(tables, path, contents, index, settled)
    for name in contents.records[:_RECORDS_SEARCHED]:
        if _names_images(contents.path(name), index):
            tables.pass_over(name, "it names the images, but labels are read only from CSV or XLSX")
    if tables.faults and not any(table.columns for table in tables.used):
        raise tables.faults[0]
    if labels is None:
        tables.chosen = [table for table in tables.used if _is_named_labels(table.sheet.path)]
    _drop_placeholders(tables)
    _drop_rivals(tables, contents, bool(by_folder))
    if by_folder:
        _drop_partial(tables, dict(zip(index.names, by_folder, strict=True)))
    return tables


def _names_images(path: str, index: ImageIndex) -> bool:
    """Whether a file's start names several of the images. One that describes a single image does not."""
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            cells = re.split(r'["<>]', file.read(_RECORD_START))
    except OSError:
        return False
    return len({bare_name(cell) for cell in cells if has_image_suffix(cell)} & index.by_bare_name.keys()) > 2


def _is_sorting(table: Table) -> bool:
    """Whether `sort` wrote it, even if some of its columns have been deleted since."""
    names = table.columns.keys()
    marked = "source" in names and "proposed" in table.cells(table.columns["source"]).values()
    return marked or len(names & {"confidence", "cluster", "ask", "given"}) > 1


def _keep_given_labels(table: Table, tables: Tables) -> None:
    """Of a table that texview wrote, only what a person put there may be learnt from."""
    names = table.columns.keys()
    if "given" in names and (_is_sorting(table) or {"confidence", "status"} <= names):
        table.columns = {"label": table.columns["given"]}
        tables.remarks.append(f"Only the column “given” of “{table.name}” is read: the other labels are proposals.")
    elif _is_sorting(table):
        raise NotALabelFile(table.sheet.path, "holds proposed labels; put your own in a column headed “given”")
    elif {"confidence", "status"} <= names:
        cause = "holds predictions; to use them as labels, delete the confidence and status columns"
        raise NotALabelFile(table.sheet.path, cause)


def _is_named_labels(path: Path) -> bool:
    return path.stem.lower() == "labels" and path.suffix.lower() != ".txt"


def _tables_in(path: Path, contents: Contents, index: ImageIndex, chosen: bool = False) -> list[Table]:
    inside = Path(os.path.abspath(path)).parent
    root = os.path.abspath(contents.root)
    folder = "".join(f"{part}/" for part in inside.relative_to(root).parts) if inside.is_relative_to(root) else ""
    tables, refusal = [], NotALabelFile(path, "has no sheets")
    for sheet in read_sheets(path):
        try:
            tables.append(read_table(sheet, index, folder))
        except NotALabelFile as error:
            refusal = error
            try:
                tables += filter(None, [read_set_table(sheet, index, chosen or _is_named_labels(path))])
            except NotALabelFile as doubt:
                refusal = doubt
    if not tables:
        raise refusal
    return tables


def _add_found(tables: Tables, path: Path, contents: Contents, index: ImageIndex, settled: bool) -> None:
    """Add a table that lies in the folder. Where the classes are `settled` without it, its faults are only noted."""
    if _width(path) > _MEASUREMENTS and not _is_named_labels(path):
        return tables.pass_over(path.name, "it holds measurements")
    try:
        found = _tables_in(path, contents, index)
    except NotALabelFile as error:
        worth_saying = _is_named_labels(path) or isinstance(error, NamesOtherImages)
        return tables.pass_over(path.name, error.reason) if worth_saying else None
    except FileError as error:
        # Going on would label the images in a way that the user may not have meant.
        needed = not (settled or path.suffix.lower() == ".txt")
        if not tables.chosen and (_is_named_labels(path) or (needed and side_in(f"{path.parent.name} {path.stem}"))):
            raise
        tables.faults += [error] * needed
        return tables.pass_over(path.name, error.reason)
    for table in found:
        if _is_sorting(table) or any(headings <= table.columns.keys() for headings in _RESULTS):
            tables.pass_over(table.name, "it holds predictions")
        elif _only_measures(table):
            tables.pass_over(table.name, "it holds measurements")
        elif settled and path.suffix.lower() == ".txt":
            tables.pass_over(table.name, "a list is used only if you choose it")
        else:
            tables.used.append(table)
    return None


def _only_measures(table: Table) -> bool:
    """Whether a row holds nothing but numbers, several with many decimals, as a table of features does."""
    row = next(iter(table.rows.values()))[0]
    numbers = [_NUMBER.fullmatch(table.sheet.cell(row, column)) for column in table.columns.values()]
    return all(numbers) and sum(bool(number and number[1]) for number in numbers) > 2 and not class_columns(table)


def _width(path: Path) -> int:
    """How many decimal numbers the second line holds, so that a large table of features need not be read."""
    try:
        with open(path, "rb") as file:
            return file.readlines(1 << 16)[1].count(b".") if path.suffix.lower() in (".csv", ".tsv") else 0
    except (OSError, IndexError):
        return 0


def _drop_placeholders(tables: Tables) -> None:
    """A competition's sample submission has the form of labels for the test images."""

    def is_placeholder(table: Table) -> bool:
        if table in tables.chosen or table.side or not table.columns:
            return False
        constant = all(len(set(table.cells(column).values())) == 1 for column in table.columns.values())
        beside = any(other.sheet.path.parent == table.sheet.path.parent and other.side for other in tables.used)
        return "submission" in words_of(table.name) or (constant and beside)

    if len(tables.used) > 1:
        tables.drop(list(filter(is_placeholder, tables.used)), "its labels are placeholders")


def _are_rivals(first: Table, second: Table) -> bool:
    alike = first.columns.keys() & second.columns.keys() or (class_columns(first) and class_columns(second))
    return bool(alike) and not first.rows.keys().isdisjoint(second.rows)


def _drop_rivals(tables: Tables, contents: Contents, has_class_folders: bool) -> None:
    for chosen in list(tables.chosen):
        if chosen in tables.used:
            rivals = [table for table in tables.used if table is not chosen and _are_rivals(chosen, table)]
            rivals = [table for table in rivals if table not in tables.chosen or table.sheet.path == chosen.sheet.path]
            tables.drop(rivals, f"“{chosen.name}” is used instead")
    tables.chosen = [table for table in tables.chosen if table in tables.used]
    rivals = list(dict.fromkeys(table for pair in combinations(tables.used, 2) if _are_rivals(*pair) for table in pair))
    paths = list(dict.fromkeys(table.sheet.path for table in rivals))
    if len(paths) == 1:
        tables.drop(rivals[1:], f"only its sheet “{rivals[0].sheet.title}” is read")
    elif has_class_folders and not tables.chosen:
        tables.drop(rivals, "choose one with --labels")
    elif rivals:
        names = [os.path.relpath(path, contents.root) for path in paths]
        answers = [Answer(f"Use {name}", labels=str(path)) for name, path in zip(names, paths, strict=True)]
        raise Question(contents.root, f"Which of the tables {quoted(names)} holds the labels?", answers[:6])


def _drop_partial(tables: Tables, by_folder: dict[str, str]) -> None:
    """Beside class folders, a table must label every image, or most of them under other names than the folders'."""
    labelling = [table for table in tables.used if class_columns(table)]
    if not labelling or any(table in tables.chosen for table in labelling):
        return
    in_folders = {name for name, label in by_folder.items() if label}
    unlisted = len(in_folders.difference(*(table.rows for table in labelling)))
    values = [_values(table, class_columns(table)[0]) for table in labelling]
    other_names = all(set(cells.values()).isdisjoint(by_folder.values()) for cells in values)
    if fault := next(filter(None, (_fault(table, class_columns(table)[0]) for table in labelling)), None):
        tables.drop(labelling, fault.reason)
    elif unlisted and not (other_names and (2 * unlisted < len(in_folders) or _fill_one_folder(values, by_folder))):
        # Its other columns may still name the specimens, if it only repeats what the folders say.
        agrees = all(by_folder[name] == label for cells in values for name, label in cells.items())
        if not agrees:
            tables.drop(labelling, f"{counted(unlisted, 'image has', 'images have')} no row; choose it with --labels")


def _fill_one_folder(values: Sequence[dict[str, str]], by_folder: dict[str, str]) -> bool:
    """Whether the tables sort most of one folder into classes, and say nothing of the others."""
    (folder, *others) = {by_folder[name] for cells in values for name in cells}
    labels = [label for cells in values for label in cells.values()]
    return not others and len(set(labels)) > 1 and 2 * len(labels) > list(by_folder.values()).count(folder)


def _values(table: Table, name: str) -> dict[str, str]:
    if name != ONE_HOT:
        return table.cells(table.columns[name])
    ticked = {image: table.ticked(rows[0], table.one_hot) for image, rows in table.rows.items()}
    return {image: " + ".join(labels) for image, labels in ticked.items()}


def _fault(table: Table, name: str) -> FileError | None:
    return table.disagreement(table.one_hot if name == ONE_HOT else [table.columns[name]])


def field_names(table: Table) -> list[str]:
    return [name for name, column in table.columns.items() if column not in table.one_hot] + [ONE_HOT] * bool(
        table.one_hot
    )


def column_fields(tables: Sequence[Table], names: Sequence[str]) -> list[FieldValues]:
    """A field for each heading. Tables that share a heading, as one for each side does, fill one field."""
    fields = []
    for name in dict.fromkeys(name for table in tables for name in field_names(table)):
        having = [table for table in tables if name in field_names(table)]
        cells = {image: cell for table in having for image, cell in _values(table, name).items()}
        first = having[0]
        title = "Ticked column" if name == ONE_HOT else first.headings[first.columns[name]] or name
        fault = next(filter(None, (_fault(table, name) for table in having)), None)
        fields.append(FieldValues(name, title, "column", [cells.get(image, "") for image in names], fault=fault))
    sided = [table for table in tables if table.side]
    if len({table.side for table in sided}) > 1:
        sides = {image: table.side for table in sided for image in table.rows}
        if len(sides) == sum(len(table.rows) for table in sided):
            fields.append(FieldValues(TABLE_FIELD, "Table", "column", [sides.get(image, "") for image in names]))
    return fields
