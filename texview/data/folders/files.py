"""The files that no output may replace."""

from collections.abc import Iterator

from texview.core.files import PathLike
from texview.data.folders.dataset import Dataset


def files_of(dataset: Dataset) -> Iterator[PathLike]:
    """Every file that was read to make the data set, whether it is used or not."""
    yield from (sample.path for sample in dataset.samples)
    yield from (dataset.root / name for name in dataset.listed)
    yield from (entry.path for entry in dataset.skipped)
    yield from filter(None, (dataset.label_file, *dataset.sources))
