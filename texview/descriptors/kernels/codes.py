"""Rotation-invariant uniform local binary patterns (Ojala, Pietikäinen and Mäenpää, 2002)."""

from collections.abc import Sequence

import numpy as np

from texview.descriptors.kernels.sweep import NO_MASK, sweep, workspace
from texview.descriptors.plane import Plane
from texview.descriptors.rings import TIE_TOLERANCE, Ring, checked_ring, packed

_NO_MAPS = np.zeros((0, 0), np.uint8)
_NO_COUNTS = np.zeros((1, 0), np.int64)


def lbp_codes(image: np.ndarray, points: int = 8, radius: float = 1) -> np.ndarray:
    """The (H, W) uint8 map of riu2 codes: the count of 1 bits where the pattern is uniform, else `points` + 1.

    The border is mirrored, colour becomes grey, and masked pixels take the mean of the others.
    """
    ring = checked_ring(points, radius)
    return code_maps(Plane.of(image).values, [ring], -TIE_TOLERANCE)[0]


def code_maps(values: np.ndarray, rings: Sequence[Ring], threshold: float) -> np.ndarray:
    """(rings, H, W) codes of contiguous float32 values. A bit is 1 where neighbour − centre ≥ `threshold`."""
    maps = np.empty((len(rings), *values.shape), np.uint8)
    _sweep(values, None, rings, threshold, 0, maps, _NO_COUNTS)
    return maps


def count_codes(
    values: np.ndarray,
    mask: np.ndarray | None,
    rings: Sequence[Ring],
    threshold: float,
    *,
    maps: np.ndarray | None = None,
    alpha: float = 0,
    passes: int = 1,
) -> np.ndarray:
    """(passes, bins) counts of the visible codes, the rings end to end. The last pass's codes go into `maps`.

    A stack of images takes one pass each. With `alpha` above 0 there is one ring, and each pass moves `values` one
    step of its automaton on, in place.
    """
    counts = np.zeros((len(values) if values.ndim == 3 else passes, sum(ring.bins for ring in rings)), np.int64)
    _sweep(values, mask, rings, threshold, alpha, maps, counts)
    return counts


def _sweep(
    values: np.ndarray,
    mask: np.ndarray | None,
    rings: Sequence[Ring],
    threshold: float,
    alpha: float,
    maps: np.ndarray | None,
    counts: np.ndarray,
) -> None:
    # One set of argument types, so that the kernel compiles once.
    height, width = values.shape[-2:]
    stencils, starts, margin = packed(tuple(rings))
    sweep(
        values.reshape(-1, height, width),
        NO_MASK if mask is None else mask.reshape(-1).view(np.uint8),
        stencils,
        starts,
        margin,
        np.float32(threshold),
        float(alpha),
        _NO_MAPS if maps is None else maps.reshape(len(rings), -1),
        counts,
        *workspace(height, width, margin),
    )
