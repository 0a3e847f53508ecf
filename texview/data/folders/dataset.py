"""What was understood of a labelled folder."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from texview.data.folders.tables import Table

Part = Literal["train", "test"]
Grouping = Literal["none", "pattern", "label file", "folders", "names", "edits"]
Role = Literal["class", "specimen", "split", "mask", "none"]


@dataclass(frozen=True, slots=True)
class Sample:
    """One image. `name` is its path below the data set's folder, with forward slashes.

    `group` names its specimen: equal names are one specimen, whatever their class, and None is an image that stands
    alone. `part` is its side of a fixed split. `mask` is the path of an image that is not black where this one counts.
    `original` is shared by files whose names say that they are one picture, as IMG_1 and IMG_1_flip do.
    """

    path: str
    name: str
    label: str
    group: str | None = None
    part: Part | None = None
    mask: str | None = None
    original: str | None = None


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file, folder or class that was left out."""

    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class Relabelling:
    """An image whose label the user has changed. An empty label is none: before it was named, or once excluded."""

    name: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Field:
    """A level of folders, a part of the file names or a column of a table, as it is shown to the user.

    `name` is what `--role` calls it. It has `count` different values, and `examples` are those of a few images.
    """

    name: str
    title: str
    role: Role
    count: int
    examples: tuple[str, ...]


@dataclass(frozen=True)
class Dataset:
    """Labelled images in natural order.

    Attributes
    ----------
    layout
        A sentence on where the labels came from.
    grouping
        Where the specimens came from. It is "none" unless some sample has a group.
    label_file
        The table that gave the classes, if one table did.
    unlabelled
        The images with no class, whose label is empty. They are listed in `skipped` too.
    lone
        The images that are the only ones of their classes. They too are listed in `skipped`.
    relabelled
        The user's edits, and the places where a label file overrules the folders or names that it mostly repeats.
    notes
        Sentences that a reader of any result must know.
    fields, examples
        The fields with their roles, and the images whose values they show.
    sources
        Every table that was read, whether it was used or not.
    listed
        The name of every image file that the folder held, masks included.
    tables, validation
        What saving edits needs: the tables that gave the classes, and the images of a “val” side.
    """

    root: Path
    samples: tuple[Sample, ...]
    classes: tuple[str, ...]
    layout: str
    grouping: Grouping = "none"
    skipped: tuple[Skipped, ...] = ()
    label_file: Path | None = None
    unlabelled: tuple[Sample, ...] = ()
    notes: tuple[str, ...] = ()
    fields: tuple[Field, ...] = ()
    examples: tuple[Sample, ...] = ()
    sources: tuple[Path, ...] = ()
    listed: frozenset[str] = field(default=frozenset(), repr=False)
    tables: tuple["Table", ...] = field(default=(), repr=False, compare=False)
    validation: frozenset[str] = field(default=frozenset(), repr=False)
    lone: tuple[Sample, ...] = ()
    relabelled: tuple[Relabelling, ...] = ()

    @property
    def images(self) -> tuple[Sample, ...]:
        """With a label or without."""
        return (*self.samples, *self.lone, *self.unlabelled)
