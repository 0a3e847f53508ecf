"""Where a ring's points lie, and how each is interpolated."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from texview.core import limits
from texview.core.errors import InputError

# A neighbour this much darker than the centre still counts as equal, so that rounding never decides a tie.
TIE_TOLERANCE = 2.0**-19


class Ring(NamedTuple):
    points: int
    radius: float

    @property
    def bins(self) -> int:
        return self.points + 2

    def __str__(self) -> str:
        return f"({self.points}, {self.radius:g})"


CATEX_RINGS = (Ring(8, 1), Ring(16, 2), *(Ring(24, radius) for radius in range(3, 10)))
DIFFUSION_RINGS = CATEX_RINGS[:4]

# One point: the top left of the four pixels round it, their weights in reading order, and its bit.
_POINT = np.dtype(
    [("row", "i4"), ("column", "i4"), *((f"w{corner}", "f4") for corner in range(4)), ("bit", "u4")], align=True
)


def checked_ring(points: object, radius: object) -> Ring:
    return Ring(int(limits.POINTS.check(points)), limits.RADIUS.check(radius))


def checked_rings(rings: Iterable[Iterable[object]]) -> tuple[Ring, ...]:
    try:
        checked = tuple(checked_ring(*ring) for ring in rings)
    except TypeError:
        raise InputError(f"rings must be a list of (points, radius) pairs, not {rings!r}") from None
    if not 1 <= len(checked) <= limits.MAX_RINGS:
        raise InputError(f"rings must hold from 1 to {limits.MAX_RINGS} pairs, not {len(checked)}")
    return checked


def offsets(ring: Ring) -> np.ndarray:
    """The (row, column) offset of each point. Mirrored points get exactly mirrored offsets."""

    def cosine(quarters: int) -> float:
        # The angle is in units of a quarter turn over P, and is folded into the first quadrant.
        folded = min(quarters % (4 * ring.points), -quarters % (4 * ring.points))
        sign, folded = (1, folded) if folded <= ring.points else (-1, 2 * ring.points - folded)
        return sign * round(ring.radius * math.cos(math.pi * folded / (2 * ring.points)), 12)

    return np.array([(-cosine(4 * p - ring.points), cosine(4 * p)) for p in range(ring.points)])


@lru_cache(maxsize=256)
def stencil(ring: Ring) -> np.ndarray:
    """One record for each point of the ring, in order."""
    table = np.zeros(ring.points, _POINT)
    for p, offset in enumerate(offsets(ring)):
        corner = np.floor(offset)
        down, across = np.column_stack([corner + 1 - offset, offset - corner])
        table[p] = (*corner, *np.outer(down, across).flat, 1 << p)
    return table


@lru_cache(maxsize=256)
def packed(rings: tuple[Ring, ...]) -> tuple[np.ndarray, np.ndarray, int]:
    """The rings as the kernel takes them: all stencils end to end, where each begins, and the margin they need."""
    starts = np.cumsum([0, *(ring.points for ring in rings)])
    return np.concatenate([stencil(ring) for ring in rings]), starts, int(max(ring.radius for ring in rings)) + 1
