"""What every descriptor offers the layers above, and the papers' descriptors in that form."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from texview.descriptors.evolutions.automaton import Automaton
from texview.descriptors.evolutions.diffuser import Diffuser
from texview.descriptors.plane import Plane
from texview.descriptors.rings import Ring


class Block(NamedTuple):
    """One histogram of a descriptor. `source` names what was counted, in a user's words."""

    source: str
    step: int
    ring: Ring | None
    bins: int


class Recipe(Protocol):
    """Images are as `read_image` gives them. A feature vector is the blocks' histograms end to end."""

    @property
    def blocks(self) -> tuple[Block, ...]: ...

    @property
    def square_rooted(self) -> bool:
        """Whether the features are the square roots of the histograms."""

    def describe(self, image: np.ndarray, threads: int = 1) -> np.ndarray:
        """The float32 feature vector."""

    def bin_maps(self, image: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """Each block's index, in any order, with the (H, W) map of the bin that each pixel is counted in."""


@dataclass(frozen=True)
class EveryStep:
    """The histograms of all of an evolution's frames, by step, then ring, then code."""

    source: str
    evolution: Automaton | Diffuser
    rings: tuple[Ring, ...]
    square_rooted = False

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        steps = range(self.evolution.last_step + 1)
        return tuple(Block(self.source, step, ring, ring.bins) for step in steps for ring in self.rings)

    def describe(self, image: np.ndarray, threads: int = 1) -> np.ndarray:
        return self.evolution.histograms(Plane.of(image), self.rings, threads).astype(np.float32).ravel()

    def bin_maps(self, image: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        plane = Plane.of(image)
        for position, ring in enumerate(self.rings):
            for frame in self.evolution.frames(plane, ring):
                yield frame.step * len(self.rings) + position, frame.codes


def feature_names(recipe: Recipe) -> list[str]:
    """One name for each feature, such as automaton_step3_P8_R1_bin0."""
    names = []
    for block in recipe.blocks:
        ring = f"_P{block.ring.points}_R{block.ring.radius:g}" if block.ring else ""
        source = re.sub(r"\W+", "_", block.source)
        names += [f"{source}_step{block.step}{ring}_bin{code}" for code in range(block.bins)]
    return names
