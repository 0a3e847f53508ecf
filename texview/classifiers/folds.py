"""Stratified folds that never part a group: the images of one specimen, with all of their copies."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

N_SPLITS = 5
SHUFFLED = -1


class Split(NamedTuple):
    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True, eq=False)
class Relations:
    """What folds must heed. Each array has a number for each image, and indexing takes a subset of the images.

    Attributes
    ----------
    specimens, copies
        Images that share a number in either stay on one side.
    sequence
        An image's place in time, if it is to be held out with its neighbours, and otherwise SHUFFLED.
    """

    specimens: np.ndarray
    copies: np.ndarray
    sequence: np.ndarray

    @classmethod
    def shuffled(cls, copies: np.ndarray) -> "Relations":
        """Images that are taken to be independent, but for their copies."""
        return cls(copies, copies, np.full(len(copies), SHUFFLED))

    def __getitem__(self, images: np.ndarray) -> "Relations":
        return Relations(self.specimens[images], self.copies[images], self.sequence[images])

    @cached_property
    def groups(self) -> np.ndarray:
        return merge_groups(self.specimens, self.copies)

    def within_training(self, labels: np.ndarray) -> "Relations":
        """For inner folds and calibration, which must test every class: one with a single specimen gives it up."""
        alone = groups_per_class(labels, self.specimens)[labels] == 1
        specimens = np.where(alone, self.specimens.max() + 1 + self.copies, self.specimens)
        return Relations(specimens, self.copies, self.sequence)


def merge_groups(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The groups that result when images sharing a number in either array stay together."""
    offset = first.max() + 1
    size = offset + second.max() + 1
    links = coo_array((np.ones(len(first), bool), (first, offset + second)), shape=(size, size))
    return np.asarray(connected_components(links, directed=False)[1][first])


def groups_per_class(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each class number, how many groups hold its images."""
    span = int(groups.max()) + 1
    return np.bincount(np.unique(labels.astype(np.int64) * span + groups) // span)


def shuffled_groups(
    labels: np.ndarray, groups: np.ndarray, random: np.random.Generator
) -> Iterator[tuple[int, np.ndarray]]:
    """Each group's class and positions, class by class and otherwise at random."""
    order = np.argsort(groups, kind="stable")
    members = np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
    # A group with several labels goes by one of them, taken at random.
    picks = random.random(len(members))
    classes = [int(labels[group[int(pick * len(group))]]) for group, pick in zip(members, picks, strict=True)]
    for index in sorted(random.permutation(len(members)).tolist(), key=classes.__getitem__):
        yield classes[index], members[index]


def assign_folds(labels: np.ndarray, relations: Relations, n_splits: int, random: np.random.Generator) -> np.ndarray:
    """Each image's fold.

    Groups in sequence are cut into runs, class by class. Each other group goes where its classes have least, and
    then where there is least of all.
    """
    groups = relations.groups
    shuffled = np.isin(groups, groups[relations.sequence == SHUFFLED])
    fold_of, counts = np.empty(len(labels), int), np.zeros((labels.max() + 1, n_splits), int)
    fold_of[~shuffled] = _runs(labels[~shuffled], groups[~shuffled], relations.sequence[~shuffled], n_splits)
    np.add.at(counts, (labels[~shuffled], fold_of[~shuffled]), 1)
    if not shuffled.any():
        return fold_of
    positions, totals, of_class = np.flatnonzero(shuffled), counts.sum(axis=0).tolist(), counts.tolist()
    for _, members in shuffled_groups(labels[positions], groups[positions], random):
        sizes = Counter(labels[positions[members]].tolist()).items()
        crowding = [sum(size * of_class[label][fold] for label, size in sizes) for fold in range(n_splits)]
        fold = min(zip(crowding, totals, range(n_splits), strict=True))[2]
        fold_of[positions[members]] = fold
        totals[fold] += len(members)
        for label, size in sizes:
            of_class[label][fold] += size
    return fold_of


def _runs(labels: np.ndarray, groups: np.ndarray, sequence: np.ndarray, n_splits: int) -> np.ndarray:
    """A group stands where its earliest image does, in that image's class."""
    order = np.argsort(sequence, kind="stable")
    _, earliest, group_of, sizes = np.unique(groups[order], return_index=True, return_inverse=True, return_counts=True)
    classes = labels[order][earliest]
    turn = np.lexsort((earliest, classes))
    totals = np.bincount(classes, sizes)
    middles = np.empty(len(sizes))
    middles[turn] = sizes[turn].cumsum() - sizes[turn] / 2
    fold_of = np.empty(len(labels), int)
    fold_of[order] = (n_splits * (middles - (totals.cumsum() - totals)[classes]) // totals[classes])[group_of]
    return fold_of


def hold_out(held: np.ndarray, labels: np.ndarray, groups: np.ndarray, learn_every_class: bool = True) -> Split:
    """The split that tests the `held` images, except for the groups that a class needs to be learnt at all.

    Such a group may hold other classes too. Without `learn_every_class` those are still tested, and the class that
    needed it sits this split out.
    """
    lost = ~np.isin(labels, labels[~held])
    needed = np.isin(groups, groups[lost])
    if not learn_every_class:
        train = ~held | needed & ~np.isin(groups, groups[held & ~lost])
        if len(learnt := np.unique(labels[train])) > 1:
            return Split(np.flatnonzero(train), np.flatnonzero(~train & np.isin(labels, learnt)))
    return Split(np.flatnonzero(~held | needed), np.flatnonzero(held & ~needed))


def group_k_fold(
    labels: np.ndarray, relations: Relations, random: np.random.Generator, learn_every_class: bool = True
) -> list[Split]:
    """Five folds, or as many as the class with most groups can fill. None, if nothing can be held out."""
    n_splits = min(N_SPLITS, int(groups_per_class(labels, relations.groups).max()))
    fold_of = assign_folds(labels, relations, n_splits, random)
    splits = (hold_out(fold_of == fold, labels, relations.groups, learn_every_class) for fold in range(n_splits))
    return [split for split in splits if split.test.size]
