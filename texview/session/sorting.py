"""What the user has said while sorting and applying, other than labels, which are ordinary edits."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from texview.data.folders.dataset import Sample
from texview.data.folders.edits import edited_images
from texview.session.classify.fingerprints import Moves
from texview.session.classify.folder import Data
from texview.session.projects.paths import Paths
from texview.sorting.spot_check import SpotCheck


@dataclass(frozen=True)
class Answers:
    """It is false while it holds nothing.

    `skipped` names the images that the user could not label. `corrections` holds the true label of predicted images,
    by their paths.
    """

    skipped: frozenset[str] = frozenset()
    check: SpotCheck = field(default_factory=SpotCheck)
    corrections: Mapping[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.skipped or self.check.drawn or self.corrections)

    @property
    def names(self) -> set[str]:
        """The folder's images that it refers to."""
        return {*self.skipped, *self.check.drawn}

    def moved(self, moves: Moves) -> "Answers":
        skipped, check = frozenset(map(moves.name, self.skipped)), self.check.renamed(moves.name, moves.classes)
        return replace(self, skipped=skipped, check=check)

    def record(self, paths: Paths) -> dict[str, Any]:
        return {
            "skipped": sorted(self.skipped),
            "drawn": [[name, label, self.check.verdicts.get(name)] for name, label in self.check.drawn.items()],
            "learnt_from": self.check.learnt_from,
            "corrections": [[paths.stored(path), label] for path, label in self.corrections.items()],
        }

    @classmethod
    def from_record(cls, stored: Mapping[str, Any] | None, paths: Paths) -> "Answers":
        if not stored:
            return cls()
        drawn = {str(name): str(label) for name, label, _ in stored["drawn"]}
        verdicts = {str(name): str(verdict) for name, _, verdict in stored["drawn"] if verdict is not None}
        corrections = {paths.likely(path): str(label) for path, label in stored["corrections"]}
        return cls(frozenset(stored["skipped"]), SpotCheck(drawn, int(stored["learnt_from"]), verdicts), corrections)


def sorted_images(data: Data) -> list[Sample]:
    """The folder's images as sorting takes them: with the user's labels and masks."""
    return data.masked(edited_images(data.folder.listing.images, data.edits))


def excluded_images(data: Data) -> set[str]:
    return {name for name, label in data.edits.labels if not label}
