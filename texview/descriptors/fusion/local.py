"""The parts of Fusion that look only at a pixel's surroundings."""

from collections.abc import Iterator

import numpy as np

from texview.descriptors.fusion.parts import BasicImageFeatures, Part, StructureTensor, TwoRings
from texview.descriptors.fusion.states import States

# The other parts set their margins from the whole image, so a texture would change with whatever lies beside it.
_PARTS: tuple[Part, ...] = (
    TwoRings("diffusion, two rings", weight=0.7, step=0, radii=(1,), outer_ratio=2.5),
    TwoRings("diffusion, two rings", weight=0.7, step=3, radii=(1, 3), outer_ratio=2.5),
    StructureTensor("grain", weight=0.6, step=1, later=3, reach=4),
    StructureTensor("grain", weight=0.5, step=3, later=8, reach=16),
    BasicImageFeatures("spots and lines", weight=1.4, step=0, columns=((0, 1, 8), (1, 3, 8))),
)


def local_bin_maps(image: np.ndarray) -> Iterator[tuple[np.ndarray, int, float]]:
    """For each block, the map of the bin that each pixel is counted in, the number of bins, and the block's weight."""
    states = States(image)
    states.share()
    for part in _PARTS:
        for block, pair in zip(part.blocks, part.joint_codes(states, range(len(part.blocks))), strict=True):
            yield pair.bins, block.bins, part.weight
