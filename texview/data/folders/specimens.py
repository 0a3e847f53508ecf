"""Finding which images show the same specimen."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from texview.core.errors import InputError
from texview.data.folders.dataset import Grouping, Role
from texview.data.folders.fields import FieldValues, determines, divide_alike, parents_of
from texview.data.folders.name_groups import groups_from_names, named_group
from texview.data.folders.shapes import (
    SPECIMEN_WORDS,
    are_called,
    are_counted,
    are_settings,
    are_words,
    has_digit,
    is_device_folder,
    is_stamp,
)
from texview.data.folders.text import is_missing, label_key, tidy, words_of

# In a label file, an image that shares a specimen with no other. An empty cell only means that nobody has said.
UNGROUPED = "(none)"
GROUP_HEADINGS = ("group", "group_id", "groupid", "specimen", "specimen_id", "specimenid")
_SOURCES: dict[str, Grouping] = {"column": "label file", "folder": "folders", "name": "names"}


def is_specimen_heading(name: str) -> bool:
    """patient, slide_no and PatientID are; patient_age and age_group are not."""
    letters = re.sub(r"(id|no|nr|number|name|code)$", "", "".join(words_of(name)))
    return letters in SPECIMEN_WORDS


def from_pattern(names: Sequence[str], labels: Sequence[str], pattern: str) -> list[str]:
    try:
        regex = re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(f"the groups pattern “{pattern}” is not a regular expression: {error}") from error
    groups = []
    for name, label in zip(names, labels, strict=True):
        match = regex.search(name)
        groups.append(tidy(match[1 if regex.groups else 0] or "") if match else "")
        if label and not groups[-1]:
            raise InputError(f"the groups pattern “{pattern}” does not match {name}")
    return groups


def find_specimens(
    fields: Sequence[FieldValues],
    given: Mapping[str, Role],
    names: Sequence[str],
    parts: Sequence[Sequence[str]],
    labels: Sequence[str],
) -> tuple[Grouping, list[str]]:
    """Each image's specimen, or nothing, and where most come from. The fields that give them get their role.

    Columns come first, then folders, then names. An image that one source leaves out takes its specimen from the next.
    """
    free = [field for field in fields if field.role == "none" and field.name not in given]
    sources: list[tuple[list[FieldValues], Sequence[str]]] = []
    own = [field for field in free if field.name in GROUP_HEADINGS and field.kind == "column"][:1]
    if chosen := [field for field in fields if given.get(field.name) == "specimen"]:
        # Specimens that were joined by hand are saved in a column of their own.
        sources += [(own, own[0].values)] if own and own[0].name == "group" else []
        values = [named_group(field, parts, labels) if field.kind == "name" else field.values for field in chosen]
        sources.append((chosen, ["_".join(filter(None, row)) for row in zip(*values, strict=True)]))
    else:
        sources += [([field], field.values) for field in _levels(fields, free, labels)[:1]]
        position, groups = groups_from_names(parts, labels)
        if not any(name.startswith("name") and role == "none" for name, role in given.items()):
            sources.append(([field for field in free if field.name == f"name{position}"], groups))
        # Each specimen has an age and a weight too, but its folder or its name says better which it is.
        columns = [
            field
            for field in _columns([field for field in free if field not in own], labels)
            if is_specimen_heading(field.name)
            or not any(all(values) and divide_alike(field.values, values) for _, values in sources)
        ]
        sources[:0] = [([field], field.values) for field in (*own, *columns[:1])]
    groups, counts = [""] * len(names), Counter[Grouping]()
    for used, found_groups in sources:
        spelling = _spellings(found_groups) if used and used[0].kind == "column" else {}
        filled = [group or spelling.get(value, value) for group, value in zip(groups, found_groups, strict=True)]
        filled = [UNGROUPED if group == name else group for group, name in zip(filled, names, strict=True)]
        new = [after for before, after, label in zip(groups, filled, labels, strict=True) if label and not before]
        if known := sum(group not in ("", UNGROUPED) for group in new):
            counts[_SOURCES[used[0].kind if used else "name"]] += known
        if any(new):
            groups = filled
            for field in used:
                field.role = "specimen"
    return max(counts, key=counts.__getitem__, default="none"), ["" if g == UNGROUPED else g for g in groups]


def _spellings(values: Sequence[str]) -> dict[str, str]:
    """P1 is p1, and NA is nobody."""
    first: dict[str, str] = {}
    return {
        value: ""
        if is_missing(value)
        else first.setdefault(label_key(value) if value.endswith(".0") or value.isdigit() else value.casefold(), value)
        for value in dict.fromkeys(values)
    }


def _columns(fields: Sequence[FieldValues], labels: Sequence[str]) -> list[FieldValues]:
    """The columns that name specimens, the likeliest first. Of a patient and their lesions, the patient is first."""
    classes, ranked = len(set(labels) - {""}), []
    for field in fields:
        values = [value for value in field.counts if not is_missing(value)]
        if field.kind != "column" or len(values) < 2:
            continue
        pure = determines(field.values, labels)
        if pure and len(values) <= classes:
            continue
        # A few values that cut across the classes are cameras, sites or folds.
        repeated = (
            len(values) >= (4 if pure else 6)
            and "fold" not in field.name
            and any(field.counts[value] > 1 for value in values)
        )
        coded = all(has_digit(value) and words_of(value) and not is_stamp(value) for value in values)
        numbered = pure and all(map(str.isdigit, values)) and 2 * classes <= len(values) <= field.counts.total() / 2
        if is_specimen_heading(field.name):
            ranked.append((0, len(values), field))
        elif repeated and (field.name.endswith("_id") or field.title.endswith(("ID", "Id"))):
            ranked.append((1, len(values), field))
        elif repeated and (numbered or (coded and are_counted(values) and not are_settings(values))):
            ranked.append((2, len(values), field))
        elif repeated and _are_things(field, values, pure, classes):
            ranked.append((3, len(values), field))
    return [field for *_, field in sorted(ranked, key=lambda entry: entry[:2])]


def _are_things(column: FieldValues, values: Sequence[str], pure: bool, classes: int) -> bool:
    """Whether a column under any heading has several names in each class, or numbers that each hold a run of images."""
    if not (
        3 * classes <= len(values) <= column.counts.total() / 2 and 10 * column.counts.total() > 9 * len(column.values)
    ):
        return False
    if all(value.isdigit() and not is_stamp(value) for value in values):
        return sum(value in column.counts for value, _ in groupby(column.values)) == len(column.counts)
    return pure and are_words(values)


def _levels(fields: Sequence[FieldValues], free: Sequence[FieldValues], labels: Sequence[str]) -> list[FieldValues]:
    """The levels of folders that name specimens, the likeliest first."""
    classes, found, below_class = len(set(labels) - {""}), [], False
    # A level that divides no class on any side, as in oak/images/1.jpg, says nothing of specimens.
    splits = [field.values for field in fields if field.role == "split"]
    homes = ["/".join(row) if row[0] else "" for row in zip(labels, *splits, strict=True)]
    for level in (field for field in fields if field.kind == "folder"):
        values = {value for value, label in zip(level.values, labels, strict=True) if value and label}
        pieces = parents_of(homes, [value or "/" for value in level.values])
        if level.role == "class" or (len(values) < 2 * classes and _mirrors(level, labels)):
            below_class = True
        elif level in free and values and any(len(piece) > 1 for piece in pieces.values()):
            many = len(values) >= (3 if not are_words(values) and _has_class_level(fields) else 2 * classes)
            if (below_class or (many and not all(map(is_device_folder, values)))) and not are_settings(values):
                found.append(level)
    while len(found) > 1 and _are_subtypes(found[0], found[1], classes):
        del found[0]
    return found


def _are_subtypes(upper: FieldValues, lower: FieldValues, classes: int) -> bool:
    """Whether a level only sorts the specimens below it, each of which has a number of its own."""
    kinds = are_words(upper.counts) or len(upper.counts) < 3 * classes
    numbered = not are_words(lower.counts) and determines(lower.values, upper.values)
    return kinds and numbered and not are_called(upper.counts, SPECIMEN_WORDS)


def _has_class_level(fields: Sequence[FieldValues]) -> bool:
    return any(field.role == "class" and field.kind == "folder" for field in fields)


def _mirrors(level: FieldValues, labels: Sequence[str]) -> bool:
    """Whether the folders mostly hold one class each, as they do beside a label file of corrections."""
    by_value: dict[str, Counter[str]] = defaultdict(Counter)
    for (value, label), count in Counter(zip(level.values, labels, strict=True)).items():
        if value and label:
            by_value[value][label] = count
    agreeing = sum(max(counts.values()) for counts in by_value.values())
    return len(by_value) > 1 and 3 * agreeing > 2 * sum(counts.total() for counts in by_value.values())
