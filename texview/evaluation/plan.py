"""The splits of one protocol, and what may truly be said of them."""

from dataclasses import dataclass

import numpy as np

from texview.classifiers.folds import SHUFFLED, Relations, Split
from texview.data.folders.dataset import Skipped


@dataclass(frozen=True, eq=False)
class Plan:
    """`relations` are what the splits heed, and inner folds too. `known` marks the images whose specimen is heeded.

    `dropped` are the test images that were left out, and `notes` what a reader of the score must know.
    """

    protocol: str
    splits: tuple[Split, ...]
    relations: Relations
    known: np.ndarray
    dropped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def is_drawn(self) -> bool:
        """Whether texview made the splits, as against the folder's sides or group names."""
        return self.protocol in ("kfold", "halves")

    @property
    def by_group(self) -> bool:
        """Whether any specimens are heeded."""
        return bool(self.known.any()) or not (self.is_drawn or self.protocol == "fixed")

    @property
    def by_specimen(self) -> bool:
        """Whether every image has a known specimen, which the splits were drawn to keep whole."""
        return self.is_drawn and bool(self.known.all())

    @property
    def in_runs(self) -> bool:
        """Whether any images are held out in runs."""
        return self.is_drawn and bool((self.relations.sequence != SHUFFLED).any())

    def __str__(self) -> str:
        count = len(self.splits)
        text = {
            "kfold": f"{count}-fold cross-validation",
            "halves": f"{count} random splits",
            "train-one-group": f"training on one of {count} groups at a time",
            "leave-one-group-out": f"leaving out one of {count} groups at a time",
            "fixed": "the folder's own split",
        }[self.protocol]
        if self.by_specimen:
            return f"{text}, by specimen"
        text += ", in runs of consecutive images" * self.in_runs
        return text + ", with known specimens kept whole" * (self.is_drawn and self.by_group)
