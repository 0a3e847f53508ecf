"""Labelled features, and the folds that may be cut inside any part of them."""

from dataclasses import dataclass, replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from texview.classifiers.folds import Relations, Split, group_k_fold, groups_per_class, shuffled_groups
from texview.classifiers.rows import InnerProducts, Rows
from texview.features.feature_set import FeatureSet, Variant

# A larger training set is tuned on a sample of about this many rows, so that time grows no faster than the data.
_TUNING_ROWS = 1500
_TUNING_ROWS_FOR_EACH_CLASS = 10
# Up to this many rows, the products among all of them cost less than those of each fold.
_SHARED_ROWS = 4500
_products: WeakKeyDictionary[Variant, InnerProducts] = WeakKeyDictionary()


class TuningFolds(NamedTuple):
    """`splits` are positions among some rows, and `groups` has each row's group."""

    splits: list[Split]
    groups: np.ndarray

    def with_copies(self, originals: np.ndarray) -> "TuningFolds":
        """With further rows that are copies of these ones. Each trains where its original does, and is never tested."""
        copies = len(self.groups) + np.arange(len(originals))
        splits = [Split(np.append(train, copies[np.isin(originals, train)]), test) for train, test in self.splits]
        return TuningFolds(splits, np.append(self.groups, self.groups[originals]))


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The `images` of a feature set that may be learnt from.

    `labels` and `relations` are of all the images of the feature set.
    """

    features: FeatureSet
    images: np.ndarray
    labels: np.ndarray
    relations: Relations

    @property
    def classes(self) -> np.ndarray:
        """The class numbers that it holds. A classifier's scores are in this order."""
        return np.unique(self.labels[self.images])

    @property
    def has_lone_specimen(self) -> bool:
        """Whether some class has only one specimen to learn from."""
        return bool((groups_per_class(self.labels[self.images], self.relations.specimens[self.images]) == 1).any())

    def part(self, positions: np.ndarray) -> "TrainingSet":
        return replace(self, images=self.images[positions])

    def rows(self, variant: Variant) -> Rows:
        """Scaled as the descriptor asks, by these images alone."""
        labels = np.unique(self.labels[self.images], return_inverse=True)[1]
        index, descriptor = self.features.rows_of(self.images), variant.descriptor
        rows = Rows(variant.rows, index, np.repeat(labels, self.features.tiles[self.images]))
        rows = replace(rows, shifts=variant.shifts and variant.shifts.of_rows(index))
        if not descriptor.histogram_power:
            return replace(rows, factors=descriptor.scaling(rows.variances))
        if len(variant.rows) <= _SHARED_ROWS:
            products = InnerProducts(variant.rows, variant.shifts.matrix if variant.shifts else None)
            rows = replace(rows, products=_products.setdefault(variant, products))
        return replace(rows, histogram_power=descriptor.histogram_power)

    def calibration_folds(self, random: np.random.Generator) -> list[Split]:
        """As positions among the images."""
        return group_k_fold(self.labels[self.images], self._inner, random)

    def tuning_folds(self, random: np.random.Generator) -> tuple["TrainingSet", TuningFolds]:
        """The images to tune on, which are a sample if there are many, and their folds."""
        inner = self._inner
        positions = self._sample(inner.groups, random)
        sample = self.part(positions)
        rows = np.repeat(positions, self.features.tiles[sample.images])
        # Groups are settled before sampling, which could drop the image that links two of them.
        relations = Relations(inner.groups, inner.groups, inner.sequence)[rows]
        return sample, TuningFolds(group_k_fold(self.labels[self.images][rows], relations, random), inner.groups[rows])

    @property
    def _inner(self) -> Relations:
        return self.relations[self.images].within_training(self.labels[self.images])

    def _sample(self, groups: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """All positions, or for each class an equal share drawn across its groups."""
        labels, tiles = self.labels[self.images], self.features.tiles[self.images]
        if tiles.sum() <= _TUNING_ROWS:
            return np.arange(len(labels))
        share = max(2, round(max(_TUNING_ROWS / len(self.classes), _TUNING_ROWS_FOR_EACH_CLASS) / tiles.mean()))
        turn = np.empty(len(labels))
        for _, members in shuffled_groups(labels, groups, random):
            turn[members] = random.permutation(len(members)) + random.random()
        order = np.argsort(turn)
        return np.sort(np.concatenate([order[labels[order] == label][:share] for label in self.classes]))
