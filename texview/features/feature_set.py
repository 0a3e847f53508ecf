"""The features of a list of images, in each of the forms that training may choose among. It knows no labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from texview.core.tasks import checkpoint
from texview.data.folders.dataset import Sample, Skipped
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.joined import parts_of
from texview.features.augmentation import Augmenter, Shifts
from texview.features.cache import FeatureCache
from texview.features.color import color_forms
from texview.features.extraction import Extractor
from texview.features.facts import Facts
from texview.features.preparation import Preparation
from texview.features.request import FeatureRequest
from texview.features.survey import survey

_IMAGES_AT_ONCE = 1024
# A channel that can be read in fewer images than this, beside the best, is given up rather than those images.
_LEAST_SHARE_READ = 0.9


@dataclass(frozen=True, eq=False)
class Variant:
    """One way of describing the images, such as in grey or from one channel, with a row of features for each tile."""

    descriptor: BaseDescriptor
    preparation: Preparation
    rows: np.ndarray
    shifts: Shifts | None = None

    def narrowed(self, descriptor: BaseDescriptor) -> Self | None:
        """The same for another descriptor, if its features are among these."""
        columns = self.descriptor.columns_of(descriptor)
        if columns is None:
            return None
        shifts = self.shifts and self.shifts._replace(matrix=self.shifts.matrix[:, columns])
        return replace(self, descriptor=descriptor, rows=self.rows[:, columns], shifts=shifts)

    def of_rows(self, rows: np.ndarray) -> Self:
        return replace(self, rows=self.rows[rows], shifts=self.shifts and self.shifts.of_rows(rows))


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

    @property
    def liveliest(self) -> Variant:
        """Of the fullest variants, the one whose features vary most. A blank channel's do not."""
        width = self.fullest.rows.shape[1]
        fullest = [variant for variant in self.variants if variant.rows.shape[1] == width]
        return max(fullest, key=lambda variant: variant.rows[:_IMAGES_AT_ONCE].var(axis=0).sum())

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
        variants = []
        for preparation in dict.fromkeys(variant.preparation for variant in self.variants):
            alike = replace(self, variants=tuple(each for each in self.variants if each.preparation == preparation))
            variants += [alike.fullest.narrowed(form) for form in _forms(request, preparation)]
        return replace(self, variants=tuple(filter(None, variants))) if all(variants) else None


def describe_samples(samples: Sequence[Sample], request: FeatureRequest) -> tuple[FeatureSet, list[Skipped]]:
    """The features of the images that can be described, in order, and the files that cannot."""
    preparations = survey(
        [sample.path for sample in samples], request.scale, request.tile, equal_areas=True, **request.reading
    ).preparations
    augmenter = Augmenter.for_folder(request.augment, parts_of(request.descriptor), len(samples) * len(preparations))
    channels = [_describe_forms(samples, request, preparation, augmenter) for preparation in preparations]
    return channels[0] if len(channels) == 1 else _side_by_side(samples, channels)


def _forms(request: FeatureRequest, preparation: Preparation) -> list[BaseDescriptor]:
    """One channel has no colour to decide on."""
    return color_forms(request.descriptor, request.color)[: 1 if preparation.channel else None]


def _describe_forms(
    samples: Sequence[Sample], request: FeatureRequest, preparation: Preparation, augmenter: Augmenter | None
) -> tuple[FeatureSet, list[Skipped]]:
    *plainer, fullest = _forms(request, preparation)

    def described_by(descriptor: BaseDescriptor) -> tuple[FeatureSet, list[Skipped]]:
        cache = FeatureCache() if request.cache else None
        return _describe(Extractor(descriptor, preparation, cache, augmenter), samples, request.jobs)

    features, skipped = described_by(fullest)
    if not features.facts:
        return features, skipped
    variants = [features.fullest.narrowed(form) or described_by(form)[0].fullest for form in plainer]
    return replace(features, variants=(*variants, features.fullest)), skipped


def _side_by_side(
    samples: Sequence[Sample], channels: Sequence[tuple[FeatureSet, list[Skipped]]]
) -> tuple[FeatureSet, list[Skipped]]:
    """The variants of several channels as one set, of the images that all of them could describe."""
    most = max(len(features.facts) for features, _ in channels)
    channels = [channel for channel in channels if len(channel[0].facts) >= _LEAST_SHARE_READ * most]
    skipped = {entry.path: entry for _, entries in reversed(channels) for entry in entries}
    sets = []
    for features, entries in channels:
        gone = {entry.path for entry in entries}
        described = (sample.path for sample in samples if sample.path not in gone)
        sets.append(features.subset([image for image, path in enumerate(described) if path not in skipped]))
    # In a blank channel, all images would be copies of one another.
    telling = max(sets, key=lambda features: len({facts.digest for facts in features.facts}))
    facts = tuple(
        own._replace(coloured=first.coloured, notes=last.notes)
        for own, first, last in zip(telling.facts, sets[0].facts, sets[-1].facts, strict=True)
    )
    # Gaps may cost a channel some of an image's tiles. It then repeats others, so that all have the same rows.
    tiles = np.max([features.tiles for features in sets], axis=0)
    first_row = tiles.cumsum() - tiles
    tile = np.arange(tiles.sum()) - first_row.repeat(tiles)
    variants = []
    for features in sets:
        rows = features.first_row.repeat(tiles) + tile % features.tiles.repeat(tiles)
        in_place = np.array_equal(rows, np.arange(len(features.fullest.rows)))
        variants += [each if in_place else each.of_rows(rows) for each in features.variants]
    return FeatureSet(tuple(variants), facts, first_row, tiles), list(skipped.values())


def _describe(extractor: Extractor, samples: Sequence[Sample], jobs: int | None) -> tuple[FeatureSet, list[Skipped]]:
    facts, tiles, skipped, width = [], [], [], 0
    # One growing buffer, so that the features are never in memory twice.
    values, shifts = bytearray(), {}
    paths, masks = [sample.path for sample in samples], [sample.mask for sample in samples]
    for result in extractor.describe_files(paths, jobs, masks):
        if isinstance(result, Skipped):
            skipped.append(result)
            continue
        width = width or result.rows.shape[1]
        result.check_width(extractor.descriptor, width)
        facts.append(result.facts)
        tiles.append(len(result.rows))
        if result.shifts:
            shifts[len(values) // result.rows[0].nbytes] = result.shifts
        values += result.rows.data.cast("B")
    counts = np.array(tiles, int)
    rows = np.frombuffer(values, "<f4").reshape(counts.sum(), width)
    all_shifts = Shifts.stacked(list(shifts.values()), list(shifts)) if shifts else None
    variant = Variant(extractor.descriptor, extractor.preparation, rows, all_shifts)
    return FeatureSet((variant,), tuple(facts), counts.cumsum() - counts, counts), skipped
