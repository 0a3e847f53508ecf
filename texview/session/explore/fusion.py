"""One of Fusion's histograms, with the state and the map behind it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from texview.descriptors.fusion.descriptor import Fusion
from texview.session.explore.scene import Scene
from texview.session.explore.settings import Part, number, switch


@dataclass(frozen=True)
class BlockChoice(Part):
    color: bool = switch("color")
    block: int = number("block", 0, 0, 100_000, whole=True)


class FusionFrame(NamedTuple):
    """`grey` is the state, stretched: a colour channel's values are small, and may be negative."""

    blocks: tuple[Any, ...]
    chosen: int
    grey: np.ndarray
    bins: np.ndarray
    histogram: np.ndarray


def fusion_frame(scene: Scene) -> FusionFrame:
    choice = scene.setup.part(BlockChoice)
    fusion = Fusion(color=choice.color)
    chosen = choice.block if choice.block < len(fusion.blocks) else 0
    state, bins, histogram = fusion.block_frame(scene.region.pixels, chosen)
    grey = (state - state.min()) * (255 / max(float(np.ptp(state)), 1e-5))
    return FusionFrame(fusion.blocks, chosen, grey.round().astype(np.uint8), bins, histogram)
