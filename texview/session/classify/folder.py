"""A folder as it was opened, and the same with the user's edits."""

import hashlib
import io
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

from texview.core.errors import FileError, InputError
from texview.core.files import PathLike, atomic_write
from texview.data.folders.classes import classes_of
from texview.data.folders.dataset import Dataset, Sample
from texview.data.folders.edits import Edits, apply_edits
from texview.data.folders.questions import Question, Unlabelled
from texview.data.folders.reading import open_dataset
from texview.evaluation.options import FolderReading
from texview.features.cache import FeatureCache
from texview.session.classify.fingerprints import Fingerprints, Moves

_WITNESSES = 3


@dataclass(frozen=True, eq=False)
class Folder:
    """With a `doubt`, the listing holds whatever is known so far, and cannot be evaluated as it stands."""

    listing: Dataset
    doubt: Question | Unlabelled | None
    fingerprints: Fingerprints

    @property
    def root(self) -> Path:
        return self.listing.root

    @property
    def name(self) -> str:
        return self.root.name or str(self.root)

    @cached_property
    def images(self) -> Mapping[str, Sample]:
        """By name, with a label or without."""
        return {image.name: image for image in self.listing.images}

    @cached_property
    def witnesses(self) -> Mapping[str, str]:
        """A few images of each class, with their labels. They show what has become of the folder or the class."""
        counts: Counter[str] = Counter()
        chosen = {}
        for image in self.images.values():
            counts[image.label] += 1
            if counts[image.label] <= _WITNESSES:
                chosen[image.name] = image.label
        return chosen


def open_folder(root: PathLike, reading: FolderReading, known: Fingerprints | None = None) -> Folder:
    """A folder that raises a question, or has no labels, opens too. `known` is from when it was last open."""
    root = Path(os.path.abspath(root))
    fingerprints = known or Fingerprints(root)
    try:
        return Folder(open_dataset(root, *reading), None, fingerprints)
    except Question as doubt:
        return Folder(Dataset(root, (), (), "", fields=doubt.fields, examples=doubt.examples), doubt, fingerprints)
    except Unlabelled as doubt:
        labelled = tuple(image for image in doubt.images if image.label)
        listing = Dataset(
            root=root,
            samples=labelled,
            classes=classes_of(labelled),
            layout="",
            skipped=doubt.skipped,
            unlabelled=tuple(image for image in doubt.images if not image.label),
            fields=doubt.fields,
            examples=doubt.examples,
            sources=doubt.sources,
            listed=frozenset(image.name for image in doubt.images),
        )
        return Folder(listing, doubt, fingerprints)


@dataclass(frozen=True, eq=False)
class Data:
    """A folder with the user's edits. `masks` holds a PNG for each image that the user has painted one on."""

    folder: Folder
    edits: Edits = field(default_factory=Edits)
    masks: Mapping[str, bytes] = field(default_factory=dict)

    @cached_property
    def dataset(self) -> Dataset | None:
        """None until there are two classes to tell apart."""
        if self.folder.doubt and not self.edits:
            return None
        try:
            return apply_edits(self.folder.listing, self.edits)
        except InputError:
            return None

    @cached_property
    def key(self) -> str:
        """Equal keys mean the same images with the same labels, specimens and masks, wherever the folder is."""
        samples = self.dataset.samples if self.dataset else ()
        digest = hashlib.sha256(ascii([(s.name, s.label, s.group, s.part) for s in samples]).encode())
        for name, png in sorted(self.masks.items()):
            digest.update(os.fsencode(name) + png)
        return digest.hexdigest()[:32]

    @property
    def touched(self) -> set[str]:
        """The names of the images that an edit or a mask refers to."""
        return {name for name, _ in self.edits.labels}.union(self.masks, *self.edits.specimens)

    def edited(self, edits: Edits, saved: Edits | None = None) -> "Data":
        """Raises InputError if that would take a folder that can be evaluated below two classes.

        A label that the listing has anyway is no edit, unless another has since been `saved` in a label file.
        """
        needed = {name for one in (edits.effective(self.folder.listing), saved) if one for name, _ in one.labels}
        data = replace(self, edits=replace(edits, labels=tuple(edit for edit in edits.labels if edit[0] in needed)))
        if self.dataset and not data.dataset and not self.folder.doubt:
            raise InputError("That edit would leave too little to classify: two classes of two images are needed.")
        return data

    def with_mask(self, name: str, counts: np.ndarray | None) -> "Data":
        """`counts` is true where the image counts. None takes the mask away."""
        masks = {other: png for other, png in self.masks.items() if other != name}
        if counts is not None:
            Image.fromarray(np.asarray(counts, bool)).save(encoded := io.BytesIO(), "PNG")
            masks[name] = encoded.getvalue()
        return replace(self, masks=masks)

    def mask(self, name: str) -> np.ndarray | None:
        return np.array(Image.open(io.BytesIO(self.masks[name])), bool) if name in self.masks else None

    def moved(self, folder: Folder, moves: Moves) -> "Data":
        """The same edits on the folder as it is now."""
        return Data(folder, moves.of(self.edits), {moves.name(name): png for name, png in self.masks.items()})

    def masked_dataset(self) -> Dataset:
        """For a job: the data set, with each painted mask as a file outside the user's folder."""
        if not self.dataset:
            raise self.folder.doubt or FileError(self.folder.root, "two classes of two images are needed")
        return replace(self.dataset, samples=tuple(self.masked(self.dataset.samples))) if self.masks else self.dataset

    def masked(self, images: Iterable[Sample]) -> list[Sample]:
        files = {name: _mask_file(png) for name, png in self.masks.items()}
        return [replace(image, mask=files[image.name]) if image.name in files else image for image in images]


def _mask_file(png: bytes) -> str:
    path = FeatureCache().folder / "masks" / f"{hashlib.sha256(png).hexdigest()}.png"
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(path.parent, error) from error
    if not path.exists():
        with atomic_write(path) as file:
            file.write(png)
    return str(path)
