"""Laying one thumbnail on another, and deciding whether they show the same pixels or only the same kind of thing."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import fft
from scipy.ndimage import label

from texview.features.near_copies.sketch import blurred, sampled

# A half, less what measuring it on thumbnails can lose.
_LEAST_OVERLAP = 0.46
_MOST_MAGNIFICATION = 2
_REFINEMENTS = 2
_WORTH_REFINING = 0.4
_ALIGNED = 0.985
# Turning an image without loss changes at most this share of its thumbnail.
_ROUNDED_OTHERWISE = 0.005
_LEAST_CORRELATION = 0.8
_LEAST_LOCAL_CORRELATION = 0.55
_LEAST_AGREEING_SHARE = 0.85
_FLAT_LEVELS = 2.5
_LEAST_TEXTURED_PIXELS = 200
_CORRELATION_OF_OUTLINES = 0.995
_CORRELATION_OF_PARTICLES = 0.95
_LEAST_PARTICLES = 6
_NEARLY_ALL = 0.97
_LEAST_PHASE_CORRELATION = 0.5
_FREQUENCIES = (0.04, 0.25)
_SHORTEST_PERIOD = 3
_NO_PATTERN = 0.4
# The mismatch of two copies is at most this share of the mismatch of one with itself, a period further on.
_MOST_OF_OWN_MISMATCH = 0.5
_ALIASING = 0.01


class Likeness(NamedTuple):
    """`placement` maps the first thumbnail to the second. `shares` are of each that the other shows."""

    placement: np.ndarray
    shares: tuple[float, float]
    phase_correlation: float


def compare(first: np.ndarray, second: np.ndarray, placement: np.ndarray) -> Likeness | None:
    """How two thumbnails match near a guessed placement, or None if they are not copies."""
    if not 1 / _MOST_MAGNIFICATION**2 < (area_ratio := _area_ratio(placement)) < _MOST_MAGNIFICATION**2:
        return None
    if area_ratio > 1.1:
        # The work is done on the grid of the more magnified one, so that nothing is aliased.
        found = compare(second, first, np.linalg.inv(placement))
        return found and Likeness(np.linalg.inv(found.placement), found.shares[::-1], found.phase_correlation)
    fixed, moving, grid = first.astype(np.float32), second.astype(np.float32), _grid(first.shape)
    height, width = second.shape
    for refinements_left in range(_REFINEMENTS, -1, -1):
        x, y = placement[:2].astype(np.float32) @ grid
        inside = (np.abs(2 * x + 1 - width) <= width) & (np.abs(2 * y + 1 - height) <= height)
        count = np.count_nonzero(inside)
        shares = count / first.size, count * _area_ratio(placement) / second.size
        if max(shares) < _LEAST_OVERLAP:
            return None
        inside = inside.reshape(first.shape)
        laid = sampled(moving, 0, x.clip(0, width - 1.001), y.clip(0, height - 1.001))
        pair = np.array([fixed, laid.reshape(first.shape)])
        if min(shares) > 0.999 and np.mean(np.abs(pair[0] - pair[1]) > 0.1) < _ROUNDED_OTHERWISE and first.any():
            return Likeness(placement, (1.0, 1.0), 1.0)
        details, core = _details(pair, inside)
        correlation = _correlation(*details)
        if correlation < _WORTH_REFINING:
            return None
        if correlation > _ALIGNED or not refinements_left:
            break
        placement = placement @ _refinement(details, core, grid)
    shifted = area_ratio < 0.85 or np.hypot(x.mean() - width / 2, y.mean() - height / 2) > 4
    if correlation < _LEAST_CORRELATION or not _agree_throughout(pair, details, core, shifted):
        return None
    strength = _phase_correlation(details, core)
    if strength < _LEAST_PHASE_CORRELATION or _explained_by_repetition(details[0], core, correlation):
        return None
    if shares[0] < 0.9:
        # A long period may not fit twice into the overlap.
        (detail,), core = _details(fixed[None], np.ones_like(inside))
        if _explained_by_repetition(detail, core, correlation):
            return None
    return Likeness(placement, (min(1, float(shares[0])), min(1, float(shares[1]))), strength)


def _area_ratio(placement: np.ndarray) -> float:
    return float(abs(placement[0, 0] * placement[1, 1] - placement[0, 1] * placement[1, 0]))


@cache
def _grid(shape: tuple[int, int]) -> np.ndarray:
    y, x = np.indices(shape).reshape(2, -1)
    return np.stack([x, y, np.ones_like(x)]).astype(np.float32)


def _details(pictures: np.ndarray, inside: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pictures without their shading and finest noise, and the core of `inside`, where its rim has no effect."""
    weighted = np.concatenate([pictures, np.ones_like(pictures[:1])]) * inside
    fine, coarse = blurred(weighted, 0.9) + 1e-6, blurred(weighted, 2.2) + 1e-6
    core = coarse[-1] > 0.87
    core[:3] = core[-3:] = core[:, :3] = core[:, -3:] = False
    return (fine[:-1] / fine[-1] - coarse[:-1] / coarse[-1]) * core, core


def _correlation(one: np.ndarray, other: np.ndarray) -> float:
    return float(np.vdot(one, other) / np.sqrt(np.vdot(one, one) * np.vdot(other, other) + 1e-9))


def _refinement(details: np.ndarray, inside: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """One Lucas–Kanade step: the small affine map that best brings the second picture onto the first."""
    fixed, moving = (detail.ravel() / np.sqrt(np.vdot(detail, detail)) for detail in details)
    both, counted, width = (fixed + moving) / 4, inside.ravel(), inside.shape[1]
    middle, above, below = slice(width, -width), slice(None, -2 * width), slice(2 * width, None)
    left, right = slice(width - 1, -width - 1), slice(width + 1, 1 - width)
    slopes = np.array([both[right] - both[left], both[below] - both[above]])
    slopes *= counted[left] & counted[right] & counted[above] & counted[below]
    jacobian = (slopes[:, None] * grid[:, middle]).reshape(6, -1)
    step = np.linalg.solve(jacobian @ jacobian.T + 1e-4 * np.eye(6), jacobian @ (fixed - moving)[middle])
    return np.asarray(np.eye(3) + np.vstack([step.reshape(2, 3), np.zeros(3)]))


def _agree_throughout(pair: np.ndarray, details: np.ndarray, inside: np.ndarray, shifted: bool) -> bool:
    """Whether the texture itself matches, and not just a ruler, a data bar or the outline of a mask."""
    steps = np.abs(pair[:, 1:, 1:] - pair[:, :-1, :-1]) + np.abs(pair[:, 1:, :-1] - pair[:, :-1, 1:])
    flat = np.zeros(inside.shape, np.float32)
    flat[1:, 1:] = blurred(steps, 0.7).max(axis=0) < _FLAT_LEVELS
    # An outline lies beside a flat area, and its blur reaches some pixels further.
    textured = inside & (blurred(flat, 3.5) < 0.015)
    if textured.sum() >= _LEAST_TEXTURED_PIXELS:
        return _agreeing_share(details, textured) >= _LEAST_AGREEING_SHARE
    # There is little but outlines. Scattered particles do not match by chance in a shifted view; one shape may.
    scattered = shifted and label(details[0] > details[0].max() / 3)[1] >= _LEAST_PARTICLES
    least = _CORRELATION_OF_PARTICLES if scattered else _CORRELATION_OF_OUTLINES
    return _correlation(*details) > least and _agreeing_share(details, inside & (flat == 0)) > _NEARLY_ALL


def _agreeing_share(details: np.ndarray, counted: np.ndarray) -> float:
    if not counted.any():
        return 0
    # Capped, so that a strong edge does not speak for the faint texture round it.
    cap = np.median(np.abs(details[0, counted]))
    one, other = details.clip(-cap, cap) * counted
    both, own, others = blurred(np.stack([one * other, one * one, other * other]), 2.2)[:, counted]
    return np.count_nonzero(both > _LEAST_LOCAL_CORRELATION * np.sqrt(own * others)) / len(both)


def _phase_correlation(details: np.ndarray, inside: np.ndarray) -> float:
    """Every frequency has its say, so the few strong ones of a weave or a grating cannot decide."""
    shape, weights = _frequency_weights(inside.shape)
    taper = (2 * blurred(inside.astype(np.float32), 2.2) - 1).clip(0) ** 2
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
    wrapped = fft.irfft2(np.abs(fft.rfft2(detail)) ** 2, detail.shape)
    near = _SHORTEST_PERIOD
    if max(wrapped[near : 1 - near].max(), wrapped[:, near : 1 - near].max()) < _NO_PATTERN * wrapped[0, 0]:
        return False
    shape = [fft.next_fast_len(side * 3 // 2, real=True) for side in detail.shape]
    own, energy, area = fft.rfft2(np.stack([detail, detail * detail, inside], dtype=np.float32), shape)
    products, energies = fft.irfft2(np.stack([own * own.conj(), energy * area.conj()]), shape)
    energies = np.sqrt((energies * np.roll(energies[::-1, ::-1], 1, (0, 1))).clip(0))
    y, x = (np.abs(fft.fftfreq(side, 1 / side)) for side in shape)
    usable = (energies > 0.3 * energies[0, 0]) & (np.maximum(y[:, None], x) >= _SHORTEST_PERIOD)
    likeness = products / np.maximum(energies, 0.1 * energies[0, 0])
    row, column = np.unravel_index(np.where(usable, likeness, -1).argmax(), likeness.shape)
    best = peak = likeness[row, column]
    # The period is seldom a whole number of pixels, so the peak is taken from a parabola along each axis.
    for line, at in ((likeness[:, column], row), (likeness[row], column)):
        before, after = line[at - 1], line[(at + 1) % len(line)]
        if max(before, after) < peak:
            best += (before - after) ** 2 / (8 * (2 * peak - before - after))
    return bool(1 - correlation + _ALIASING > _MOST_OF_OWN_MISMATCH * (1 - best))
