"""How the 256 basic codes of the ring (8, 1) fold into 36 that ignore rotation, and those into riu2's ten."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from texview.descriptors.rings import TIE_TOLERANCE, Ring, stencil
from texview.session.explore.picture import Region
from texview.session.explore.scene import Scene
from texview.session.explore.settings import Part, number

RING = Ring(8, 1)
ROWS = RING.points
_CODES = np.arange(2**RING.points)
# (basic code, point)
BITS = _CODES[:, None] >> np.arange(RING.points) & 1
CHANGES = np.count_nonzero(np.roll(BITS, 1, axis=1) != BITS, axis=1)
RIU2 = np.where(CHANGES <= 2, BITS.sum(axis=1), RING.points + 1)
# The least code among each one's rotations.
LEAST_ROTATION = np.min([np.roll(BITS, turn, axis=1) @ 2 ** np.arange(RING.points) for turn in range(RING.points)], 0)
# For each stage of the folding, the bin of each basic code. Bins are in the order of their riu2 codes.
BINS = np.array([_CODES, np.unique(RIU2 * len(_CODES) + LEAST_ROTATION, return_inverse=True)[1], RIU2])


@dataclass(frozen=True)
class Folding(Part):
    """`fold` runs through the stages, and between two of them the codes are on their way."""

    fold: float = number("fold", 0, 0, len(BINS) - 1)
    code: int = number("basic_code", 15, 0, len(_CODES) - 1, whole=True)

    @property
    def stage(self) -> int:
        return round(self.fold)


class Folded(NamedTuple):
    """The shares of the stage's bins, and the pixels in the picked code's bin."""

    histogram: np.ndarray
    lit: np.ndarray


def folded(scene: Scene) -> Folded:
    choice, plane = scene.setup.part(Folding), scene.region.plane
    bins = BINS[choice.stage]
    pixels = bins.astype(np.uint8)[basic_codes(scene.region)]
    counts = np.bincount(pixels.ravel() if plane.hidden is None else pixels[~plane.hidden], minlength=bins.max() + 1)
    return Folded(counts / plane.visible_count, pixels == bins[choice.code])


@lru_cache(maxsize=1)
def basic_codes(region: Region) -> np.ndarray:
    """Each pixel's eight bits as one number, with the kernel's own weights and rounding."""
    values = region.plane.values
    padded, (height, width), codes = np.pad(values, 2, "symmetric"), values.shape, np.zeros(values.shape, np.uint8)
    for point in stencil(RING):
        a, b, c, d = (
            point[f"w{corner}"]
            * padded[2 + point["row"] + corner // 2 :, 2 + point["column"] + corner % 2 :][:height, :width]
            for corner in range(4)
        )
        codes[(a + d) + (b + c) >= values - np.float32(TIE_TOLERANCE)] += np.uint8(point["bit"])
    return codes


@cache
def _places(stage: int) -> np.ndarray:
    if not stage:
        return np.column_stack(np.divmod(_CODES, ROWS))
    places, column = np.empty((len(_CODES), 2), int), 0
    for group in range(BINS[stage].max() + 1):
        members = sorted(np.flatnonzero(BINS[stage] == group), key=lambda code: BINS[1][code])
        # A bin that needs several columns stands a little apart.
        column += len(members) > ROWS
        places[members] = np.column_stack(np.divmod(np.arange(len(members)), ROWS)) + np.array([column, 0])
        column = places[members, 0].max() + 1
    return places


def places(fold: float) -> np.ndarray:
    """The column and row of each basic code. At a stage, each bin begins a column."""
    stage = min(int(fold), len(BINS) - 2)
    return _places(stage) + (fold - stage) * (_places(stage + 1) - _places(stage))
