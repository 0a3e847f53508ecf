"""Fusion: both evolutions, and optionally colour, as weighted joint histograms under the Hellinger map."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from texview.core.tasks import checkpoint, on_threads
from texview.descriptors.fusion.kernels import count_pairs
from texview.descriptors.fusion.parts import (
    AgainstGrey,
    AutomatonCodes,
    BasicImageFeatures,
    JointCodes,
    LightOrDark,
    Part,
    StructureTensor,
    TernaryPatterns,
    Tint,
    TwoRings,
    colour,
    detail,
    slope,
)
from texview.descriptors.fusion.states import BLUE, RED, RED_GREEN, YELLOW_BLUE, States
from texview.descriptors.recipe import Block

_RADII = (1, 2, 3, 5, 8)
_GREY: tuple[Part, ...] = (
    TernaryPatterns("diffusion, strong edges", weight=1.2, step=0, radii=_RADII, contrast=1.5),
    TernaryPatterns("diffusion, strong edges", weight=0.5, step=3, radii=(2, 3, 5, 8), contrast=1.8),
    TernaryPatterns("diffusion, faint edges", weight=0.5, step=0, radii=_RADII, fixed=0.025),
    TernaryPatterns("diffusion, faint edges", weight=0.5, step=8, radii=(3, 5, 8, 12), fixed=0.008),
    *(
        TernaryPatterns("detail lost to diffusion", weight=1.1, step=step, radii=_RADII, contrast=1.5, view=detail)
        for step in (0, 1)
    ),
    *(TernaryPatterns("steepness", weight=1, step=step, radii=_RADII, contrast=1, view=slope) for step in (0, 1)),
    TwoRings("diffusion, two rings", weight=0.7, step=3, radii=(1, 2, 3, 5), outer_ratio=2.5),
    AutomatonCodes("automaton", weight=0.6, step=1, radii=(1, 2, 4, 8)),
    AutomatonCodes("automaton", weight=0.4, step=4, radii=(1, 2, 4, 8)),
    StructureTensor("grain", weight=0.6, step=1, later=3, reach=4),
    StructureTensor("grain", weight=0.5, step=3, later=8, reach=16),
    BasicImageFeatures("spots and lines", weight=1.4, step=0, columns=((0, 2, 8), (1, 3, 8), (8, 2, 32))),
    *(
        LightOrDark("diffusion, light or dark", weight=0.6, step=step, radii=radii)
        for step, radii in ((0, (1, 3)), (1, (2, 5)), (3, (8,)), (8, (14,)))
    ),
)
_COLOR: tuple[Part, ...] = (
    *(
        AgainstGrey(f"colour, {channel} {name}", weight=weight, step=0, radii=radii, channel=channel, reach=reach)
        for channel in (RED, BLUE)
        for name, weight, radii, reach in (
            ("against grey", 0.8, (1, 3), 0),
            ("against grey, blurred", 1.2, (1, 3, 8), 5),
        )
    ),
    *(
        TernaryPatterns(
            f"colour, {channel} {name}", weight=0.8, step=0, radii=(1, 3, 8), contrast=1, view=colour(channel, reach)
        )
        for channel in (RED_GREEN, YELLOW_BLUE)
        for name, reach in (("edges", 2), ("edges, blurred", 8))
    ),
    *(Tint(f"colour, {channel} tint", weight=0.2, step=0, channel=channel) for channel in (RED_GREEN, YELLOW_BLUE)),
)
# Every thread holds states of its own, so beyond two they are limited to this many pixels in all.
_PIXELS_AT_ONCE = 16_000_000


def _histogram(pair: JointCodes, states: States) -> np.ndarray:
    checkpoint()
    return count_pairs(pair.first, pair.second, pair.table, states.flat_mask, states.visible_count)


def _all_codes(part: Part, states: States) -> Iterator[JointCodes]:
    return part.joint_codes(states, range(len(part.blocks)))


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
            histograms = list(map(partial(_histogram, states=states), _all_codes(part, states)))
            return part.weight * np.sqrt(np.concatenate(histograms))

        return np.concatenate(list(on_threads(features, self._parts, threads)), dtype=np.float32)

    def bin_maps(self, image: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        states = States(image)
        states.share()
        return enumerate(pair.bins for part in self._parts for pair in _all_codes(part, states))

    def frame(self, image: np.ndarray, block_index: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """One block's state, bin map and histogram, which sums to 1. No other block is computed."""
        part, position = [(part, at) for part in self._parts for at in range(len(part.blocks))][block_index]
        states = States(image)
        pair = next(part.joint_codes(states, [position]))
        return pair.state, pair.bins, _histogram(pair, states)
