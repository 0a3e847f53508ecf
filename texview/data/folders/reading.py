"""Understanding a folder of labelled images: from its fields and their roles to a data set."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from texview.core.errors import FileError
from texview.core.files import PathLike
from texview.core.tasks import checkpoint, report
from texview.data.folders.classes import (
    EXPECTED_LAYOUT,
    classes_of,
    left_out_note,
    too_few_classes,
    without_small_classes,
)
from texview.data.folders.columns import TABLE_FIELD, field_names
from texview.data.folders.dataset import Dataset, Grouping, Relabelling, Role, Sample, Skipped
from texview.data.folders.edits import EXCLUDED
from texview.data.folders.fields import parse_roles
from texview.data.folders.labelling import class_tables, find_labels, find_sides
from texview.data.folders.masks import classes_without_masks
from texview.data.folders.matching import ImageIndex
from texview.data.folders.name_groups import find_originals
from texview.data.folders.questions import Unlabelled
from texview.data.folders.roles import Survey, read_fields
from texview.data.folders.scan import find_images, scan
from texview.data.folders.shapes import are_words
from texview.data.folders.specimens import find_specimens, from_pattern
from texview.data.folders.text import counted, folded, label_key, natural_key, quoted

__all__ = ["find_images", "natural_key", "open_dataset", "without_small_classes"]


def open_dataset(
    folder: PathLike, labels: PathLike | None = None, groups: str | None = None, roles: Iterable[str] = ()
) -> Dataset:
    """Find a folder's images, classes, specimens, masks and fixed split.

    Parameters
    ----------
    folder
        The images, at any depth.
    labels
        A CSV or XLSX table whose cells name the images. Without it, the folder's own tables are looked at.
    groups
        A regular expression to search for in each sample's name. Its first capture group, or else the whole match,
        names the specimen. "none" turns grouping off.
    roles
        "FIELD=ROLE" for each field whose role is not left to texview, such as "folder2=class".

    Returns
    -------
    Dataset
        With at least two classes of two images. No file has been decoded, except a few that may be masks.

    Raises
    ------
    Question
        If the folder can be read in several ways.
    Unlabelled
        If it has images, but not two classes.
    """
    survey, dataset = _read(folder, labels, groups, roles)
    if sum(count > 1 for count in Counter(sample.label for sample in dataset.samples).values()) < 2:
        raise _unlabelled(survey, dataset)
    return _with_masks_checked(without_small_classes(dataset, ()), survey)


def open_listing(folder: PathLike, labels: PathLike | None = None) -> Dataset:
    """As `open_dataset`, but with however few labels the images have."""
    return _read(folder, labels, "none", ())[1]


def _read(
    folder: PathLike, labels: PathLike | None, groups: str | None, roles: Iterable[str]
) -> tuple[Survey, Dataset]:
    given = parse_roles(roles)
    contents = scan(os.fspath(folder))
    if not contents.images:
        raise FileError(folder, too_few_classes((), contents.skipped, "no images"))
    report("Finding the classes")
    survey = read_fields(contents, labels, given)
    _take_masks_from_column(survey)
    names, notes = find_labels(survey, proposed="class" not in given.values(), newcomers=labels is None)
    checkpoint()
    dataset = _assemble(survey, names, groups, given, notes)
    if fault := next((field.fault for field in survey.fields if field.fault and field.role != "none"), None):
        raise fault
    return survey, dataset


def _take_masks_from_column(survey: Survey) -> None:
    for field in survey.having("mask"):
        if field.kind == "column":
            index = ImageIndex(survey.contents.images)
            found = {name: index.find(cell) for name, cell in zip(survey.names, field.values, strict=True) if cell}
            survey.masks |= {name: masks[0] for name, masks in found.items() if len(masks) == 1}


def _assemble(
    survey: Survey, labels: list[str], pattern: str | None, given: Mapping[str, Role], notes: list[str]
) -> Dataset:
    path, tables = survey.contents.path, class_tables(survey)
    sides, parts, split = find_sides(survey, labels)
    originals = find_originals(survey.names, survey.parts, labels)
    grouping, groups = _groups(survey, labels, originals, pattern, given)
    families = Counter(zip(labels, map(tuple, originals), strict=True))
    derived = {(label, tuple(a)) for label, a, b in zip(labels, originals, survey.parts, strict=True) if a is not b}
    masks = survey.masks if survey.having("mask") else {}
    images = []
    for name, label, group, side, parts_of_original in zip(survey.names, labels, groups, sides, originals, strict=True):
        family = (label, tuple(parts_of_original))
        original = f"{label}/{'_'.join(family[1])}" if family in derived and families[family] > 1 else None
        mask = path(masks[name]) if name in masks else None
        images.append(Sample(path(name), name, label, group or None, parts.get(side), mask, original))
    masking = set(survey.masks.values())
    samples = [image for image in images if image.label and (image.part or not parts) and image.name not in masking]
    unlabelled = [image for image in images if not image.label and image.name not in masking]
    listed = set().union(*(table.rows for table in tables))
    skipped = [*survey.contents.skipped, *_rows_without_images(survey, notes)]
    skipped += [Skipped(image.path, _why_unlabelled(survey, image.name in listed)) for image in unlabelled]
    skipped += [
        Skipped(i.path, "on neither side of the fixed split") for i in images if i.label and parts and not i.part
    ]
    skipped += [Skipped(path(name), "a mask with no image of its own") for name in survey.spare_masks]
    skipped += _empty_classes(survey, samples)
    if unlabelled and samples:
        notes.append(left_out_note(unlabelled))
    if len(classes := survey.having("class")) == 1:
        for table in tables:
            table.class_field = None if table.names_sets else classes[0].name
    if parts and (strays := [image for image in images if image.label and not image.part]):
        count = counted(len(strays), "image is", "images are")
        notes.append(f"{count} on neither side of the split and left out, such as {strays[0].name}.")
    for field in survey.having("specimen"):
        if (
            field.kind == "folder"
            and field.name not in given
            and "class" not in given.values()
            and are_words(field.counts)
        ):
            notes.append(f"The specimens are {field.shown()}. If those are the classes, give them that role.")
    examples = survey.example_images(labels)
    return Dataset(
        root=Path(survey.contents.root),
        samples=tuple(samples),
        classes=classes_of(samples),
        layout=" ".join(filter(None, (_class_sentence(survey), split))),
        grouping=grouping,
        skipped=tuple(skipped),
        label_file=tables[0].sheet.path if len({table.sheet.path for table in tables}) == 1 else None,
        unlabelled=tuple(unlabelled),
        notes=(*notes, *_unused_columns(survey), *survey.tables.notes),
        fields=survey.shown(examples),
        examples=tuple(images[image] for image in examples),
        sources=tuple(survey.tables.sources),
        listed=frozenset(survey.contents.images),
        tables=tuple(tables),
        validation=frozenset(name for name, side in zip(survey.names, sides, strict=True) if side == "val"),
        relabelled=_overruled(survey, labels, listed),
    )


def _overruled(survey: Survey, labels: Sequence[str], listed: set[str]) -> tuple[Relabelling, ...]:
    """Where a label file differs from the folders or names that it mostly repeats, as saved edits do."""
    if not (listed and survey.layout.labels):
        return ()
    rows = [row for row in zip(survey.names, survey.layout.labels, labels, strict=True) if row[0] in listed]
    differing = tuple(Relabelling(*row) for row in rows if label_key(row[1]) != label_key(row[2]))
    return differing if 2 * len(differing) < len(rows) else ()


def _groups(
    survey: Survey,
    labels: list[str],
    originals: Sequence[Sequence[str]],
    pattern: str | None,
    given: Mapping[str, Role],
) -> tuple[Grouping, list[str]]:
    if pattern and pattern.strip().lower() == "none":
        return "none", [""] * len(labels)
    if pattern:
        return "pattern", from_pattern(survey.names, labels, pattern)
    return find_specimens(survey.fields, given, survey.names, originals, labels)


def _class_sentence(survey: Survey) -> str:
    fields, inside = survey.having("class"), survey.wrapper and f" in “{survey.wrapper.rstrip('/')}”"
    if tables := class_tables(survey):
        # Several were found inside the folder. A single one may have been chosen, and lie on another drive.
        paths = dict.fromkeys(table.sheet.path for table in tables)
        names = (os.path.relpath(path, survey.contents.root) for path in paths)
        files = f"the label file “{tables[0].name}”" if len(paths) == 1 else f"the label files {quoted(list(names))}"
        return f"Classes come from {files} ({', '.join(field.title for field in fields)})."
    if [field.name for field in fields] == ["folder1"]:
        return f"Classes are the folders{inside}."
    if [field.name for field in fields] == ["name1"]:
        return f"Classes are the first parts of the file names{inside}."
    return f"Classes are the {' and the '.join(_in_words(field.name) for field in fields)}{inside}."


def _in_words(name: str) -> str:
    if name.startswith("folder"):
        return f"folders at level {name.removeprefix('folder')}"
    return f"file names' part {name.removeprefix('name')}" if name[-1].isdigit() else "file names, up to their number"


def _why_unlabelled(survey: Survey, has_row: bool) -> str:
    kinds = {field.kind for field in survey.having("class")}
    if "column" in kinds:
        return EXCLUDED if has_row else "has no row in the label file"
    return "not in a class folder" if "folder" in kinds else "not among the images named by class"


def _rows_without_images(survey: Survey, notes: list[str]) -> list[Skipped]:
    skipped = []
    for table in survey.tables.used:
        sheet = table.sheet
        for row in table.unmatched:
            cell = sheet.cell(row, table.file_column).strip()
            where = survey.contents.path(cell) if cell else os.fspath(sheet.path)
            skipped.append(Skipped(where, f"no such image (line {sheet.lines[row]} of the label file)"))
        if table.unmatched:
            count = counted(len(table.unmatched), f"row of “{table.name}” names", f"rows of “{table.name}” name")
            notes.append(f"{count} no image, such as line {sheet.lines[table.unmatched[0]]}.")
    return skipped


def _unused_columns(survey: Survey) -> list[str]:
    unused = {field.name: field.title for field in survey.having("none") if field.kind == "column" and field.counts}
    unused.pop(TABLE_FIELD, None)
    notes = []
    for table in survey.tables.used:
        if titles := [unused[name] for name in field_names(table) if name in unused]:
            notes.append(f"Columns of “{table.name}” that are not used: {quoted(titles, 12)}.")
        elif not table.columns and not any(field.name == TABLE_FIELD for field in survey.having("split")):
            notes.append(f"Not used: “{table.name}” (it only lists images).")
    return list(dict.fromkeys(notes))


def _empty_classes(survey: Survey, samples: Sequence[Sample]) -> list[Skipped]:
    """Folders with no images that lie beside class folders."""
    if [field.kind for field in survey.having("class")] != ["folder"]:
        return []
    homes = {(sample.name.rpartition("/")[0], folded(sample.label)) for sample in samples}
    parents = {
        path[: path.index(label)] for home, label in homes if label in (path := tuple(map(folded, home.split("/"))))
    }
    filled = {name.rpartition("/")[0] for name in survey.contents.images}
    filled |= {home[:end] for home in filled for end, letter in enumerate(home) if letter == "/"}
    known = {label for _, label in homes}
    return [
        Skipped(survey.contents.path(folder), f"class “{folder.rpartition('/')[2]}” has no images")
        for folder in survey.contents.folders
        if folder not in filled
        and (path := tuple(map(folded, folder.split("/"))))[:-1] in parents
        and path[-1] not in known
    ]


def _with_masks_checked(dataset: Dataset, survey: Survey) -> Dataset:
    if not survey.masks:
        return dataset
    if not survey.having("mask"):
        return replace(dataset, notes=(*dataset.notes, "The masks are not applied, as was asked."))
    if note := classes_without_masks(dataset.samples):
        samples, lone, unlabelled = (
            tuple(replace(image, mask=None) for image in images)
            for images in (dataset.samples, dataset.lone, dataset.unlabelled)
        )
        return replace(dataset, samples=samples, lone=lone, unlabelled=unlabelled, notes=(*dataset.notes, note))
    count = counted(sum(bool(sample.mask) for sample in dataset.samples), "image has a mask", "images have masks")
    return replace(dataset, notes=(*dataset.notes, f"{count}, and only what a mask shows is described."))


def _unlabelled(survey: Survey, dataset: Dataset) -> Unlabelled:
    images = sorted((*dataset.samples, *dataset.unlabelled), key=lambda image: natural_key(image.name))
    paths = {image.path for image in images}
    skipped = [entry for entry in dataset.skipped if entry.path not in paths]
    if dataset.samples:
        cause = too_few_classes(dataset.samples, dataset.skipped)
    else:
        cause = f"found {counted(len(images), 'image', 'images')} with no labels. {EXPECTED_LAYOUT}"
    cause = " ".join((f"{cause}.", *_unused_columns(survey), *survey.tables.notes))
    if hint := survey.layout.hint:
        cause += f" If the class is {hint.shown()}, say --role {hint.name}=class"
    return Unlabelled(
        dataset.root, cause, images, dataset.fields, dataset.examples, skipped, dataset.sources, dataset.notes
    )
