"""The features of a list of images, in each of the forms that training may choose among. It knows no labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from texview.core.tasks import checkpoint
from texview.data.folders.dataset import Sample, Skipped
from texview.descriptors.base import BaseDescriptor
from texview.features.cache import FeatureCache
from texview.features.color import color_forms
from texview.features.extraction import Extractor, Facts
from texview.features.preparation import Preparation
from texview.features.request import FeatureRequest
from texview.features.survey import survey

_IMAGES_AT_ONCE = 1024


@dataclass(frozen=True, eq=False)
class Variant:
    """One way of describing the images, such as in grey or in colour, with a row of features for each tile."""

    descriptor: BaseDescriptor
    preparation: Preparation
    rows: np.ndarray

    def narrowed(self, descriptor: BaseDescriptor) -> Self | None:
        """The same for another descriptor, if its features are among these."""
        columns = self.descriptor.columns_of(descriptor)
        return None if columns is None else replace(self, descriptor=descriptor, rows=self.rows[:, columns])


@dataclass(frozen=True, eq=False)
class FeatureSet:
    """In every variant, image i owns `tiles[i]` rows, from `first_row[i]`. The first variant wins a tie."""

    variants: tuple[Variant, ...]
    facts: tuple[Facts, ...]
    first_row: np.ndarray
    tiles: np.ndarray

    @property
    def fullest(self) -> Variant:
        """The variant to use where no training set can choose."""
        return max(self.variants, key=lambda variant: variant.rows.shape[1])

    def rows_of(self, images: np.ndarray) -> np.ndarray:
        tiles = self.tiles[images]
        return np.repeat(self.first_row[images] - (tiles.cumsum() - tiles), tiles) + np.arange(tiles.sum())

    def pooled(
        self, variant: Variant, images: np.ndarray, measure: Callable[[np.ndarray], np.ndarray] = np.asarray
    ) -> np.ndarray:
        """`measure` of each row of features, averaged over each image's tiles."""
        parts = []
        for first in range(0, len(images), _IMAGES_AT_ONCE):
            checkpoint()
            chunk = images[first : first + _IMAGES_AT_ONCE]
            values, tiles = measure(variant.rows[self.rows_of(chunk)]), self.tiles[chunk]
            tiled = len(values) > len(chunk)
            parts.append(np.add.reduceat(values, tiles.cumsum() - tiles) / tiles[:, None] if tiled else values)
        return np.concatenate(parts)

    def subset(self, images: Sequence[int]) -> Self:
        facts, kept = tuple(self.facts[image] for image in images), list(images)
        return replace(self, facts=facts, first_row=self.first_row[kept], tiles=self.tiles[kept])

    def narrowed(self, request: FeatureRequest) -> Self | None:
        """The features of a request that differs only in its descriptor, if they are among these."""
        forms = color_forms(request.descriptor, request.color)
        variants = [self.fullest.narrowed(form) for form in forms]
        return replace(self, variants=tuple(filter(None, variants))) if all(variants) else None


def describe_samples(samples: Sequence[Sample], request: FeatureRequest) -> tuple[FeatureSet, list[Skipped]]:
    """The features of the images that can be described, in order, and the files that cannot."""
    paths = [sample.path for sample in samples]
    preparation = survey(paths, request.scale, request.tile, **request.reading).preparation
    *plainer, fullest = color_forms(request.descriptor, request.color)

    def described_by(descriptor: BaseDescriptor) -> tuple[FeatureSet, list[Skipped]]:
        return _describe(
            Extractor(descriptor, preparation, FeatureCache() if request.cache else None), paths, request.jobs
        )

    features, skipped = described_by(fullest)
    if not features.facts:
        return features, skipped
    variants = [features.fullest.narrowed(form) or described_by(form)[0].fullest for form in plainer]
    return replace(features, variants=(*variants, features.fullest)), skipped


def _describe(extractor: Extractor, paths: Sequence[str], jobs: int | None) -> tuple[FeatureSet, list[Skipped]]:
    facts, tiles, skipped, width = [], [], [], 0
    # One growing buffer, so that the features are never in memory twice.
    values = bytearray()
    for result in extractor.describe_files(paths, jobs):
        if isinstance(result, Skipped):
            skipped.append(result)
            continue
        width = width or result.rows.shape[1]
        result.check_width(extractor.descriptor, width)
        facts.append(result.facts)
        tiles.append(len(result.rows))
        values += result.rows.data.cast("B")
    counts = np.array(tiles, int)
    variant = Variant(
        extractor.descriptor, extractor.preparation, np.frombuffer(values, "<f4").reshape(counts.sum(), width)
    )
    return FeatureSet((variant,), tuple(facts), counts.cumsum() - counts, counts), skipped
