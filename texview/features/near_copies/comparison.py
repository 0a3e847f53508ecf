"""Laying one thumbnail on another, and deciding whether they show the same pixels or only the same kind of thing."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import fft
from scipy.ndimage import map_coordinates

from texview.features.near_copies.sketch import blurred

# A half, less what measuring it on thumbnails can lose.
_LEAST_OVERLAP = 0.46
_MOST_MAGNIFICATION = 2
_REFINEMENTS = 3
_WORTH_REFINING = 0.4
_ALIGNED = 0.97
_LEAST_CORRELATION = 0.8
_LEAST_LOCAL_CORRELATION = 0.6
_LEAST_AGREEING_SHARE = 0.85
_LEAST_TEXTURED_PIXELS = 200
_CORRELATION_WITHOUT_TEXTURE = 0.99
_LEAST_PHASE_CORRELATION = 0.5
_FREQUENCIES = (0.04, 0.25)
_SHORTEST_PERIOD = 3
# The mismatch of two copies is at most this share of the mismatch of one with itself, a period further on.
_MOST_OF_OWN_MISMATCH = 0.5


class Likeness(NamedTuple):
    """`placement` maps the first thumbnail to the second. `shares` are of each that the other shows."""

    placement: np.ndarray
    shares: tuple[float, float]
    phase_correlation: float


def compare(first: np.ndarray, second: np.ndarray, placement: np.ndarray) -> Likeness | None:
    """How two thumbnails match near a guessed placement, or None if they are not copies."""
    if not 1 / _MOST_MAGNIFICATION**2 < (area_ratio := abs(np.linalg.det(placement))) < _MOST_MAGNIFICATION**2:
        return None
    if area_ratio > 1.1:
        # The work is done on the grid of the more magnified one, so that nothing is aliased.
        found = compare(second, first, np.linalg.inv(placement))
        return found and Likeness(np.linalg.inv(found.placement), found.shares[::-1], found.phase_correlation)
    fixed, moving, grid = first.astype(np.float32), second.astype(np.float32), _grid(first.shape)
    for refinements_left in range(_REFINEMENTS, -1, -1):
        x, y = placement[:2] @ grid
        inside = (np.abs(2 * x + 1 - second.shape[1]) <= second.shape[1]) & (
            np.abs(2 * y + 1 - second.shape[0]) <= second.shape[0]
        )
        shares = inside.mean(), inside.sum() * abs(np.linalg.det(placement)) / second.size
        if max(shares) < _LEAST_OVERLAP:
            return None
        inside = inside.reshape(first.shape)
        pair = np.stack([fixed, map_coordinates(moving, (y, x), order=1, mode="nearest").reshape(first.shape)])
        details = _details(pair, inside)
        correlation = _correlation(*details)
        if correlation < _WORTH_REFINING:
            return None
        if correlation > _ALIGNED or not refinements_left:
            break
        placement = placement @ _refinement(details, inside, grid)
    if correlation < _LEAST_CORRELATION or not _agree_throughout(pair, details, inside, correlation):
        return None
    strength = _phase_correlation(details, inside)
    if strength < _LEAST_PHASE_CORRELATION or _explained_by_repetition(details[0], inside, correlation):
        return None
    return Likeness(placement, (min(1, float(shares[0])), min(1, float(shares[1]))), strength)


@cache
def _grid(shape: tuple[int, int]) -> np.ndarray:
    y, x = np.indices(shape).reshape(2, -1)
    return np.stack([x, y, np.ones_like(x)]).astype(np.float32)


def _details(pair: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """Both pictures without their shading and finest noise, from the pixels inside alone."""
    weighted = np.concatenate([pair, np.ones_like(pair[:1])]) * inside
    fine, coarse = (part[:2] / (part[2] + 1e-6) for part in (blurred(weighted, 0.9), blurred(weighted, 2.2)))
    return np.asarray((fine - coarse) * inside)


def _correlation(one: np.ndarray, other: np.ndarray) -> float:
    return float(np.vdot(one, other) / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-6))


def _refinement(details: np.ndarray, inside: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """One Lucas–Kanade step: the small affine map that best brings the second picture onto the first."""
    fixed, moving = details / np.linalg.norm(details, axis=(1, 2), keepdims=True)
    slopes = np.array(np.gradient((fixed + moving) / 2)[::-1]) * (blurred(inside.astype(np.float32), 0.9) > 0.95)
    jacobian = (slopes.reshape(2, 1, -1) * grid).reshape(6, -1).astype(float)
    step = np.linalg.solve(jacobian @ jacobian.T + 1e-6 * np.eye(6), jacobian @ (fixed - moving).ravel())
    return np.asarray(np.eye(3) + np.vstack([step.reshape(2, 3), np.zeros(3)]))


def _agree_throughout(pair: np.ndarray, details: np.ndarray, inside: np.ndarray, correlation: float) -> bool:
    """Whether the texture itself matches, and not just a ruler, a data bar or the outline of a mask."""
    flat = (blurred(np.abs(pair - blurred(pair, 0.9)), 0.9) < 0.3).all(axis=0) & inside
    textured = inside & (blurred(flat.astype(np.float32), 2.2) < 0.02)
    if textured.sum() < _LEAST_TEXTURED_PIXELS:
        return correlation > _CORRELATION_WITHOUT_TEXTURE
    one, other = details * textured
    both, own, others = blurred(np.stack([one * other, one * one, other * other]), 2.2)[:, textured]
    return bool(np.mean(both > _LEAST_LOCAL_CORRELATION * np.sqrt(own * others)) >= _LEAST_AGREEING_SHARE)


def _phase_correlation(details: np.ndarray, inside: np.ndarray) -> float:
    """Every frequency has its say, so the few strong ones of a weave or a grating cannot decide."""
    shape, weights = _frequency_weights(inside.shape)
    taper = (2 * blurred(np.pad(inside, 4).astype(np.float32), 2.2)[4:-4, 4:-4] - 1).clip(0) ** 2
    one, other = fft.rfft2(details * taper, shape)
    cross = one * other.conj()
    return float(np.vdot(weights, cross.real / (np.abs(cross) + 1e-9)))


@cache
def _frequency_weights(shape: tuple[int, int]) -> tuple[tuple[int, int], np.ndarray]:
    height, width = (fft.next_fast_len(side, real=True) for side in shape)
    frequency = np.hypot(fft.fftfreq(height)[:, None], fft.rfftfreq(width))
    weights = ((frequency > _FREQUENCIES[0]) & (frequency < _FREQUENCIES[1])) / (frequency + 1e-9)
    return (height, width), (weights / weights.sum()).astype(np.float32)


def _explained_by_repetition(detail: np.ndarray, inside: np.ndarray, correlation: float) -> bool:
    """Whether the picture, shifted, matches itself about as well: then any other piece of the pattern would too."""
    shape = [fft.next_fast_len(side * 3 // 2, real=True) for side in detail.shape]
    own, energy, area = fft.rfft2(np.stack([detail, detail * detail, inside], dtype=np.float32), shape)
    products, energies = fft.irfft2(np.stack([own * own.conj(), (energy * area.conj()).real]), shape)
    y, x = (np.abs(fft.fftfreq(side, 1 / side)) for side in shape)
    usable = (energies > 0.4 * energies[0, 0]) & (np.maximum(y[:, None], x) >= _SHORTEST_PERIOD)
    likeness = products / np.maximum(energies, 0.1 * energies[0, 0])
    row, column = np.unravel_index(np.where(usable, likeness, -1).argmax(), likeness.shape)
    best = peak = likeness[row, column]
    # The period is seldom a whole number of pixels, so the peak is taken from a parabola along each axis.
    for line, at in ((likeness[:, column], row), (likeness[row], column)):
        before, after = line[at - 1], line[(at + 1) % len(line)]
        if max(before, after) < peak:
            best += (before - after) ** 2 / (8 * (2 * peak - before - after))
    return bool(1 - correlation + 1e-3 > _MOST_OF_OWN_MISMATCH * (1 - best))
