"""The user's corrections to a data set: other labels, excluded images, and images that are one specimen."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from texview.core.errors import InputError
from texview.data.folders.classes import classes_of, left_out_note, without_small_classes
from texview.data.folders.dataset import Dataset, Relabelling, Sample, Skipped
from texview.data.folders.text import is_missing, label_key, natural_key, tidy

EXCLUDED = "excluded by a label edit, or by an empty label"


@dataclass(frozen=True)
class Edits:
    """Changes to images, which go by `Sample.name`. It is false if there are none, and its length counts the images.

    `labels` pairs an image with its new label, or with None to exclude it. Each of `specimens` is the images of one.
    A name that leads out of the folder adds that image to the data set.
    """

    labels: tuple[tuple[str, str | None], ...] = ()
    specimens: tuple[tuple[str, ...], ...] = ()

    def __len__(self) -> int:
        return len({name for name, _ in self.labels}.union(*self.specimens))

    @property
    def added(self) -> dict[str, str]:
        """The labels of the images from outside the folder."""
        return {name: label for name, label in self.labels if label and is_outside(name)}

    def relabel(self, names: Iterable[str], label: str | None) -> "Edits":
        labels = dict(self.labels) | dict.fromkeys(names, tidy(label or "") or None)
        return replace(self, labels=tuple(sorted(labels.items())))

    def exclude(self, names: Iterable[str]) -> "Edits":
        return self.relabel(names, None)

    def join(self, names: Iterable[str]) -> "Edits":
        """Say that these images are one specimen. The specimens that they already belong to become one with it."""
        joined = set(names)
        if len(joined) < 2:
            return self
        apart = [specimen for specimen in self.specimens if joined.isdisjoint(specimen)]
        joined.update(*(specimen for specimen in self.specimens if specimen not in apart))
        return replace(self, specimens=(*apart, tuple(sorted(joined))))

    def effective(self, dataset: Dataset) -> "Edits":
        """Without the labels that the data set has anyway, and without images that it lacks."""
        now = {sample.name: sample.label or None for sample in dataset.images}
        now |= dict.fromkeys(self.added)
        specimens = (tuple(name for name in specimen if name in now) for specimen in self.specimens)
        labels = tuple((name, label) for name, label in self.labels if now.get(name, label) != label)
        return Edits(labels, tuple(specimen for specimen in specimens if len(specimen) > 1))

    def to_json(self) -> dict[str, Any]:
        return {"labels": dict(self.labels), "specimens": [list(specimen) for specimen in self.specimens]}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Edits":
        """The reverse of `to_json`. Raises InputError for anything else."""
        try:
            labels = {name: label and tidy(label) for name, label in stored["labels"].items()}
            return cls(tuple(sorted(labels.items())), tuple(tuple(map(str, names)) for names in stored["specimens"]))
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError("the label edits are damaged") from error


def name_in(root: Path, path: str) -> str:
    """What edits call an image. From outside the folder, that is the way to it, so the two can move together."""
    try:
        return Path(os.path.relpath(path, root)).as_posix()
    except ValueError:  # It is on another drive.
        return Path(os.path.abspath(path)).as_posix()


def is_outside(name: str) -> bool:
    return name.startswith("../") or os.path.isabs(name)


def edited_images(images: Sequence[Sample], edits: Edits) -> list[Sample]:
    """Every one of the images with the edits made. An excluded one has an empty label."""
    known = {image.label for image in images}
    spelling = {label_key(label): label for label in known}
    labels = {
        name: label
        if label in known
        else ""
        if not label or is_missing(label)
        else spelling.setdefault(label_key(label), label)
        for name, label in edits.labels
    }
    groups = _joined_groups(images, edits.specimens)
    return [
        replace(image, label=labels.get(image.name, image.label) or "", group=groups.get(image.name, image.group))
        if image.name in labels or image.name in groups
        else image
        for image in images
    ]


def _joined_groups(images: Sequence[Sample], specimens: Sequence[Sequence[str]]) -> dict[str, str]:
    """The new group of each image that a join touches. Parting an image from its old specimen could flatter a score."""
    if not specimens:
        return {}
    group_of, members = {image.name: image.group for image in images}, defaultdict(set)
    for image in images:
        members[image.group].add(image.name)
    unused = (name for number in count(1) if (name := f"specimen {number}") not in members)
    changed: dict[str, str] = {}
    for specimen in specimens:
        names = {name for name in specimen if name in group_of}
        old = sorted({group for name in names if (group := group_of[name])}, key=natural_key)
        group = old[0] if old else next(unused)
        members[group] = names.union(*(members[other] for other in old))
        changed |= dict.fromkeys(members[group], group)
        group_of |= dict.fromkeys(members[group], group)
    return changed


def _notes(dataset: Dataset, unlabelled: Sequence[Sample]) -> tuple[str, ...]:
    """The data set's notes, once some of its images have been given a label."""
    if len(unlabelled) >= len(dataset.unlabelled):
        return dataset.notes
    notes = tuple(note for note in dataset.notes if note != left_out_note(dataset.unlabelled))
    warning = "The images that were given labels may not be typical of them, so the score is not that of proposals."
    return (*notes, f"{left_out_note(unlabelled)} {warning}") if unlabelled else notes


def apply_edits(dataset: Dataset, edits: Edits) -> Dataset:
    """The data set with the edits made. Raises InputError if fewer than two classes remain.

    A relabelled image stays with its specimen, and an unlabelled one that is given a label becomes a sample.
    """
    if not edits:
        return dataset
    added = [Sample(os.path.abspath(dataset.root / name), name, "") for name in edits.added]
    before = (*dataset.images, *added)
    images = edited_images(before, edits)
    first = {image.name: image.label for image in before} | {each.name: each.before for each in dataset.relabelled}
    relabelled = (Relabelling(i.name, first[i.name], i.label) for i in images if i.label != first[i.name])
    known, others = images[: len(dataset.samples)], images[len(dataset.samples) :]
    samples = [image for image in known if image.label]
    if named := {image.path: image for image in others if image.label}:
        # What was labelled afterwards was not set aside for testing.
        split = any(sample.part for sample in samples)
        samples += [replace(image, part=(image.part or "train") if split else None) for image in named.values()]
        samples.sort(key=lambda sample: natural_key(sample.name))
    unlabelled = tuple(image for image in others if not image.label)
    edited = replace(
        dataset,
        samples=tuple(samples),
        classes=classes_of(samples),
        grouping="edits" if dataset.grouping == "none" and edits.specimens else dataset.grouping,
        skipped=tuple(skipped for skipped in dataset.skipped if skipped.path not in named),
        unlabelled=unlabelled,
        notes=_notes(dataset, unlabelled),
        lone=(),
        relabelled=tuple(relabelled),
    )
    return without_small_classes(edited, [Skipped(image.path, EXCLUDED) for image in known if not image.label])
