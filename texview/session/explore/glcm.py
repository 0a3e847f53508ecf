"""One co-occurrence matrix of the explored region, and the pixel pairs behind a cell."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from texview.core.errors import InputError
from texview.descriptors.glcm import ANGLES, GLCM, STATISTICS, offset, statistics
from texview.session.explore.picture import Region
from texview.session.explore.scene import Scene
from texview.session.explore.settings import Part, Setting, number, text

DISTANCES = range(1, 33)
# What `Cooccurrence.lit` holds, where it is not 0.
FIRST, PARTNER = 1, 2


def _angle(value: object) -> int:
    if value not in ANGLES:
        raise InputError(f"pair_angle must be one of {', '.join(map(str, ANGLES))}, not {value!r:.40}")
    return ANGLES[ANGLES.index(value)]


@dataclass(frozen=True)
class Pairing(Part):
    """`first` and `second` are the picked cell's levels. Until one is picked, at -1, it is the fullest."""

    distance: int = number("pair_distance", 1, DISTANCES[0], DISTANCES[-1], whole=True)
    angle: int = Setting("pair_angle", 0, _angle).field()
    first: int = number("pair_first", -1, -1, GLCM.grey_levels.high - 1, whole=True)
    second: int = number("pair_second", -1, -1, GLCM.grey_levels.high - 1, whole=True)
    statistic: str = text("pair_statistic", STATISTICS[0], STATISTICS)


class Cooccurrence(NamedTuple):
    """`counts` has each pair in both orders. `lit` marks the pixels at the picked `cell`'s two levels."""

    levels: np.ndarray
    counts: np.ndarray
    statistics: dict[str, float]
    cell: tuple[int, int]
    lit: np.ndarray


def cooccurrence(scene: Scene) -> Cooccurrence:
    glcm, pairing = scene.setup.dials.descriptor(GLCM), scene.setup.part(Pairing)
    levels = _levels(scene.region, glcm)
    matrices = glcm.matrices(levels, pairing.distance, [pairing.angle])
    counts, cell = matrices[..., 0], (pairing.first, pairing.second)
    if not 0 <= min(cell) <= max(cell) < len(counts):
        cell = divmod(int(counts.argmax()), len(counts))
    values = dict(zip(STATISTICS, statistics(matrices)[:, 0].tolist(), strict=True))
    return Cooccurrence(levels, counts, values, cell, _lit(levels, cell, offset(pairing.distance, pairing.angle)))


def by_distance(scene: Scene) -> np.ndarray:
    """(distance, angle) values of the chosen statistic."""
    values = _by_distance(scene.region, scene.setup.dials.descriptor(GLCM))
    return values[:, STATISTICS.index(scene.setup.part(Pairing).statistic)]


@lru_cache(maxsize=1)
def _levels(region: Region, glcm: GLCM) -> np.ndarray:
    return glcm.quantised(region.plane)


@lru_cache(maxsize=2)
def _by_distance(region: Region, glcm: GLCM) -> np.ndarray:
    """A distance at which there are no pairs gives NaN."""
    matrices = (glcm.matrices(_levels(region, glcm), distance) for distance in DISTANCES)
    return np.array([np.where(counts.any(axis=(0, 1)), statistics(counts), np.nan) for counts in matrices])


def _lit(levels: np.ndarray, cell: tuple[int, int], move: tuple[int, int]) -> np.ndarray:
    def shifted(sign: int) -> tuple[slice, ...]:
        ends = zip(np.multiply(sign, move), levels.shape, strict=True)
        return tuple(slice(max(0, -by), max(0, side - max(0, by))) for by, side in ends)

    lit = np.zeros(levels.shape, np.uint8)
    for here, there in ((shifted(1), shifted(-1)), (shifted(-1), shifted(1))):
        paired = (levels[here] == cell[0]) & (levels[there] == cell[1])
        lit[there][paired] = PARTNER if cell[0] != cell[1] else FIRST
        lit[here][paired] = FIRST
    return lit
