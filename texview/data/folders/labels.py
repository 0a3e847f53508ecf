"""Label files: matching their rows to images, and keeping the user's edits in one."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from texview.core.errors import FileError
from texview.core.files import PathLike, write_csv
from texview.core.tasks import checkpoint
from texview.data.folders.classes import classes_of, without_small_classes
from texview.data.folders.dataset import Dataset, Sample, Skipped
from texview.data.folders.groups import UNGROUPED
from texview.data.folders.label_table import NotALabelFile, Row, read_rows
from texview.data.folders.layouts import Layout, branches, sides_of
from texview.data.folders.scan import Contents, common_folder
from texview.data.folders.text import folded, tidy

Edits = Mapping[str, str | None]
"""A sample's name to its new label, or to None to exclude it."""

EXCLUDED = "excluded by a label edit, or by an empty label"
NO_ROW = "has no row in the label file"


def read_labels(path: PathLike, contents: Contents) -> Layout:
    """Label the images from a file. Rows with no image and images with no row are listed as skipped."""
    layout = Layout()
    rows, unmatched = _match(path, read_rows(path), contents.images)
    if not rows:
        example = f", such as “{unmatched[0].file}”," if unmatched else ""
        raise NotALabelFile(path, f"none of its rows{example} names an image in {contents.root}")
    for row in unmatched:
        where = contents.path(row.file.strip()) if row.file.strip() else os.fspath(path)
        layout.skipped.append(Skipped(where, f"no such image (line {row.line} of the label file)"))
    labelled = {name: rows[name] for name in contents.images if name in rows and rows[name].label}
    words = _split_words(path, labelled, layout)
    sides, split = sides_of(set(words.values()))
    for name in contents.images:
        if name not in labelled:
            layout.skipped.append(Skipped(contents.path(name), EXCLUDED if name in rows else NO_ROW))
        elif sides and name not in words:
            layout.skipped.append(Skipped(contents.path(name), "on neither side of the fixed split"))
        else:
            row, part = rows[name], sides.get(words.get(name, ""))
            layout.samples.append(Sample(contents.path(name), name, row.label, row.group or None, part))
    layout.sentences = [f"Classes come from the label file “{os.path.basename(path)}”.", split]
    return layout


def _split_words(path: PathLike, rows: Mapping[str, Row], layout: Layout) -> dict[str, str]:
    """Each image's "train", "val" or "test", from its row or else its folder. Also notes the specimen folders."""
    words: dict[str, str] = {}
    folders: dict[str, list[str]] = {}
    for prefix, (word, names) in branches(list(rows)).items():
        folders |= {name: name[len(prefix) :].split("/")[:-1] for name in names}
        words |= dict.fromkeys(names, word) if word else {}
    # The top folders are specimens if there are several for each class. Otherwise they stand for the classes.
    tops, labels = {tuple(below[:1]) for below in folders.values()}, {row.label for row in rows.values()}
    first = 0 if len(tops) >= 2 * len(labels) else 1
    layout.subfolders = {name: below[first:] for name, below in folders.items()}
    if all(row.split is None for row in rows.values()):
        return words
    words = {name: row.split for name, row in rows.items() if row.split}
    if words and (blank := next((row for row in rows.values() if not row.split), None)):
        raise FileError(path, f"line {blank.line} has no split, though others do; give it train, val or test")
    return words


def _match(path: PathLike, rows: Sequence[Row], names: Sequence[str]) -> tuple[dict[str, Row], list[Row]]:
    """The row for each image that has one, and the rows that name no image."""
    exact = {row.file for row in rows}.intersection(names)
    index = _LooseIndex(names if any(row.file not in exact for row in rows) else [])
    matched: dict[str, Row] = {}
    unmatched = []
    for row in rows:
        checkpoint()
        found = [row.file] if row.file in exact else index.find(row.file, exact)
        if len(found) > 1:
            raise FileError(
                path, f"line {row.line}: “{row.file}” could be {found[0]} or {found[1]}; give its full path"
            )
        if not found:
            unmatched.append(row)
            continue
        first = matched.setdefault(found[0], row)
        if (first.label, first.group, first.split) != (row.label, row.group, row.split):
            raise FileError(path, f"lines {first.line} and {row.line} disagree about {found[0]}")
    return matched, unmatched


class _LooseIndex:
    """Finds images by paths as people type them: with more or fewer folders, no suffix, or other letter case."""

    def __init__(self, names: Sequence[str]) -> None:
        self._whole: dict[str, list[str]] = defaultdict(list)
        self._endings: dict[str, list[str]] = defaultdict(list)
        wrapper = len(common_folder(names))
        for name in names:
            checkpoint()
            self._whole[folded(name[wrapper:])].append(name)
            for ending in _endings(folded(name)):
                for key in {ending.strip(), posixpath.splitext(ending)[0].strip()}:
                    self._endings[key].append(name)

    def find(self, typed: str, taken: set[str]) -> list[str]:
        path = posixpath.normpath(typed.strip().replace("\\", "/"))
        if found := self._endings.get(folded(path)):
            return [path] if path in found else found
        # Only folders above the data may be dropped: a missing oak/1.png is not elm/1.png.
        for ending in _endings(folded(path)):
            if found := self._whole.get(ending):
                return [name for name in found if name not in taken]
        return []


def _endings(path: str) -> Iterator[str]:
    """a/b/c, then b/c, then c."""
    while path:
        yield path
        path = path.partition("/")[2]


def _label_after(sample: Sample, edits: Edits) -> str:
    return tidy(edits.get(sample.name, sample.label) or "")


def apply_edits(dataset: Dataset, edits: Edits) -> Dataset:
    """The data set with the edits made. Raises InputError if fewer than two classes remain.

    A relabelled image keeps its group's name. So it stays with the images of its specimen that moved too, and a
    misfiled one rejoins its own. At worst it joins another specimen of that name, which cannot flatter a score.
    """
    samples, excluded = [], []
    for sample in dataset.samples:
        if label := _label_after(sample, edits):
            samples.append(sample if label == sample.label else replace(sample, label=label))
        else:
            excluded.append(Skipped(sample.path, EXCLUDED))
    return without_small_classes(replace(dataset, samples=tuple(samples), classes=classes_of(samples)), excluded)


def write_labels(path: PathLike, dataset: Dataset, edits: Edits) -> None:
    """Write a label file that opens as `apply_edits` of the data set. An excluded image has an empty label."""
    rows = [(s.name, _label_after(s, edits), s.group or UNGROUPED, s.part or "") for s in dataset.samples]
    for skipped in dataset.skipped:
        if skipped.reason == EXCLUDED:
            rows.append((os.path.relpath(skipped.path, dataset.root).replace(os.sep, "/"), "", "", ""))
    write_csv(path, [("file", "label", "group", "split"), *rows])
