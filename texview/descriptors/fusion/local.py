"""The parts of Fusion that look only at a pixel's surroundings."""

from collections.abc import Iterator

import numpy as np

from texview.descriptors.fusion.parts import BasicImageFeatures, Part, StructureTensor, TwoRings
from texview.descriptors.fusion.recipe import Plan

# The other parts set their thresholds from the whole image, so a texture would change with whatever lies beside it.
_PARTS: tuple[Part, ...] = (
    TwoRings("diffusion, two rings", weight=0.7, step=0, radii=(1,), outer_ratio=2.5),
    TwoRings("diffusion, two rings", weight=0.7, step=3, radii=(1, 3), outer_ratio=2.5),
    StructureTensor("grain", weight=0.6, step=1, later=3, reach=4),
    StructureTensor("grain", weight=0.5, step=3, later=8, reach=16),
    BasicImageFeatures("spots and lines", weight=1.4, step=0, columns=((0, 1, 8), (1, 3, 8))),
)
_PLAN = Plan(_PARTS)


def local_bin_maps(image: np.ndarray) -> Iterator[tuple[int, np.ndarray, int, float]]:
    """For each block, in any order: its index, the bin that each pixel is counted in, its bins and its weight."""
    for index, bins in _PLAN.bin_maps(image):
        part, block, *_ = _PLAN.histograms[index]
        yield index, bins, block.bins, part.weight
