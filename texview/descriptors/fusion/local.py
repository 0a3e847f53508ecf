"""The parts of Fusion that look only at a pixel's surroundings."""

from collections.abc import Iterator

import numpy as np

from texview.descriptors.fusion.parts import BasicImageFeatures, Part, StructureTensor, TwoRings
from texview.descriptors.fusion.recipe import Plan

# The other parts set their thresholds from the whole image, so a texture would change with whatever lies beside it.
_PARTS: tuple[Part, ...] = (
    *(
        TwoRings("diffusion, two rings", weight=0.7, step=step, radii=radii, outer_ratio=2.5)
        for step, radii in ((0, (1,)), (1, (1,)), (3, (1, 2, 3, 5)))
    ),
    *(
        StructureTensor("grain", weight=weight, step=step, later=later, reach=reach)
        for weight, step, later, reach in ((0.6, 0, 1, 3), (0.6, 1, 3, 4), (0.5, 3, 8, 16))
    ),
    BasicImageFeatures("spots and lines", weight=1.4, step=0, columns=((0, 1, 8), (0, 2, 8), (1, 3, 8), (8, 2, 32))),
)
_PLAN = Plan(_PARTS)


def local_bin_maps(image: np.ndarray) -> Iterator[tuple[int, np.ndarray, int, float]]:
    """For each block, in any order: its index, the bin that each pixel is counted in, its bins and its weight."""
    for index, bins in _PLAN.bin_maps(image):
        part, block, *_ = _PLAN.histograms[index]
        yield index, bins, block.bins, part.weight
