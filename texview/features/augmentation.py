"""Changed copies of the training images. Of each, only the shift that the change gives its features is kept."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from texview.data.images.pixels import hidden_pixels
from texview.descriptors.base import BaseDescriptor
from texview.features.changes import CHANGES, changed

AUGMENT_MODES = {"auto": "Automatic", "on": "Every change", "off": "None"}
# In all, unless that would give an image two of one kind.
_COPIES = 1800
# Of a large image, a piece this wide shows what a change does, at a fraction of the cost.
_PIECE_SIDE = 256
_PIECES_TRIED = 8


class Shifts(NamedTuple):
    """What changed copies add to the features: copy i adds `matrix[picked[i]]` to the row `rows[i]`.

    `changes` holds each copy's place in CHANGES.
    """

    matrix: np.ndarray
    picked: np.ndarray
    rows: np.ndarray
    changes: np.ndarray

    @classmethod
    def stacked(cls, pieces: Sequence[Self], first_rows: Sequence[int]) -> Self:
        matrix = np.concatenate([piece.matrix for piece in pieces])
        rows = np.concatenate([piece.rows + first for piece, first in zip(pieces, first_rows, strict=True)])
        return cls(matrix, np.arange(len(matrix)), rows, np.concatenate([piece.changes for piece in pieces]))

    def where(self, kept: np.ndarray) -> "Shifts | None":
        return Shifts(self.matrix, self.picked[kept], self.rows[kept], self.changes[kept]) if kept.any() else None

    def of_rows(self, rows: np.ndarray) -> "Shifts | None":
        """Those of these rows, which are now counted by their positions."""
        kept, order = self.where(np.isin(self.rows, rows)), np.argsort(rows, kind="stable")
        return kept and kept._replace(rows=order[np.searchsorted(rows[order], kept.rows)])


@dataclass(frozen=True)
class Augmenter:
    """Each image gets `rate` copies on average. An image's own pixels seed them, so every run has the same.

    Unless `every_part` is set, only the parts of a descriptor that ask for copies are shifted.
    """

    rate: float
    every_part: bool

    @classmethod
    def for_folder(cls, mode: str, parts: Sequence[BaseDescriptor], images: int) -> Self | None:
        if mode == "off" or not images or not (mode == "on" or any(part.augmented for part in parts)):
            return None
        return cls(min(len(CHANGES), _COPIES / images), mode == "on")

    def shifts(self, part: BaseDescriptor) -> bool:
        return self.every_part or part.augmented

    def plan(self, digest: str, tiles: int) -> tuple[int, np.ndarray]:
        """The tile that an image's copies are made of, and their changes. In a large folder, it may have none."""
        random = seeded(digest)
        count = int(self.rate + random.random())
        return int(random.integers(tiles)), (random.integers(len(CHANGES)) + np.arange(count)) % len(CHANGES)


def changed_copies(piece: np.ndarray, digest: str, changes: np.ndarray) -> Iterator[np.ndarray]:
    for index in changes.tolist():
        random, change = seeded(digest, 2, index), CHANGES[index]
        yield changed(piece, change, change.draw(random), random)


def seeded(digest: str, *purpose: int) -> np.random.Generator:
    return np.random.default_rng([int.from_bytes(digest.encode()[:16]), *purpose])


def piece_of(image: np.ndarray, digest: str) -> np.ndarray:
    """A small image itself, or else a random piece of it, which is as little masked as a few tries can find."""
    if image.shape[0] * image.shape[1] <= 2 * _PIECE_SIDE**2:
        return image
    room, hidden = np.subtract(image.shape[:2], _PIECE_SIDE).clip(0), hidden_pixels(image)
    corners = seeded(digest, 1).integers(room + 1, size=(_PIECES_TRIED, 2))
    pieces = [np.s_[top : top + _PIECE_SIDE, left : left + _PIECE_SIDE] for top, left in corners]
    if hidden is None:
        return image[pieces[0]]
    best = min(pieces, key=lambda piece: hidden[piece].sum())
    return image if hidden[best].mean() > 0.9 else image[best]
