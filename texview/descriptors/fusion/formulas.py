"""Fusion's formulas that need only a pixel and its eight neighbours, each for one tile.

A pointer is to the tile's first pixel. The order of every operation is part of the stored features: keep it.
"""

import numpy as np

from texview.descriptors.kernels.compiling import helper
from texview.descriptors.kernels.simd import Pointer, Tile, filled, load, moved, sqrt, where
from texview.descriptors.rings import TIE_TOLERANCE

SYMMETRY_CLASSES = 6
ANGLES = 8
COHERENCES = 5
ROUGHNESSES = 16
# Odd, so that grey lies in the middle of a level.
TINTS = 47

_ANGLE_COSINES = tuple(np.cos(np.pi * np.arange(1, ANGLES) / ANGLES).astype(np.float32))
_ROUGHNESS_EDGES = tuple(np.exp2(np.arange(1, ROUGHNESSES) / 5).astype(np.float32))
# A gradient this small has no direction, so its coherence is low.
_FLAT_GRADIENT = 16 * TIE_TOLERANCE
# Added to the grey that a tint is measured against, so that noise in the dark is no colour.
_DARK_GREY = 0.04


@helper
def _beside(state: Pointer, stride: int, down: int, across: int) -> Tile:
    return load(moved(state, down * stride + across), stride)


@helper
def length(x: Tile, y: Tile) -> Tile:
    return sqrt(x * x + y * y)


@helper
def gradient(state: Pointer, stride: int) -> tuple[Tile, Tile, Tile]:
    """The central differences across and down, and their magnitude."""
    across = _beside(state, stride, 0, 1) - _beside(state, stride, 0, -1)
    down = _beside(state, stride, 1, 0) - _beside(state, stride, -1, 0)
    return across, down, length(across, down)


@helper
def orientation(across: Tile, down: Tile, magnitude: Tile) -> tuple[Tile, Tile]:
    """The gradient with its angle doubled, so that the two sides of a line add up instead of cancelling."""
    share = 1 / (magnitude + TIE_TOLERANCE)
    return (across * across - down * down) * share, across * down * (share + share)


@helper
def symmetry_class(state: Pointer, stride: int, gradient_weight: float) -> Tile:
    """0 slope or flat, 1 dark spot, 2 bright spot, 3 dark line, 4 bright line or 5 saddle."""
    across = _beside(state, stride, 0, -1) + _beside(state, stride, 0, 1)
    down = _beside(state, stride, -1, 0) + _beside(state, stride, 1, 0)
    falling = _beside(state, stride, -1, -1) + _beside(state, stride, 1, 1)
    rising = _beside(state, stride, -1, 1) + _beside(state, stride, 1, -1)
    laplacian = (across + down) - 4 * load(state, stride)
    saddle, spot = length(across - down, 0.5 * (falling - rising)), abs(laplacian)
    line, bright = np.sqrt(0.5) * (saddle + spot), where(laplacian < 0, 1, 0)
    # A later class has to win by the tolerance, so that rounding never decides a tie.
    best = gradient_weight * gradient(state, stride)[2]
    wins = spot > best + TIE_TOLERANCE
    best, found = where(wins, spot, best), where(wins, 1 + bright, 0)
    wins = line > best + TIE_TOLERANCE
    best, found = where(wins, line, best), where(wins, 3 + bright, found)
    return where(saddle > best + TIE_TOLERANCE, 5, found)


@helper
def angle(state: Pointer, stride: int, pooled_x: Tile, pooled_y: Tile) -> Tile:
    """The angle between the gradient and the pooled `orientation`, in ANGLES equal parts of a right angle."""
    across, down, magnitude = gradient(state, stride)
    x, y = orientation(across, down, magnitude)
    anisotropy = length(pooled_x, pooled_y)
    agreement = x * pooled_x + y * pooled_y + TIE_TOLERANCE * (magnitude + anisotropy)
    level = filled(0)
    for edge in _ANGLE_COSINES:
        level = level + where(agreement < edge * magnitude * anisotropy, 1, 0)
    return level


@helper
def coherence(anisotropy: Tile, magnitude: Tile) -> Tile:
    """How well nearby gradients line up: the pooled orientation's length over the pooled magnitude, in COHERENCES."""
    level = COHERENCES * anisotropy / (magnitude + _FLAT_GRADIENT)
    return where(level < COHERENCES - 1, level, COHERENCES - 1)


@helper
def roughness(magnitude: Tile, later_magnitude: Tile) -> Tile:
    """How many times steeper a state is than a later one, in ROUGHNESSES levels from 1 to 8."""
    level, later = filled(0), later_magnitude + TIE_TOLERANCE
    for edge in _ROUGHNESS_EDGES:
        level = level + where(magnitude > edge * later, 1, 0)
    return level


@helper
def tint(channel: Tile, state: Tile, mean: np.float32) -> Tile:
    """The level of an opponent channel, of TINTS. `state` is the grey less its `mean`."""
    # t / (|t| + c) keeps vivid colours in range, and gives the finest levels to the many that are nearly grey.
    level = (channel / ((state + (mean + np.float32(_DARK_GREY))) / 2 + abs(channel)) + 1) * (TINTS / 2)
    return where(level < 0, 0, where(level < TINTS - 1, level, TINTS - 1))
