"""The protocols: which images train and which test."""

from dataclasses import replace

import numpy as np

from texview.classifiers.folds import (
    SHUFFLED,
    Relations,
    Split,
    assign_folds,
    group_k_fold,
    groups_per_class,
    hold_out,
    shuffled_groups,
)
from texview.core.errors import InputError
from texview.data.folders.dataset import Skipped
from texview.data.folders.text import natural_key
from texview.evaluation.caveats import caveats, refuse_unscorable
from texview.evaluation.plan import Plan
from texview.evaluation.study import Study

_HALVES = 10


def plan_splits(study: Study, plain: bool = False) -> Plan:
    """The splits that the study asks for. They depend on the images and the seed, not on the features.

    `plain` folds are shuffled without regard to specimens or order. Raises InputError if there can be no score.
    """
    splitting, labels, protocol = study.splitting, study.labels, study.splitting.protocol
    if protocol == "auto":
        protocol = "fixed" if study.dataset.samples[0].part else "kfold"
    relations, known = _heeded(study, protocol, plain)
    random = np.random.default_rng(splitting.seed)
    dropped: dict[str, Skipped] = {}
    if protocol == "kfold":
        splits = group_k_fold(labels, relations, random, learn_every_class=False)
    elif protocol == "halves":
        splits = [_half(labels, relations, splitting.per_class, random) for _ in range(_HALVES)]
    else:
        given = [_fixed(study)] if protocol == "fixed" else _by_group_name(study, protocol)
        splits = [_without_test_copies(study, split, dropped) for split in given]
    splits = [split for split in splits if split.test.size]
    if splitting.per_class:
        splits = [Split(_at_most(splitting.per_class, split.train, labels, random), split.test) for split in splits]
    plan = Plan(protocol, tuple(splits), relations, known, tuple(dropped.values()))
    refuse_unscorable(study, plan)
    return replace(plan, notes=tuple(caveats(study, plan)))


def _heeded(study: Study, protocol: str, plain: bool) -> tuple[Relations, np.ndarray]:
    """What the protocol keeps together, and for which images that is a specimen."""
    relations, nowhere = study.relations, np.zeros(len(study.labels), bool)
    known = relations.sequence == SHUFFLED
    if protocol != "halves":
        return (Relations.shuffled(relations.copies), nowhere) if plain else (relations, known)
    if study.splitting.groups_asked and study.dataset.grouping != "none" and not plain:
        return replace(relations, sequence=np.full(len(known), SHUFFLED)), known
    # The papers take no notice of specimens or near copies, and their figures are to be compared with these.
    return Relations.shuffled(study.identical), nowhere


def _half(labels: np.ndarray, relations: Relations, per_class: int | None, random: np.random.Generator) -> Split:
    groups = relations.groups
    if per_class is None:
        return hold_out(assign_folds(labels, relations, 2, random) == 1, labels, groups)
    held, taken, left = np.ones(len(labels), bool), np.zeros(labels.max() + 1, int), groups_per_class(labels, groups)
    for label, members in shuffled_groups(labels, groups, random):
        if taken[label] < per_class and left[label] > 1:
            held[members] = False
            np.add.at(taken, labels[members], 1)
            left[np.unique(labels[members])] -= 1
    return hold_out(held, labels, groups)


def _at_most(count: int, train: np.ndarray, labels: np.ndarray, random: np.random.Generator) -> np.ndarray:
    train = random.permutation(train)
    return np.sort(np.concatenate([train[labels[train] == label][:count] for label in np.unique(labels[train])]))


def _fixed(study: Study) -> Split:
    if not study.dataset.samples[0].part:
        raise InputError(f"{study.dataset.root}: the fixed protocol needs a train folder beside a test or val folder")
    tested = np.array([sample.part == "test" for sample in study.dataset.samples])
    return Split(np.flatnonzero(~tested), np.flatnonzero(tested))


def _by_group_name(study: Study, protocol: str) -> list[Split]:
    """An image with no specimen is always among the rest."""
    dataset, labels = study.dataset, study.labels
    if dataset.grouping == "none":
        raise InputError(
            f"{dataset.root}: {protocol} needs groups, from subfolders in the classes, a label file or --groups"
        )
    groups = np.array([sample.group or "" for sample in dataset.samples])
    splits = []
    for name in sorted(set(groups.tolist()) - {""}, key=natural_key):
        inside = groups == name
        if protocol == "leave-one-group-out":
            splits.append(hold_out(inside, labels, study.relations.specimens, learn_every_class=False))
        elif (absent := np.setdiff1d(labels, labels[inside])).size:
            raise InputError(
                f"{dataset.root}: train-one-group needs the same group names in every class, "
                f"but class “{dataset.classes[absent[0]]}” has no group “{name}”"
            )
        else:
            splits.append(Split(np.flatnonzero(inside), np.flatnonzero(~inside)))
    return splits


def _without_test_copies(study: Study, split: Split, dropped: dict[str, Skipped]) -> Split:
    """A given split cannot be drawn again, so what would spoil it leaves the test side, and is listed."""
    samples, train = study.dataset.samples, split.train.tolist()
    identical, copies = study.identical.tolist(), study.relations.copies.tolist()
    twins, originals = ({numbers[image]: samples[image].name for image in train} for numbers in (identical, copies))
    learnt, kept = set(study.labels[train].tolist()), []
    for image in split.test.tolist():
        sample = samples[image]
        if identical[image] in twins:
            cause = f"identical to training image {twins[identical[image]]}"
        elif copies[image] in originals:
            cause = f"in one set of copies with training image {originals[copies[image]]}"
        elif study.labels[image] not in learnt:
            cause = f"class “{sample.label}” has no training images"
        else:
            kept.append(image)
            continue
        dropped[sample.path] = Skipped(sample.path, f"not tested: {cause}")
    return Split(split.train, np.array(kept, int))
