"""Each image's label and side, from the fields that have those roles."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from texview.core.errors import FileError
from texview.data.folders.columns import TABLE_FIELD, field_names
from texview.data.folders.dataset import Part
from texview.data.folders.fields import FieldValues
from texview.data.folders.roles import Survey
from texview.data.folders.shapes import side_in
from texview.data.folders.sides import parts_of_sides, side_words, without_false_classes
from texview.data.folders.tables import ONE_HOT, Table
from texview.data.folders.text import PROPOSED_MARK, counted, is_missing, label_key, quoted


def class_tables(survey: Survey) -> list[Table]:
    """The tables that give the classes."""
    names = {field.name for field in survey.having("class") if field.kind == "column"}
    return [table for table in survey.tables.used if not names.isdisjoint(field_names(table))]


def find_labels(survey: Survey, proposed: bool, newcomers: bool) -> tuple[list[str], list[str]]:
    """Each image's label, empty if it has none, and notes on them.

    With `newcomers`, images that the table lacks go by their folders or names, where those are its classes too.
    """
    fields, layout, notes = survey.having("class"), survey.layout, []
    if not fields:
        return [""] * len(survey.names), []
    folders = {value for field in survey.fields if field.kind == "folder" for value in field.counts}
    columns = []
    for field in fields:
        values = layout.labels if proposed and [field] == layout.fields[:1] else field.values
        if field.kind == "column" and (marks := {v for v in field.counts if is_missing(v) and v not in folders}):
            values = ["" if value in marks else value for value in values]
            count = sum(field.counts[mark] for mark in marks)
            notes.append(
                f"{counted(count, 'image is', 'images are')} marked {quoted(sorted(marks))}, which is no label."
            )
        if field.name == ONE_HOT and (several := sum(" + " in value for value in values)):
            values = ["" if " + " in value else value for value in values]
            notes.append(f"{counted(several, 'image has', 'images have')} several classes ticked, and so no label.")
        columns.append(values)
    labels = [" ".join(row) if all(row) else "" for row in zip(*columns, strict=True)]
    if tables := class_tables(survey):
        if newcomers and layout.fields:
            labels = _with_newcomers(survey, tables, labels, notes)
    elif splits := survey.having("split"):
        labels = without_false_classes(labels, side_words(splits[0]))
    if guessed := sum(label.endswith(PROPOSED_MARK) for label in labels):
        labels = ["" if label.endswith(PROPOSED_MARK) else label for label in labels]
        notes.append(f"The class of {counted(guessed, 'image', 'images')} is only proposed, which is no label.")
    return _merged(labels, folders, notes), notes


def _with_newcomers(survey: Survey, tables: Sequence[Table], labels: list[str], notes: list[str]) -> list[str]:
    listed = set().union(*(table.rows for table in tables))
    offers = [survey.layout.labels, *(field.values for field in survey.layout.fields[1:])]
    for offered in offers:
        agreeing = sum(bool(label) and label == other for label, other in zip(labels, offered, strict=True))
        added = {image for image, name in enumerate(survey.names) if name not in listed and offered[image]}
        if added and 2 * agreeing > sum(map(bool, labels)):
            notes.append(
                f"{counted(len(added), 'image has', 'images have')} no row in the label file, "
                "so the folder or the name gives the class."
            )
            return [offered[image] if image in added else label for image, label in enumerate(labels)]
    return labels


def _merged(labels: list[str], folders: set[str], notes: list[str]) -> list[str]:
    """The labels with one spelling for each class: the commonest, or else the plainest."""
    counts, spellings = Counter(filter(None, labels)), defaultdict(list)
    for label in counts:
        # Folders A and a hold different letters, and 1.1 and 1.10 different sections.
        distinct = label in folders and (len(label) == 1 or not any(map(str.isalpha, label)))
        spellings[label_key(label)].append((label, distinct))
    merged: dict[str, str] = {}
    for found in spellings.values():
        if len(found) > 1 and not all(distinct for _, distinct in found):
            alike = sorted((label for label, _ in found), key=lambda text: (-counts[text], len(text), text.swapcase()))
            merged |= dict.fromkeys(alike, alike[0])
            notes.append(f"{quoted(alike)} are one class, “{alike[0]}”.")
    return [merged.get(label, label) for label in labels]


def find_sides(survey: Survey, labels: Sequence[str]) -> tuple[list[str], dict[str, Part], str]:
    """Each image's "train", "val" or "test", the part that each of those is, and a sentence on the split."""
    fields = sorted(survey.having("split"), key=lambda field: ("column", "folder", "name").index(field.kind))
    words, shown = [""] * len(labels), [""] * len(labels)
    for field in fields:
        own = side_words(field)
        if field.kind == "column" and field.name != TABLE_FIELD:
            _check_cells(survey, field, own, labels)
            if not field.counts:
                break  # An empty column says that there is no split.
        shown = [name or (value if word else "") for name, value, word in zip(shown, field.values, own, strict=True)]
        words = [word or other for word, other in zip(words, own, strict=True)]
    parts, sentence = parts_of_sides(words, labels, shown)
    if not parts:
        for field in fields:
            field.role = "none"
    return words, parts, sentence


def _check_cells(survey: Survey, field: FieldValues, words: Sequence[str], labels: Sequence[str]) -> None:
    if not field.counts:
        return
    for name, value, word, label in zip(survey.names, field.values, words, labels, strict=True):
        if label and not (word or side_in(value)):
            for table in survey.tables.used:
                if name in table.rows and field.name in table.columns:
                    line = table.sheet.lines[table.rows[name][0]]
                    cause = f"line {line} has no split, though others do; give it train, val or test"
                    if value:
                        cause = f"line {line}: the split must be train, val or test, not “{value}”"
                    raise FileError(table.sheet.path, f"{cause}, or pass over the column with --role {field.name}=none")
