"""A labelled folder with its features: what evaluating, inspecting and training all start from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from texview.core.files import PathLike
from texview.core.tasks import checkpoint
from texview.data.folders.dataset import Dataset, Skipped
from texview.data.folders.reading import open_dataset, without_small_classes
from texview.evaluation.options import Options
from texview.features.cache import FeatureCache
from texview.features.extraction import Extractor, Facts
from texview.features.preparation import Preparation, common_scale, median_size

_IMAGES_AT_ONCE = 1024


@dataclass(frozen=True, eq=False)
class Study:
    """The readable images of a data set. Image i owns `tiles[i]` rows of `rows`, from `first_row[i]`."""

    dataset: Dataset
    options: Options
    preparation: Preparation
    facts: tuple[Facts, ...]
    rows: np.ndarray
    first_row: np.ndarray
    tiles: np.ndarray

    @cached_property
    def labels(self) -> np.ndarray:
        number = {label: index for index, label in enumerate(self.dataset.classes)}
        return np.array([number[sample.label] for sample in self.dataset.samples])

    @cached_property
    def copies(self) -> np.ndarray:
        """A number for each image, shared by identical ones."""
        return _numbered([facts.digest for facts in self.facts])

    @cached_property
    def specimens(self) -> np.ndarray:
        """A number for each image, shared within a group."""
        return _numbered([(sample.label, sample.group or sample.name) for sample in self.dataset.samples])

    def rows_of(self, images: np.ndarray) -> np.ndarray:
        tiles = self.tiles[images]
        return np.repeat(self.first_row[images] - (tiles.cumsum() - tiles), tiles) + np.arange(tiles.sum())

    def pooled(self, images: np.ndarray, measure: Callable[[np.ndarray], np.ndarray] = np.asarray) -> np.ndarray:
        """`measure` of each row of features, averaged over each image's tiles."""
        parts = []
        for first in range(0, len(images), _IMAGES_AT_ONCE):
            checkpoint()
            chunk = images[first : first + _IMAGES_AT_ONCE]
            values, tiles = measure(self.rows[self.rows_of(chunk)]), self.tiles[chunk]
            tiled = len(values) > len(chunk)
            parts.append(np.add.reduceat(values, tiles.cumsum() - tiles) / tiles[:, None] if tiled else values)
        return np.concatenate(parts)

    def relabelled(self, dataset: Dataset) -> "Study":
        """The same features under an edited data set, whose images are among this one's."""
        position = {sample.path: index for index, sample in enumerate(self.dataset.samples)}
        kept = [position[sample.path] for sample in dataset.samples]
        facts = tuple(self.facts[index] for index in kept)
        return replace(self, dataset=dataset, facts=facts, first_row=self.first_row[kept], tiles=self.tiles[kept])


def load_study(source: PathLike | Dataset, options: Options | None = None) -> Study:
    """Describe every image of a folder. Those that cannot be described end up in `dataset.skipped`."""
    options = options or Options()
    dataset = source if isinstance(source, Dataset) else open_dataset(source, options.labels, options.groups)
    paths = [sample.path for sample in dataset.samples]
    preparation = Preparation(options.scale or common_scale(median_size(paths)), options.tile)
    extractor = Extractor(options.extracted, preparation, FeatureCache() if options.cache else None)
    facts, tiles, skipped = [], [], []
    # One growing buffer, so that the features are never in memory twice.
    values = bytearray()
    for result in extractor.describe_files(paths, options.jobs):
        if isinstance(result, Skipped):
            skipped.append(result)
        else:
            facts.append(result.facts)
            tiles.append(len(result.rows))
            values += result.rows.data.cast("B")
    usable, gone = without_small_classes(dataset, skipped), {entry.path for entry in skipped}
    described = replace(dataset, samples=tuple(sample for sample in dataset.samples if sample.path not in gone))
    counts = np.array(tiles)
    rows = np.frombuffer(values, "<f4").reshape(counts.sum(), -1)
    return Study(described, options, preparation, tuple(facts), rows, counts.cumsum() - counts, counts).relabelled(
        usable
    )


def _numbered(keys: list) -> np.ndarray:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
