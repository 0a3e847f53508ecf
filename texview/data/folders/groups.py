"""Finding which images show the same specimen."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from texview.core.errors import InputError
from texview.data.folders.dataset import Dataset, Grouping, Sample
from texview.data.folders.text import tidy

# In a label file, an image that shares a specimen with no other. An empty cell only means that nobody has said.
UNGROUPED = "(none)"
_LAST_PART = re.compile(r"(?<=[^_\- ])[_\- ]+[^_\- ]*$")


def with_groups(dataset: Dataset, pattern: str | None, subfolders: Mapping[str, Sequence[str]]) -> Dataset:
    """Give the samples groups from the first source that has any: the pattern, the label file, folders or names.

    `subfolders` holds, for a sample's name, the folders between its class and its file.
    """
    grouping, groups = _find_groups(dataset.samples, pattern, subfolders)
    samples = (
        Sample(sample.path, sample.name, sample.label, group, sample.part)
        for sample, group in zip(dataset.samples, groups or [None] * len(dataset.samples), strict=True)
    )
    return replace(dataset, samples=tuple(samples), grouping=grouping)


def _find_groups(
    samples: Sequence[Sample], pattern: str | None, subfolders: Mapping[str, Sequence[str]]
) -> tuple[Grouping, Sequence[str | None]]:
    if pattern and pattern.strip().lower() == "none":
        return "none", []
    if pattern:
        return "pattern", _from_pattern(samples, pattern)
    if all(sample.group == UNGROUPED for sample in samples):
        return "none", []
    sources: dict[Grouping, Sequence[str | None]] = {
        "label file": [tidy(sample.name) if sample.group == UNGROUPED else sample.group for sample in samples],
        "folders": _from_folders(samples, subfolders),
        "names": _from_names(samples),
    }
    known = {grouping: groups for grouping, groups in sources.items() if any(groups)}
    if not known:
        return "none", []
    # An image that one source leaves out takes its group from the next, or else is a specimen of its own.
    choices = zip(*known.values(), (tidy(sample.name) for sample in samples), strict=True)
    return next(iter(known)), [next(filter(None, groups)) for groups in choices]


def _from_pattern(samples: Sequence[Sample], pattern: str) -> list[str]:
    try:
        regex = re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(f"the groups pattern “{pattern}” is not a regular expression: {error}") from error
    groups = []
    for sample in samples:
        match = regex.search(sample.name)
        group = tidy(match[1 if regex.groups else 0] or "") if match else ""
        if not group:
            raise InputError(f"the groups pattern “{pattern}” does not match {sample.name}")
        groups.append(group)
    return groups


def _from_folders(samples: Sequence[Sample], subfolders: Mapping[str, Sequence[str]]) -> list[str | None]:
    below = [subfolders.get(sample.name, ()) for sample in samples]
    classes = {(sample.part, sample.label) for sample in samples}
    for depth in range(max(map(len, below))):
        groups = [tidy(folders[depth]) if depth < len(folders) else None for folders in below]
        # A level that divides no class, as in oak/images/1.jpg, says nothing of specimens.
        pieces = {(sample.part, sample.label, group) for sample, group in zip(samples, groups, strict=True)}
        if len(pieces) > len(classes):
            return groups
    return []


def _from_names(samples: Sequence[Sample]) -> list[str]:
    stems = (os.path.splitext(sample.name.rpartition("/")[2])[0] for sample in samples)
    groups = [_LAST_PART.sub("", tidy(stem)) for stem in stems]
    sizes = Counter(zip((sample.label for sample in samples), groups, strict=True))
    groups_in_class = Counter(label for label, _ in sizes)
    with_several = sum(size > 1 for size in sizes.values())
    return groups if min(groups_in_class.values()) >= 3 and with_several > len(sizes) / 2 else []
