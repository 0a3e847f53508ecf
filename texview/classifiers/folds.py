"""Dealing images into stratified folds without parting those that belong together.

A unit is a set of images that must stay on one side: identical copies, or a whole specimen.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

FOLDS = 5


class Split(NamedTuple):
    train: np.ndarray
    test: np.ndarray


def joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The units that result when images sharing a number in either array stay together."""
    offset = first.max() + 1
    size = offset + second.max() + 1
    links = coo_array((np.ones(len(first), bool), (first, offset + second)), shape=(size, size))
    return np.asarray(connected_components(links, directed=False)[1][first])


def units_in_class(labels: np.ndarray, units: np.ndarray) -> np.ndarray:
    """For each class number, how many units hold its images."""
    span = int(units.max()) + 1
    return np.bincount(np.unique(labels.astype(np.int64) * span + units) // span)


def shuffled_units(
    labels: np.ndarray, units: np.ndarray, random: np.random.Generator
) -> Iterator[tuple[int, np.ndarray]]:
    """Each unit's class and positions, class by class and otherwise at random."""
    order = np.argsort(units, kind="stable")
    members = np.split(order, np.flatnonzero(np.diff(units[order])) + 1)
    # Identical images may carry different labels; the unit then goes by one of them, taken at random.
    picks = random.random(len(members))
    classes = [int(labels[unit[int(pick * len(unit))]]) for unit, pick in zip(members, picks, strict=True)]
    for index in sorted(random.permutation(len(members)).tolist(), key=classes.__getitem__):
        yield classes[index], members[index]


def deal(labels: np.ndarray, units: np.ndarray, folds: int, random: np.random.Generator) -> np.ndarray:
    """Each image's fold: a unit goes where its class has least, and then where there is least of all."""
    fold_of = np.empty(len(labels), int)
    totals, of_class = [0] * folds, [[0] * folds for _ in range(labels.max() + 1)]
    for label, members in shuffled_units(labels, units, random):
        fold = min(zip(of_class[label], totals, range(folds), strict=True))[2]
        fold_of[members] = fold
        of_class[label][fold] += len(members)
        totals[fold] += len(members)
    return fold_of


def holding_out(held: np.ndarray, labels: np.ndarray, units: np.ndarray) -> Split:
    """The split that tests the `held` images, except for the units that a class needs to be learnt at all."""
    lost = np.setdiff1d(labels, labels[~held])
    if lost.size:
        held = held & ~np.isin(units, units[np.isin(labels, lost)])
    return Split(np.flatnonzero(~held), np.flatnonzero(held))


def k_fold(labels: np.ndarray, units: np.ndarray, random: np.random.Generator) -> list[Split]:
    """Five folds, or as many as the class with most units can fill. None, if nothing can be held out."""
    folds = min(FOLDS, int(units_in_class(labels, units).max()))
    fold_of = deal(labels, units, folds, random)
    splits = (holding_out(fold_of == fold, labels, units) for fold in range(folds))
    return [split for split in splits if split.test.size]


def inner_units(labels: np.ndarray, specimens: np.ndarray, copies: np.ndarray) -> np.ndarray:
    """Units for folds inside a training set: specimens, except in a class that has only one."""
    alone = units_in_class(labels, specimens)[labels] == 1
    return joined(np.where(alone, specimens.max() + 1 + copies, specimens), copies)
