"""One of Fusion's histograms, with the state and the map behind it."""

from typing import Any, NamedTuple

import numpy as np

from texview.descriptors.settings import Descriptor
from texview.session.explore.scene import Scene


class FusionFrame(NamedTuple):
    """`grey` is the state, stretched: a colour channel's values are small, and may be negative."""

    blocks: tuple[Any, ...]
    chosen: int
    grey: np.ndarray
    bins: np.ndarray
    histogram: np.ndarray


def fusion_frame(scene: Scene) -> FusionFrame:
    recipe: Any = Descriptor("fusion", color=scene.setup.color).recipe()
    chosen = scene.setup.block if scene.setup.block < len(recipe.blocks) else 0
    state, bins, histogram = recipe.frame(scene.region.pixels, chosen)
    grey = (state - state.min()) * (255 / max(float(np.ptp(state)), 1e-5))
    return FusionFrame(recipe.blocks, chosen, grey.round().astype(np.uint8), bins, histogram)
