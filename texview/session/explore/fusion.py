"""One of Fusion's histograms as a table of two labels, with the state and the maps behind it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from texview.descriptors.blocks import Block
from texview.descriptors.fusion.descriptor import Fusion
from texview.descriptors.plane import Plane
from texview.session.explore.picture import Region
from texview.session.explore.scene import Scene
from texview.session.explore.settings import Part, number, switch
from texview.session.explore.shading import Shading, shade

if TYPE_CHECKING:
    from texview.session.explore.fusion_labels import Pairing


@dataclass(frozen=True)
class BlockChoice(Part):
    """`first` and `second` are the labels whose pixels are lit, or -1."""

    color: bool = switch("color")
    block: int = number("block", 0, 0, 100_000, whole=True)
    first: int = number("first_label", -1, -1, 255, whole=True)
    second: int = number("second_label", -1, -1, 255, whole=True)


class FusionFrame(NamedTuple):
    """`labels` holds each pixel's two. `shares` is by first and then second label, and `histogram` is by bin."""

    blocks: tuple[Block, ...]
    chosen: int
    pairing: "Pairing"
    state: Shading
    labels: tuple[np.ndarray, np.ndarray]
    shares: np.ndarray
    histogram: np.ndarray


def fusion_frame(scene: Scene) -> FusionFrame:
    choice = scene.setup.part(BlockChoice)
    return _frame(scene.region, Fusion(color=choice.color), choice.block)


@lru_cache(maxsize=1)
def _frame(region: Region, fusion: Fusion, block: int) -> FusionFrame:
    # These load the compiled kernels.
    from texview.descriptors.fusion.recipe import FusionRecipe
    from texview.session.explore.fusion_labels import pairing_of

    chosen = block if block < len(fusion.blocks) else 0
    state, bins, histogram = fusion.block_frame(region.pixels, chosen)
    source = FusionRecipe(fusion.color).histograms[chosen]
    pairing = pairing_of(source.part, source.block)
    shares = np.zeros(pairing.possible.shape)
    shares[pairing.possible] = histogram
    first, second = (labels.astype(np.uint8)[bins] for labels in np.nonzero(pairing.possible))
    shading = shade(state, Plane(state, region.plane.hidden), "stretched")
    return FusionFrame(fusion.blocks, chosen, pairing, shading, (first, second), shares, histogram)
