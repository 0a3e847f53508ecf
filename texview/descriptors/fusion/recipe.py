"""Fusion: both evolutions, and optionally colour, as weighted square roots of joint histograms."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from texview.core.tasks import checkpoint, on_threads
from texview.descriptors.fusion.kernels import count_pairs
from texview.descriptors.fusion.parts import (
    AgainstGrey,
    Evolved,
    Grain,
    Labels,
    LightOrDark,
    Margins,
    Part,
    Shapes,
    Tint,
    TwoRings,
    colour,
    detail,
    slope,
)
from texview.descriptors.fusion.states import BLUE, RED, RED_GREEN, YELLOW_BLUE, States
from texview.descriptors.recipe import Block

_RADII = (1, 2, 3, 5, 8)
# Each row begins with the source, the weight and the step.
_GREY: tuple[Part, ...] = (
    Margins("diffusion, strong edges", 1.2, 0, _RADII, contrast=1.5),
    Margins("diffusion, strong edges", 0.5, 3, (2, 3, 5, 8), contrast=1.8),
    Margins("diffusion, faint edges", 0.5, 0, _RADII, brightness=0.025),
    Margins("diffusion, faint edges", 0.5, 8, (3, 5, 8, 12), brightness=0.008),
    *(Margins("detail lost to diffusion", 1.1, step, _RADII, contrast=1.5, view=detail) for step in (0, 1)),
    *(Margins("steepness", 1, step, _RADII, contrast=1, view=slope) for step in (0, 1)),
    TwoRings("diffusion, two rings", 0.7, 3, (1, 2, 3, 5)),
    Evolved("automaton", 0.6, 1, (1, 2, 4, 8)),
    Evolved("automaton", 0.4, 4, (1, 2, 4, 8)),
    Grain("grain", 0.6, 1, later=3, reach=4),
    Grain("grain", 0.5, 3, later=8, reach=16),
    Shapes("spots and lines", 1.4, 0, ((0, 2, 8), (1, 3, 8), (8, 2, 32))),
    *(
        LightOrDark("diffusion, light or dark", 0.6, step, radii)
        for step, radii in ((0, (1, 3)), (1, (2, 5)), (3, (8,)), (8, (14,)))
    ),
)
_COLOR: tuple[Part, ...] = (
    *(
        AgainstGrey(f"colour, {channel} {name}", weight, 0, radii, channel, reach)
        for channel in (RED, BLUE)
        for name, weight, radii, reach in (
            ("against grey", 0.8, (1, 3), 0),
            ("against grey, blurred", 1.2, (1, 3, 8), 5),
        )
    ),
    *(
        Margins(f"colour, {channel} {name}", 0.8, 0, (1, 3, 8), contrast=1, view=colour(channel, reach))
        for channel in (RED_GREEN, YELLOW_BLUE)
        for name, reach in (("edges", 2), ("edges, blurred", 8))
    ),
    *(Tint(f"colour, {channel} tint", 0.2, 0, channel) for channel in (RED_GREEN, YELLOW_BLUE)),
)
# Every thread holds states of its own, so beyond two they are limited to this many pixels in all.
_PIXELS_AT_ONCE = 16_000_000


def _histogram(labels: Labels, states: States) -> np.ndarray:
    checkpoint()
    return count_pairs(labels.first, labels.second, labels.table, states.flat_hidden, states.visible_count)


def _all_labels(part: Part, states: States) -> Iterator[Labels]:
    return part.labels(states, range(len(part.blocks)))


@dataclass(frozen=True)
class FusionRecipe:
    """The colour vector is the grey vector followed by the colour blocks."""

    color: bool = False
    square_rooted = True

    @property
    def _parts(self) -> tuple[Part, ...]:
        return _GREY + _COLOR if self.color else _GREY

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(block for part in self._parts for block in part.blocks)

    def describe(self, image: np.ndarray, threads: int = 1) -> np.ndarray:
        states = States(image)
        threads = min(threads, max(2, _PIXELS_AT_ONCE // states.size))
        states.share(threads)

        def features(part: Part) -> np.ndarray:
            # Unlike a loop, `map` lets go of one block's maps before the next block's are made.
            histograms = list(map(partial(_histogram, states=states), _all_labels(part, states)))
            return part.weight * np.sqrt(np.concatenate(histograms))

        return np.concatenate(list(on_threads(features, self._parts, threads)), dtype=np.float32)

    def bin_maps(self, image: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        states = States(image)
        states.share()
        return enumerate(labels.bins for part in self._parts for labels in _all_labels(part, states))

    def frame(self, image: np.ndarray, block_index: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """One block's state, bin map and histogram, which sums to 1. No other block is computed."""
        part, position = [(part, at) for part in self._parts for at in range(len(part.blocks))][block_index]
        states = States(image)
        labels = next(part.labels(states, [position]))
        return labels.state, labels.bins, _histogram(labels, states)
