"""Which images of a data set belong together: copies, specimens, and neighbours in time."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from texview.classifiers.folds import SHUFFLED, groups_per_class
from texview.data.folders.dataset import Dataset, Sample
from texview.data.folders.text import stem_of
from texview.features.near_copies.search import IDENTICAL, CopyPair


class Copy(NamedTuple):
    """An image of a set of copies. `pair` links it to `original`, which comes earlier; the first has neither."""

    sample: Sample
    original: Sample | None = None
    pair: CopyPair | None = None


class CopySet(NamedTuple):
    copies: tuple[Copy, ...]

    @property
    def labels_differ(self) -> bool:
        return len({copy.sample.label for copy in self.copies}) > 1

    def __str__(self) -> str:
        words, labels_differ = [], self.labels_differ
        for sample, _, pair in self.copies:
            remarks = [sample.label] * labels_differ + ([pair.kind] if pair and pair.kind != IDENTICAL else [])
            words.append(f"{sample.name} ({'; '.join(remarks)})" if remarks else sample.name)
        return " = ".join(words)


def numbered(keys: Iterable[Hashable]) -> np.ndarray:
    """A number for each key, counting from 0 in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)


def linked(count: int, pairs: Iterable[CopyPair]) -> np.ndarray:
    """A number for each of `count` images, shared by those that the pairs link."""
    sets = DisjointSet(range(count))
    for pair in pairs:
        sets.merge(pair.first, pair.second)
    return numbered(sets[image] for image in range(count))


def named_pairs(samples: Sequence[Sample]) -> list[CopyPair]:
    """Files whose names say that they are one picture. They are not compared, so their strength is 0."""
    first: dict[str, int] = {}
    return [
        CopyPair(first[sample.original], image, "named as a copy", 1.0, 0.0)
        for image, sample in enumerate(samples)
        if sample.original and first.setdefault(sample.original, image) != image
    ]


def copy_sets(samples: Sequence[Sample], pairs: Sequence[CopyPair]) -> tuple[CopySet, ...]:
    """The sets that the pairs link, those whose labels differ first."""
    links = defaultdict(list)
    for pair in pairs:
        links[pair.first].append((pair.second, pair))
        links[pair.second].append((pair.first, pair))
    sets, seen = [], set()
    for start in sorted(links):
        if start in seen:
            continue
        seen.add(start)
        copies, waiting = [Copy(samples[start])], [start]
        for image in waiting:
            for other, pair in links[image]:
                if other not in seen:
                    seen.add(other)
                    copies.append(Copy(samples[other], samples[image], pair))
                    waiting.append(other)
        sets.append(CopySet(tuple(copies)))
    return tuple(sorted(sets, key=lambda found: not found.labels_differ))


def of_known_specimen(dataset: Dataset, specimens: np.ndarray, pairs: Sequence[CopyPair]) -> np.ndarray:
    """For each image, whether its specimen says which other pictures show the same thing.

    A name that only joins a picture to its own flipped or resized copies says no such thing. A specimen with a single
    picture counts where the user stated it beside fuller ones, or where fuller ones are the rule.
    """
    pictures = linked(len(specimens), (pair for pair in pairs if pair.same_picture))
    several = groups_per_class(specimens, pictures)[specimens] > 1
    named = np.array([sample.group is not None for sample in dataset.samples])
    stated = dataset.grouping != "names"
    return named if several.any() and (stated or 2 * several.sum() >= named.sum()) else several


def sequence(known: np.ndarray, captured: Sequence[float | None], samples: Sequence[Sample]) -> np.ndarray:
    """`Relations.sequence`: images of no known specimen by capture time, and those without one as they are listed.

    Files of one class with the same name, as in raw/oak/7 and filtered/oak/7, are neighbours.
    """
    times = np.array([np.inf if time is None else time for time in captured])
    namesakes = numbered((sample.label, stem_of(sample.name)) for sample in samples)
    return np.where(known, SHUFFLED, np.argsort(np.lexsort((namesakes, times))))
