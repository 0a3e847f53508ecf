"""A labelled folder with its features: what evaluating, inspecting and training all start from."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from texview.classifiers.folds import Relations, merge_groups
from texview.classifiers.registry import classifier_named
from texview.classifiers.training_set import TrainingSet
from texview.classifiers.tuning import Learner
from texview.core.files import PathLike
from texview.data.folders.classes import without_small_classes
from texview.data.folders.dataset import Dataset
from texview.data.folders.reading import open_dataset
from texview.evaluation.giveaways import Giveaway, find_giveaways
from texview.evaluation.options import FolderReading, Options, Splitting
from texview.evaluation.relations import CopySet, copy_sets, linked, named_pairs, numbered, of_known_specimen, sequence
from texview.features.cache import FeatureCache
from texview.features.feature_set import FeatureSet, describe_samples
from texview.features.near_copies.search import CopyPair, find_copies
from texview.features.preparation import Preparation
from texview.features.request import FeatureRequest


@dataclass(frozen=True, eq=False)
class Study:
    """The readable images of a data set with their features, and how they are to be split and learnt.

    `reading` and `request` say how the data set and the features were made, and `copy_pairs` link the copies.
    """

    dataset: Dataset
    reading: FolderReading
    features: FeatureSet
    request: FeatureRequest
    splitting: Splitting
    learner: Learner
    copy_pairs: tuple[CopyPair, ...] = ()

    @property
    def preparation(self) -> Preparation:
        return self.features.variants[0].preparation

    @cached_property
    def labels(self) -> np.ndarray:
        number = {label: index for index, label in enumerate(self.dataset.classes)}
        return np.array([number[sample.label] for sample in self.dataset.samples])

    @cached_property
    def identical(self) -> np.ndarray:
        """A number for each image, shared by those with the very same pixels."""
        return numbered(facts.digest for facts in self.features.facts)

    @cached_property
    def relations(self) -> Relations:
        """All that honest folds heed."""
        samples = self.dataset.samples
        specimens = numbered(image if sample.group is None else sample.group for image, sample in enumerate(samples))
        known = of_known_specimen(self.dataset, specimens, self._all_pairs)
        copies = merge_groups(self.identical, linked(len(samples), self._all_pairs))
        captured = [facts.captured for facts in self.features.facts]
        return Relations(specimens, copies, sequence(known, captured, samples))

    @cached_property
    def copy_sets(self) -> tuple[CopySet, ...]:
        return copy_sets(self.dataset.samples, self._all_pairs)

    @cached_property
    def _all_pairs(self) -> list[CopyPair]:
        return [*self.copy_pairs, *named_pairs(self.dataset.samples)]

    @cached_property
    def giveaways(self) -> tuple[Giveaway, ...]:
        return tuple(find_giveaways(self.dataset.classes, self.labels, self.features.facts))

    def training_set(self, images: np.ndarray, relations: Relations) -> TrainingSet:
        return TrainingSet(self.features, images, self.labels, relations)

    def learnt_by(self, classifier: str | None) -> "Study":
        """With another classifier. None is the descriptor's own."""
        kind = classifier_named(classifier or self.request.descriptor.classifier)
        return replace(self, learner=replace(self.learner, classifier=kind))


def load_study(source: PathLike | Dataset, options: Options | None = None) -> Study:
    """Describe every image of a labelled folder.

    Parameters
    ----------
    source : str, path or Dataset
    options : Options, optional

    Returns
    -------
    Study
        For `evaluate`. Images that cannot be described are in its `dataset.skipped`.
    """
    options = options or Options()
    dataset = source if isinstance(source, Dataset) else open_dataset(source, *options.reading)
    return make_study(dataset, options.reading, options.request, options.splitting, options.classifier)


def make_study(
    dataset: Dataset,
    reading: FolderReading,
    request: FeatureRequest,
    splitting: Splitting,
    classifier: str | None,
    earlier: Study | None = None,
) -> Study:
    """The copies of an `earlier` study are taken over, if it has the same images."""
    kind = classifier_named(classifier or request.descriptor.classifier)
    learner = Learner(kind, splitting.seed, spares_classes=request.augment == "auto")
    features, skipped = describe_samples(dataset.samples, request)
    usable, gone = without_small_classes(dataset, skipped), {entry.path for entry in skipped}
    described = (sample.path for sample in dataset.samples if sample.path not in gone)
    position = {path: index for index, path in enumerate(described)}
    features = features.subset([position[sample.path] for sample in usable.samples])
    sketches, digests = [facts.sketch for facts in features.facts], [facts.digest for facts in features.facts]
    if earlier and digests == [facts.digest for facts in earlier.features.facts]:
        pairs = earlier.copy_pairs
    else:
        pairs = find_copies(sketches, digests, FeatureCache() if request.cache else None, request.jobs)
    return Study(usable, reading, features, request, splitting, learner, pairs)
