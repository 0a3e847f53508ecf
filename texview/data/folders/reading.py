"""Understanding a folder of labelled images, without decoding any."""

import os
import posixpath
from pathlib import Path

from texview.core.errors import FileError
from texview.core.files import PathLike
from texview.core.tasks import checkpoint, report
from texview.data.folders.classes import classes_of, without_small_classes
from texview.data.folders.dataset import Dataset
from texview.data.folders.groups import with_groups
from texview.data.folders.label_table import NotALabelFile
from texview.data.folders.labels import NO_ROW, read_labels
from texview.data.folders.layouts import Layout, read_layout
from texview.data.folders.scan import Contents, common_folder, find_images, scan
from texview.data.folders.text import natural_key

__all__ = ["find_images", "natural_key", "open_dataset", "without_small_classes"]


def open_dataset(
    folder: PathLike, labels: PathLike | None = None, groups: str | None = None, roles: tuple[str, ...] = ()
) -> Dataset:
    """Find a folder's images, classes, specimens and fixed split. Raises InputError if it has under two classes.

    `labels` is a label file. `groups` is a regular expression to search for in each sample's name: its first capture
    group, or else the whole match, names the specimen. "none" turns grouping off.
    """
    contents = scan(os.fspath(folder))
    report("Finding the classes")
    if labels is None:
        layout, label_file = _own_layout(contents)
    else:
        layout, label_file = read_labels(labels, contents), Path(labels)
    checkpoint()
    dataset = Dataset(
        root=Path(folder),
        samples=tuple(layout.samples),
        classes=classes_of(layout.samples),
        layout=" ".join(filter(None, layout.sentences)),
        skipped=(*contents.skipped, *layout.skipped),
        label_file=label_file,
        sources=(label_file,) if label_file else (),
        listed=frozenset(contents.images),
    )
    return with_groups(without_small_classes(dataset, ()), groups, layout.subfolders)


def _own_layout(contents: Contents) -> tuple[Layout, Path | None]:
    """Labels from a label file in the folder, if that is plainly what is meant, or else from the layout."""
    layout = read_layout(contents)
    readable: dict[str, Layout] = {}
    for name in _tables_above_images(contents):
        try:
            readable[name] = read_labels(contents.path(name), contents)
        except NotALabelFile as error:
            if _is_named_labels(name):
                layout.sentences.append(f"“{name}” was not used ({error.reason}).")
        except FileError as error:
            # Going on would label the images in a way that the user may not have meant.
            if _is_named_labels(name) or not layout.has_class_folders:
                raise
            layout.sentences.append(f"“{name}” was not used ({error.reason}).")
    names = list(filter(_is_named_labels, readable)) or list(readable)
    if len(names) == 1:
        if _is_named_labels(names[0]) or _outranks(readable[names[0]], layout):
            return _with_newcomers(readable[names[0]], layout), Path(contents.path(names[0]))
    elif names and not layout.has_class_folders:
        raise FileError(contents.root, f"has several label files ({', '.join(names)}); choose one with --labels")
    layout.sentences += [f"The label file “{name}” is used only if you choose it." for name in names]
    return layout, None


def _with_newcomers(table: Layout, folders: Layout) -> Layout:
    """Images added since the label file was saved go by their folders or names, where those are its classes too."""
    unlisted = {skipped.path for skipped in table.skipped if skipped.reason == NO_ROW}
    labels = {sample.path: sample.label for sample in table.samples}
    agreeing = sum(labels.get(sample.path) == sample.label for sample in folders.samples)
    same_split = {bool(sample.part) for sample in table.samples} == {bool(sample.part) for sample in folders.samples}
    added = [sample for sample in folders.samples if sample.path in unlisted]
    if added and same_split and 2 * agreeing > len(labels):
        table.samples = sorted([*table.samples, *added], key=lambda sample: natural_key(sample.name))
        labelled = {sample.path for sample in added}
        table.skipped = [skipped for skipped in table.skipped if skipped.path not in labelled]
        table.subfolders = folders.subfolders | table.subfolders
        table.sentences.append(f"{len(added):,} images have no row in it, so they go by their folders or names.")
    return table


def _outranks(table: Layout, folders: Layout) -> bool:
    """Whether a label file is what is meant: it lists every image, or most and the folders are not its classes."""
    unlisted = sum(skipped.reason == NO_ROW for skipped in table.skipped)
    if not (unlisted and folders.has_class_folders):
        return True
    return unlisted < len(table.samples) and set(classes_of(table.samples)).isdisjoint(classes_of(folders.samples))


def _tables_above_images(contents: Contents) -> list[str]:
    """Tables in the folder or its wrappers. One inside a class cannot speak for the others."""
    shared = common_folder(contents.images)
    return [name for name in contents.tables if shared.startswith(name[: name.rfind("/") + 1])]


def _is_named_labels(name: str) -> bool:
    return posixpath.basename(name).lower() in ("labels.csv", "labels.tsv")
