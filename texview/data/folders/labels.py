"""Edits as a mapping from a sample's name to its label."""

from collections.abc import Mapping

from texview.core.files import PathLike
from texview.data.folders import edits as edit_values
from texview.data.folders.dataset import Dataset
from texview.data.folders.saving import save_edits


def apply_edits(dataset: Dataset, edits: Mapping[str, str | None]) -> Dataset:
    return edit_values.apply_edits(dataset, edit_values.Edits(tuple(edits.items())))


def write_labels(path: PathLike, dataset: Dataset, edits: Mapping[str, str | None]) -> None:
    save_edits(path, dataset, edit_values.Edits(tuple(edits.items())))
