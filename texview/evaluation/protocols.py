"""The protocols: which images train and which test."""

from dataclasses import dataclass

import numpy as np

from texview.classifiers.folds import Split, deal, holding_out, joined, k_fold, shuffled_units, units_in_class
from texview.core.errors import InputError
from texview.data.folders.dataset import Skipped
from texview.data.folders.text import natural_key
from texview.evaluation.study import Study

_HALVES = 10


@dataclass(frozen=True, eq=False)
class Plan:
    """The splits of one protocol. `specimens` are the groups that it heeds, and `units` those joined with copies."""

    protocol: str
    by_group: bool
    splits: tuple[Split, ...]
    specimens: np.ndarray
    units: np.ndarray
    dropped: tuple[Skipped, ...]
    notes: tuple[str, ...]

    def __str__(self) -> str:
        count = len(self.splits)
        text = {
            "kfold": f"{count}-fold cross-validation",
            "halves": f"{count} random splits",
            "train-one-group": f"training on one of {count} groups at a time",
            "leave-one-group-out": f"leaving out one of {count} groups at a time",
            "fixed": "the folder's own split",
        }[self.protocol]
        return text + (", by specimen" if self.by_group and self.protocol in ("kfold", "halves") else "")


def plan_splits(study: Study, heed_groups: bool = True) -> Plan:
    """The splits that the study's options ask for. They depend on the images and the seed, not on the features."""
    dataset, splitting, labels = study.dataset, study.splitting, study.labels
    protocol = splitting.protocol
    if protocol == "auto":
        protocol = "fixed" if dataset.samples[0].part else "kfold"
    # The papers' halves take no notice of specimens, unless the user asks.
    by_group = heed_groups and dataset.grouping != "none" and (protocol != "halves" or splitting.groups_asked)
    specimens = study.specimens if by_group else study.copies
    units = joined(specimens, study.copies)
    random = np.random.default_rng(splitting.seed)
    dropped: dict[str, Skipped] = {}
    if protocol == "kfold":
        splits = k_fold(labels, units, random)
    elif protocol == "halves":
        splits = [_half(labels, units, splitting.per_class, random) for _ in range(_HALVES)]
    else:
        given = [_fixed(study)] if protocol == "fixed" else _by_group_name(study, protocol)
        splits = [_without_test_copies(study, split, dropped) for split in given]
    splits = [split for split in splits if split.test.size]
    if splitting.per_class:
        splits = [Split(_at_most(splitting.per_class, split.train, labels, random), split.test) for split in splits]
    notes = _notes(study, splits, protocol, by_group)
    return Plan(protocol, by_group, tuple(splits), specimens, units, tuple(dropped.values()), notes)


def _half(labels: np.ndarray, units: np.ndarray, per_class: int | None, random: np.random.Generator) -> Split:
    if per_class is None:
        return holding_out(deal(labels, units, 2, random) == 1, labels, units)
    held, taken, left = np.ones(len(labels), bool), np.zeros(labels.max() + 1, int), units_in_class(labels, units)
    for label, members in shuffled_units(labels, units, random):
        if taken[label] < per_class and left[label] > 1:
            held[members] = False
            taken[label] += len(members)
            left[label] -= 1
    return holding_out(held, labels, units)


def _at_most(count: int, train: np.ndarray, labels: np.ndarray, random: np.random.Generator) -> np.ndarray:
    train = random.permutation(train)
    return np.sort(np.concatenate([train[labels[train] == label][:count] for label in np.unique(labels[train])]))


def _fixed(study: Study) -> Split:
    if not study.dataset.samples[0].part:
        raise InputError(f"{study.dataset.root}: the fixed protocol needs a train folder beside a test or val folder")
    tested = np.array([sample.part == "test" for sample in study.dataset.samples])
    return Split(np.flatnonzero(~tested), np.flatnonzero(tested))


def _by_group_name(study: Study, protocol: str) -> list[Split]:
    """These two protocols match group names across classes."""
    dataset, labels = study.dataset, study.labels
    if dataset.grouping == "none":
        raise InputError(
            f"{dataset.root}: {protocol} needs groups, from subfolders in the classes, a label file or --groups"
        )
    groups = np.array([sample.group for sample in dataset.samples])
    splits = []
    for name in sorted(set(groups.tolist()), key=natural_key):
        inside = groups == name
        if protocol == "leave-one-group-out":
            splits.append(holding_out(inside, labels, study.specimens))
        elif (absent := np.setdiff1d(labels, labels[inside])).size:
            raise InputError(
                f"{dataset.root}: train-one-group needs the same group names in every class, "
                f"but class “{dataset.classes[absent[0]]}” has no group “{name}”"
            )
        else:
            splits.append(Split(np.flatnonzero(inside), np.flatnonzero(~inside)))
    return splits


def _without_test_copies(study: Study, split: Split, dropped: dict[str, Skipped]) -> Split:
    """A given split cannot be dealt again, so what would spoil it leaves the test side, and is listed."""
    samples = study.dataset.samples
    trained = dict(zip(study.copies[split.train].tolist(), split.train.tolist(), strict=True))
    learnt, kept = set(study.labels[split.train].tolist()), []
    for image in split.test.tolist():
        sample = samples[image]
        if (twin := trained.get(study.copies[image])) is not None:
            dropped[sample.path] = Skipped(sample.path, f"not tested: identical to training image {samples[twin].name}")
        elif study.labels[image] not in learnt:
            dropped[sample.path] = Skipped(sample.path, f"not tested: class “{sample.label}” has no training images")
        else:
            kept.append(image)
    return Split(split.train, np.array(kept, int))


def _notes(study: Study, splits: list[Split], protocol: str, by_group: bool) -> tuple[str, ...]:
    """What a reader of the score must know. Raises InputError if there can be no score."""
    classes, labels, per_class = study.dataset.classes, study.labels, study.splitting.per_class

    def named(numbers: np.ndarray) -> str:
        names = ", ".join(f"“{classes[number]}”" for number in numbers[:5])
        return f"class {names}" if len(numbers) == 1 else f"classes {names}{' and more' if len(numbers) > 5 else ''}"

    untested = np.setdiff1d(labels, np.concatenate([labels[split.test] for split in splits] or [labels[:0]]))
    cause = "all the images are identical" + (" or of one specimen" if by_group else "")
    if protocol == "fixed":
        cause = "there is no test image that differs from the training images"
    if not splits:
        hint = "; add images, or turn groups off with --groups none" if by_group and protocol != "fixed" else ""
        raise InputError(f"{study.dataset.root}: nothing can be tested: in {named(untested)}, {cause}{hint}")
    counts = np.array([np.bincount(labels[split.train], minlength=len(classes)) for split in splits])
    if (np.count_nonzero(counts, axis=1) < 2).any():
        raise InputError(
            f"{study.dataset.root}: there are no training images of {named(np.flatnonzero(counts.min(0) == 0))}"
        )
    notes = [f"The score leaves out {named(untested)}, where {cause}."] if untested.size else []
    if per_class and (short := np.flatnonzero(counts.min(axis=0) < per_class)).size:
        notes.append(f"There are fewer than {per_class} training images of {named(short)}.")
    if (
        protocol == "fixed"
        and by_group
        and (shared := np.intersect1d(*(study.specimens[side] for side in splits[0]))).size
    ):
        notes.append(f"{shared.size} specimens have images on both sides of the split, which flatters the score.")
    return tuple(notes)
