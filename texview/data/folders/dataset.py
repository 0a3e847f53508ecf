"""What was understood of a labelled folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Part = Literal["train", "test"]
Grouping = Literal["none", "pattern", "label file", "folders", "names"]


@dataclass(frozen=True, slots=True)
class Sample:
    """One labelled image. `name` is its path below the data set's folder, with forward slashes.

    `group` names its specimen within its class, and `part` its side of a fixed split, where those are known.
    """

    path: str
    name: str
    label: str
    group: str | None = None
    part: Part | None = None


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file, folder or class that was left out."""

    path: str
    reason: str


@dataclass(frozen=True)
class Dataset:
    """Labelled images in natural order. No file has been decoded yet.

    `layout` says in a sentence where the labels came from, and `grouping` where the groups did.
    Unless `grouping` is "none", every sample has a group.
    """

    root: Path
    samples: tuple[Sample, ...]
    classes: tuple[str, ...]
    layout: str
    grouping: Grouping = "none"
    skipped: tuple[Skipped, ...] = ()
    label_file: Path | None = None
