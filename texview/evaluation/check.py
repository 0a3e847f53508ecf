"""What a careful user would want to know about the data before trusting a score."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from texview.data.folders.dataset import Dataset
from texview.evaluation.study import Study

_SMALL_CLASS = 6
_UNEQUAL = 3
# A class is given away when its images' sizes or depths overlap this little with the others'.
_MOST_OVERLAP = 0.5
_SIGNIFICANCE = 0.01
_GROUP_SOURCES = {
    "pattern": "the pattern",
    "label file": "the label file",
    "folders": "subfolders",
    "names": "file names",
    "edits": "your edits",
}


class Finding(NamedTuple):
    kind: str
    message: str
    details: tuple[str, ...] = ()


def understood(dataset: Dataset) -> list[str]:
    """How the folder was read, in sentences."""
    lines = [f"{len(dataset.samples):,} images in {len(dataset.classes):,} classes.", dataset.layout]
    if dataset.grouping == "none":
        return [*lines, "No specimens are known, so each image counts as its own."]
    groups, first = {(sample.label, sample.group) for sample in dataset.samples}, dataset.samples[0]
    source = _GROUP_SOURCES[dataset.grouping]
    return [*lines, f"{len(groups):,} specimens come from {source}: {first.name} is of specimen “{first.group}”."]


def check_listing(dataset: Dataset) -> list[Finding]:
    """The findings that need no image to be decoded."""
    found = []
    if dataset.skipped:
        details = tuple(
            f"{entry.path.removeprefix(os.path.join(dataset.root, ''))}: {entry.reason}" for entry in dataset.skipped
        )
        found.append(Finding("skipped", f"Left out: {len(details):,}", details))
    sizes = Counter(sample.label for sample in dataset.samples)
    if small := tuple(f"{label}: {sizes[label]}" for label in dataset.classes if sizes[label] < _SMALL_CLASS):
        found.append(
            Finding("small", f"Classes with under {_SMALL_CLASS} images score unreliably: {len(small)}", small)
        )
    (largest, most), *_, (smallest, least) = sizes.most_common()
    if most >= _UNEQUAL * least:
        details = (f"{largest}: {most:,}", f"{smallest}: {least:,}")
        found.append(Finding("unequal", "The classes are very unequal, so go by balanced accuracy", details))
    return found


def check_study(study: Study) -> list[Finding]:
    samples, facts = study.dataset.samples, study.features.facts
    found = [*check_listing(study.dataset), *_duplicates(study)]
    sizes = [f"{image.width}×{image.height}" for image in facts]
    # Sizes within a fifth of each other count as one.
    bands = [str(np.round(np.log2([image.width, image.height]) * 4)) for image in facts]
    found += _giveaway(study, "size", "Image size", bands, sizes)
    depths = [f"{image.bits}-bit" for image in facts]
    found += _giveaway(study, "depth", "Bit depth", depths, depths)
    colours = ["colour" if image.coloured else "grey" for image in facts]
    found += _giveaway(study, "colour", "Being saved in grey or colour", colours, colours)
    if notes := tuple(f"{s.name}: {note}" for s, image in zip(samples, facts, strict=True) for note in image.notes):
        found.append(Finding("notes", f"Notes from reading the files: {len(notes):,}", notes))
    return found


def _duplicates(study: Study) -> Iterator[Finding]:
    sets = defaultdict(list)
    for copy, sample in zip(study.copies.tolist(), study.dataset.samples, strict=True):
        sets[copy].append(sample)
    same, conflicting = [], []
    for samples in sets.values():
        if len({sample.label for sample in samples}) > 1:
            conflicting.append(" = ".join(f"{sample.name} ({sample.label})" for sample in samples))
        elif len(samples) > 1:
            same.append(" = ".join(sample.name for sample in samples))
    if conflicting:
        yield Finding(
            "conflicts", f"Sets of identical images with different labels: {len(conflicting):,}", tuple(conflicting)
        )
    if same:
        yield Finding(
            "duplicates", f"Sets of identical images, kept on one side of each split: {len(same):,}", tuple(same)
        )


def _giveaway(study: Study, kind: str, subject: str, keys: Sequence[str], shown: Sequence[str]) -> list[Finding]:
    key_of = np.unique(keys, return_inverse=True)[1]
    table = np.zeros((len(study.dataset.classes), key_of.max() + 1))
    np.add.at(table, (study.labels, key_of), 1)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
    if not freedom or chdtrc(freedom, np.sum((table - expected) ** 2 / expected)) > _SIGNIFICANCE:
        return []
    own, others = (part / part.sum(axis=1, keepdims=True) for part in (table, table.sum(axis=0) - table))
    details = []
    for number in np.flatnonzero(np.minimum(own, others).sum(axis=1) <= _MOST_OVERLAP):
        ((commonest, _),) = Counter(np.array(shown)[study.labels == number]).most_common(1)
        details.append(f"{study.dataset.classes[number]}: mostly {commonest}")
    message = f"{subject} gives the class away, so the score may not be due to texture"
    return [Finding(kind, message, tuple(details))] if details else []
