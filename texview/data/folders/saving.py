"""Saving edits as a label file."""

from pathlib import Path

from texview.core.files import PathLike, write_csv
from texview.data.folders.dataset import Dataset
from texview.data.folders.edits import Edits, edited_images


def save_edits(path: PathLike, dataset: Dataset, edits: Edits) -> tuple[Path, ...]:
    """Write a label file that opens as `apply_edits` of the data set. Returns the files that were written."""
    images = edited_images((*dataset.samples, *dataset.unlabelled), edits)
    rows = [(image.name, image.label, image.group or "(none)", image.part or "") for image in images]
    write_csv(path, [("file", "label", "group", "split"), *rows])
    return (Path(path),)
