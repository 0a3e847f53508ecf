"""Codes of 64 bits that differ in few bits between copies, and finding the close ones among millions.

A frame code stands for a whole thumbnail. A keypoint's code stands for the patch round a blob, in the blob's own
direction, so it survives cropping and turning.
"""

from functools import cache

import numpy as np
from scipy.fft import dct

from texview.core.tasks import checkpoint
from texview.features.near_copies.sketch import blurred, sampled

ORIENTATIONS = 8
# `place` is x + iy in the thumbnail, and `axis` the patch's direction times its scale.
KEYPOINT = np.dtype([("code", "u8"), ("image", "i4"), ("place", "c8"), ("axis", "c8"), ("mirrored", "?")])

_FRAME_FREQUENCIES = slice(3, 11)
# A patch still matches when its scale is 8% off, so three scales reach √2.
_SCALES = (1.0, 1.16, 1.35)
_BLOB_SIGMA = 1.1
_KEYPOINTS_AT_A_SCALE = 24
_RINGS = ((2.6, 10), (4.1, 14), (5.6, 18), (7.1, 22))
_PATCH = np.concatenate([r * np.exp(2j * np.pi * (np.arange(n) + 0.5) / n) for r, n in _RINGS]).astype(np.complex64)
# Neighbouring points are alike, so their bits are kept apart: any run of bits then tells the most.
_PATCH = _PATCH[np.arange(64) * 27 % 64]
_MIRRORED_PATCH = np.abs(_PATCH[:, None] - _PATCH.conj()).argmin(axis=1)
_HANDEDNESS = (np.sin(2 * np.angle(_PATCH)) / np.abs(_PATCH)).astype(np.float32)
_ROTATIONS = range(0, 64, 6)
_NEIGHBOURS = 4


def frame_codes(thumbnails: np.ndarray) -> np.ndarray:
    """For each thumbnail, the signs of 64 cosine coefficients, in each of its eight orientations.

    Bit 0 of an orientation reverses x, bit 1 reverses y, and bit 2 then exchanges the two.
    """
    spectra = _cosines(thumbnails.shape[1]) @ thumbnails @ _cosines(thumbnails.shape[2]).T
    reverse = (-1) ** np.arange(_FRAME_FREQUENCIES.start, _FRAME_FREQUENCIES.stop)
    flipped = np.stack(
        [spectra, spectra * reverse, spectra * reverse[:, None], spectra * np.outer(reverse, reverse)], 1
    )
    return _packed(np.concatenate([flipped, flipped.swapaxes(2, 3)], axis=1).reshape(-1, ORIENTATIONS, 64) > 0)


def keypoints(thumbnails: np.ndarray, images: np.ndarray) -> np.ndarray:
    """The clearest blobs of thumbnails of one shape, which are those of the `images`."""
    return np.concatenate([_keypoints_at(scale, thumbnails, images) for scale in _SCALES])


def close_codes(codes: np.ndarray, owners: np.ndarray, most_bits: int) -> tuple[np.ndarray, np.ndarray]:
    """Positions of pairs of codes that differ in few bits, the one with the lower owner first.

    The codes are sorted several times, each time from another bit, and only neighbours are compared. After
    Charikar, "Similarity estimation techniques from rounding algorithms", 2002.
    """
    index_bits = len(codes).bit_length()
    positions, index_mask = np.arange(len(codes), dtype=np.uint64), np.uint64(2**index_bits - 1)
    found = [np.empty(0, np.int64)]
    for rotation in _ROTATIONS:
        checkpoint()
        rotated = codes << rotation | codes >> (64 - rotation) % 64
        order = (np.sort(rotated & ~index_mask | positions) & index_mask).view(np.int64)
        ordered = codes[order]
        for step in range(1, _NEIGHBOURS + 1):
            close = np.flatnonzero(np.bitwise_count(ordered[step:] ^ ordered[:-step]) <= most_bits)
            one, other = order[close], order[close + step]
            gap = owners[other] - owners[one]
            found.append(np.where(gap > 0, one << index_bits | other, other << index_bits | one)[gap != 0])
    pairs = np.sort(np.concatenate(found))
    return np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], 2**index_bits)


def _keypoints_at(scale: float, thumbnails: np.ndarray, images: np.ndarray) -> np.ndarray:
    coarse = blurred(thumbnails, 2 * _BLOB_SIGMA * scale)
    detail = blurred(thumbnails, _BLOB_SIGMA * scale) - coarse
    strength, width = np.abs(detail), thumbnails.shape[2]
    peaks = _local_maxima(strength, margin=int(_RINGS[-1][0] * scale + 1.5))
    left, right, up, down, centre = (strength.take(peaks + step) for step in (-1, 1, -width, width, 0))
    across, along = 2 * centre - left - right, 2 * centre - up - down
    corners = [strength.take(peaks + step) for step in (width + 1, -width - 1, width - 1, 1 - width)]
    twist = (corners[0] + corners[1] - corners[2] - corners[3]) / 4
    # The Hessian's determinant is small along a ridge or an edge, where a peak's place is uncertain.
    determinant = across * along - twist**2
    owner, within = np.divmod(peaks, strength[0].size)
    order = np.lexsort((-determinant, owner))
    best = order[np.arange(len(order)) - np.searchsorted(owner, owner) < _KEYPOINTS_AT_A_SCALE]
    best = best[determinant[best] > 1e-4]
    dx, dy, across, along, twist = (values[best] for values in (right - left, down - up, across, along, twist))
    shift_x = ((along * dx + twist * dy) / (2 * determinant[best])).clip(-0.5, 0.5)
    shift_y = ((across * dy + twist * dx) / (2 * determinant[best])).clip(-0.5, 0.5)
    shift, peaks = (shift_x + 1j * shift_y)[:, None], peaks[best, None]
    ring = _PATCH[np.abs(_PATCH) < _RINGS[1][0] + 0.1][::2] * scale
    offsets = shift + ring
    slope = sampled(coarse, peaks, offsets.real, offsets.imag) @ (ring - ring.mean())
    axis = (scale * np.exp(1j * np.angle(slope))).astype(np.complex64)
    offsets = shift + axis[:, None] * _PATCH
    patches = sampled(detail, peaks, offsets.real, offsets.imag)
    found = np.empty(len(best), KEYPOINT)
    found["mirrored"] = mirrored = patches @ _HANDEDNESS < 0
    signs = patches > 0
    found["code"] = _packed(np.where(mirrored[:, None], signs[:, _MIRRORED_PATCH], signs))
    found["image"], found["axis"] = images[owner[best]], axis
    found["place"] = within[best] % width + 1j * (within[best] // width) + shift[:, 0]
    return found


def _local_maxima(values: np.ndarray, margin: int) -> np.ndarray:
    """Flat positions, in order, of the values that are the greatest of their 3×3 and lie inside the margin."""
    flat, width = values.ravel(), values.shape[2]
    rows = np.maximum(np.maximum(flat[:-2], flat[2:]), flat[1:-1])
    around = np.maximum(np.maximum(rows[: -2 * width], rows[2 * width :]), rows[width:-width])
    inside = np.zeros(values.shape, bool)
    inside[:, margin:-margin, margin:-margin] = True
    inside.ravel()[width + 1 : -width - 1] &= flat[width + 1 : -width - 1] >= np.maximum(around, 0.05)
    return np.flatnonzero(inside)


@cache
def _cosines(size: int) -> np.ndarray:
    return np.asarray(dct(np.eye(size, dtype=np.float32), axis=0)[_FRAME_FREQUENCIES])


def _packed(bits: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(np.packbits(bits, axis=-1)).view("<u8")[..., 0]
