"""Fusion: both evolutions, and optionally colour, as weighted joint histograms under the Hellinger map."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from texview.descriptors.blocks import Block
from texview.descriptors.fusion import graph
from texview.descriptors.fusion.parts import (
    AgainstGrey,
    AutomatonCodes,
    BasicImageFeatures,
    Histogram,
    LightOrDark,
    Part,
    StructureTensor,
    TernaryPatterns,
    Tint,
    TwoRings,
)
from texview.descriptors.fusion.program import Program
from texview.descriptors.fusion.running import Run
from texview.descriptors.fusion.states import BLUE, RED, RED_GREEN, YELLOW_BLUE
from texview.descriptors.kernels.compiling import kernel

_RADII = (1, 2, 3, 5, 8)
_GREY: tuple[Part, ...] = (
    TernaryPatterns("diffusion, strong edges", weight=1.2, step=0, radii=_RADII, contrast=1.5),
    TernaryPatterns("diffusion, strong edges", weight=0.5, step=3, radii=(2, 3, 5, 8), contrast=1.8),
    TernaryPatterns("diffusion, faint edges", weight=0.5, step=0, radii=_RADII, fixed=0.025),
    TernaryPatterns("diffusion, faint edges", weight=0.5, step=8, radii=(3, 5, 8, 12), fixed=0.008),
    *(
        TernaryPatterns(source, weight=weight, step=step, radii=_RADII, contrast=contrast, state=state(step))
        for source, state, weight, contrast in (
            ("detail lost to diffusion", graph.detail, 1.1, 1.5),
            ("steepness", graph.gradient_magnitude, 1, 1),
        )
        for step in (0, 1)
    ),
    TwoRings("diffusion, two rings", weight=0.7, step=3, radii=(1, 2, 3, 5), outer_ratio=2.5),
    AutomatonCodes("automaton", weight=0.6, step=1, radii=(1, 2, 4, 8), alpha=0.06),
    AutomatonCodes("automaton", weight=0.4, step=4, radii=(1, 2, 4, 8), alpha=0.06),
    StructureTensor("grain", weight=0.6, step=1, later=3, reach=4),
    StructureTensor("grain", weight=0.5, step=3, later=8, reach=16),
    BasicImageFeatures("spots and lines", weight=1.4, step=0, columns=((0, 2, 8), (1, 3, 8), (8, 2, 32))),
    LightOrDark("diffusion, light or dark", weight=0.6, step=0, radii=(1, 3)),
    LightOrDark("diffusion, light or dark", weight=0.6, step=1, radii=(2, 5)),
    LightOrDark("diffusion, light or dark", weight=0.6, step=3, radii=(8,)),
    LightOrDark("diffusion, light or dark", weight=0.6, step=8, radii=(14,)),
)


def _against_grey(channel: str) -> Iterator[Part]:
    source = f"colour, {channel} against grey"
    yield AgainstGrey(source, weight=0.8, step=0, radii=(1, 3), channel=channel, reach=0)
    yield AgainstGrey(f"{source}, blurred", weight=1.2, step=0, radii=(1, 3, 8), channel=channel, reach=5)


def _edges(channel: str) -> Iterator[Part]:
    for name, reach in (("edges", 2), ("edges, blurred", 8)):
        state = graph.pooled(graph.channel(channel), reach)
        yield TernaryPatterns(f"colour, {channel} {name}", weight=0.8, step=0, radii=(1, 3, 8), contrast=1, state=state)


_COLOR: tuple[Part, ...] = (
    *_against_grey(RED),
    *_against_grey(BLUE),
    *_edges(RED_GREEN),
    *_edges(YELLOW_BLUE),
    *(Tint(f"colour, {channel} tint", weight=0.2, step=0, channel=channel) for channel in (RED_GREEN, YELLOW_BLUE)),
)


@dataclass(frozen=True)
class FusionRecipe:
    """The colour vector is the grey vector followed by the colour blocks."""

    color: bool = False

    @property
    def blocks(self) -> tuple[Block, ...]:
        return _plan(self.color).blocks

    @property
    def histograms(self) -> list[Histogram]:
        """Each block with the part that it belongs to."""
        return _plan(self.color).histograms

    def describe(self, image: np.ndarray, threads: int = 1) -> np.ndarray:
        plan = _plan(self.color)
        run, features = Run(plan.counting, image, threads), np.empty(len(plan.weights), np.float32)
        _hellinger(run.counts(), run.states.visible_count, plan.weights, features)
        return features

    def bin_maps(self, image: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """Each block's index, in no set order, with the map of the bin that each pixel is counted in."""
        return _plan(self.color).bin_maps(image)

    def frame(self, image: np.ndarray, block_index: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """One block's state, bin map and histogram, which sums to 1. No other block is computed."""
        _, block, state, bins = _plan(self.color).histograms[block_index]
        run = Run(Program([state, bins]), image)
        made, mask = dict(run.results()), run.states.mask
        visible = made[bins].ravel() if mask is None else made[bins][~mask]
        return made[state], made[bins], np.bincount(visible, minlength=block.bins) / visible.size


class Plan:
    """The programs of some parts, which suit an image of any size."""

    def __init__(self, parts: tuple[Part, ...]) -> None:
        self.histograms = [histogram for part in parts for histogram in part.histograms()]
        self.blocks = tuple(histogram.block for histogram in self.histograms)
        self.weights = np.concatenate([np.full(block.bins, float(part.weight)) for part, block, *_ in self.histograms])
        sources = [part.source for part in parts]

        def place(histogram: Histogram) -> tuple[int, int, float]:
            # Blocks that share planes follow each other, so that few planes are held at once.
            ring = histogram.block.ring
            return histogram.bins.turn, sources.index(histogram.part.source), ring.radius if ring else 0

        counts = {histogram.bins: graph.histogram(histogram.bins) for histogram in self.histograms}
        in_turn = [histogram.bins for histogram in sorted(self.histograms, key=place)]
        self.counting = Program([counts[bins] for bins in in_turn], counted=list(counts.values()))
        self._mapping = Program(in_turn)

    def bin_maps(self, image: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        indices = {histogram.bins: index for index, histogram in enumerate(self.histograms)}
        return ((indices[node], bins) for node, bins in Run(self._mapping, image).results())


@cache
def _plan(color: bool) -> Plan:
    return Plan(_GREY + _COLOR if color else _GREY)


@kernel("i8[::1], intp, f8[::1], f4[::1]")
def _hellinger(counts: np.ndarray, total: int, weights: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(counts)):
        out[i] = weights[i] * np.sqrt(counts[i] / total)
