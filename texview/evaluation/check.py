"""What a careful user would want to know about the data before trusting a score."""

import os
from collections import Counter
from typing import NamedTuple

from texview.data.folders.dataset import Dataset
from texview.evaluation.study import Study

_SMALL_CLASS = 6
_UNEQUAL = 3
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
    if not (grouped := [sample for sample in dataset.samples if sample.group is not None]):
        return [*lines, "No specimens are known."]
    count, source, first = len({sample.group for sample in grouped}), _GROUP_SOURCES[dataset.grouping], grouped[0]
    subject = "1 specimen comes" if count == 1 else f"{count:,} specimens come"
    lines.append(f"{subject} from {source}: {first.name} is of specimen “{first.group}”.")
    if len({(sample.label, sample.group) for sample in grouped}) > count:
        lines.append("A specimen's name in several classes counts as one specimen.")
    if alone := len(dataset.samples) - len(grouped):
        lines.append(f"Images with no specimen: {alone:,}.")
    return lines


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
        message = f"Classes with under {_SMALL_CLASS} images score unreliably. There {'are' if small[1:] else 'is'}"
        found.append(Finding("small", f"{message} {len(small)}", small))
    (largest, most), *_, (smallest, least) = sizes.most_common()
    if most >= _UNEQUAL * least:
        details = (f"{largest}: {most:,}", f"{smallest}: {least:,}")
        found.append(Finding("unequal", "The classes are very unequal, so go by balanced accuracy", details))
    return found


def check_study(study: Study) -> list[Finding]:
    found = check_listing(study.dataset)
    if conflicts := tuple(str(copies) for copies in study.copy_sets if copies.labels_differ):
        found.append(Finding("conflicts", f"Sets of copies with different labels: {len(conflicts):,}", conflicts))
    if same := tuple(str(copies) for copies in study.copy_sets if not copies.labels_differ):
        found.append(Finding("duplicates", f"Sets of copies or overlapping images: {len(same):,}", same))
    found += [Finding(*giveaway) for giveaway in study.giveaways]
    samples, facts = study.dataset.samples, study.features.facts
    if notes := tuple(f"{s.name}: {note}" for s, image in zip(samples, facts, strict=True) for note in image.notes):
        found.append(Finding("notes", f"Notes from reading the files: {len(notes):,}", notes))
    return found
