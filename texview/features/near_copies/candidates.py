"""The few pairs of images that are worth comparing, each with a guess at how one lies on the other."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from texview.core.tasks import on_threads, report
from texview.features.near_copies.keys import ORIENTATIONS, close_codes, frame_codes, keypoints

_STAGE = "Looking for copies"
_IMAGES_AT_ONCE = 16
_FRAME_BITS = 10
_KEYPOINT_BITS = 12
_LEAST_AGREEING = 2
# Two matches closer than this, in thumbnail pixels, are one blob at two scales.
_LEAST_APART = 4
_MATCHES_COMPARED = 4


class Candidate(NamedTuple):
    """`placement()` is the 3×3 matrix from (x, y, 1) in the first thumbnail to the second."""

    first: int
    second: int
    placement: Callable[[], np.ndarray]


def candidates(thumbnails: Sequence[np.ndarray], threads: int) -> tuple[Iterator[Candidate], Iterator[Candidate]]:
    """Pairs that may show the same frame, and pairs that may overlap; in each, the likeliest come first."""
    of_shape = defaultdict(list)
    for image, thumbnail in enumerate(thumbnails):
        of_shape[thumbnail.shape].append(image)
    batches = [
        np.array(images[start : start + _IMAGES_AT_ONCE])
        for images in of_shape.values()
        for start in range(0, len(images), _IMAGES_AT_ONCE)
    ]
    frames = np.empty((len(thumbnails), ORIENTATIONS), np.uint64)

    def index(images: np.ndarray) -> np.ndarray:
        stack = np.array([thumbnails[image] for image in images], np.float32)
        frames[images] = frame_codes(stack)
        return keypoints(stack, images)

    points, done = [], 0
    report(_STAGE, done, len(thumbnails))
    for images, found in zip(batches, on_threads(index, batches, threads), strict=True):
        points.append(found)
        done += len(images)
        report(_STAGE, done, len(thumbnails))
    return _same_frames(frames.ravel(), thumbnails), _overlaps(np.concatenate(points))


def _same_frames(codes: np.ndarray, thumbnails: Sequence[np.ndarray]) -> Iterator[Candidate]:
    owners = np.arange(len(codes)) // ORIENTATIONS
    ones, others = close_codes(codes, owners, _FRAME_BITS)
    order = np.argsort(np.bitwise_count(codes[ones] ^ codes[others]), kind="stable")
    order = order[np.sort(np.unique((owners[ones] * len(codes) + owners[others])[order], return_index=True)[1])]

    def to_square(code: int) -> np.ndarray:
        image, orientation = divmod(code, ORIENTATIONS)
        height, width = thumbnails[image].shape
        centred = np.array([[1 / width, 0, 0.5 / width - 0.5], [0, 1 / height, 0.5 / height - 0.5], [0, 0, 1]])
        flipped = centred * [[-1 if orientation & 1 else 1], [-1 if orientation & 2 else 1], [1]]
        return np.asarray(flipped[[1, 0, 2]] if orientation & 4 else flipped)

    def placement(one: int, other: int) -> np.ndarray:
        return np.linalg.solve(to_square(other), to_square(one))

    for one, other in zip(ones[order].tolist(), others[order].tolist(), strict=True):
        yield Candidate(one // ORIENTATIONS, other // ORIENTATIONS, partial(placement, one, other))


class _Matches(NamedTuple):
    """Matched keypoints: near `source`, the second image is the first times `factor`, once mirrored if need be."""

    source: np.ndarray
    target: np.ndarray
    factor: np.ndarray

    def agree(self, one: slice | int, other: slice) -> np.ndarray:
        apart, factor = self.source[other] - self.source[one], self.factor[one]
        error = np.abs(self.target[other] - self.target[one] - apart * (factor + self.factor[other]) / 2)
        return np.asarray((error < 1 + 0.2 * np.abs(apart)) & (np.abs(self.factor[other] / factor - 1) < 0.4))

    def placement(self, own: slice, seed: int, mirrored: bool) -> np.ndarray:
        agreeing = self.agree(seed, own)
        source, target = self.source[own][agreeing], self.target[own][agreeing]
        for _ in range(2):
            centred = source - source.mean()
            factor = np.vdot(centred, target) / (np.vdot(centred, centred) + 1e-6)
            shift = target.mean() - factor * source.mean()
            error = np.abs(factor * source + shift - target)
            kept = error <= max(1, np.sort(error)[len(error) // 2])
            source, target = source[kept], target[kept]
        down = factor * (-1j if mirrored else 1j)
        return np.array([[factor.real, down.real, shift.real], [factor.imag, down.imag, shift.imag], [0, 0, 1]])


def _overlaps(points: np.ndarray) -> Iterator[Candidate]:
    images, flips = points["image"].astype(np.int64), points["mirrored"].copy()
    ones, others = close_codes(points["code"].copy(), images, _KEYPOINT_BITS)
    # A patch that many images share, such as part of a ruler, says little about any two of them.
    shared = np.bincount(np.concatenate([ones, others]), minlength=len(points))
    pairs = (images[ones] << 32) + (images[others] << 1) + (flips[ones] ^ flips[others])
    order = np.argsort(pairs, kind="stable")
    repeated = np.diff(pairs[order], prepend=-1, append=-1) == 0
    order = order[repeated[1:] | repeated[:-1]]
    ones, others, pairs = ones[order], others[order], pairs[order]
    source, axis = (np.where(pairs & 1, part.conj(), part) for part in (points["place"][ones], points["axis"][ones]))
    matches = _Matches(source, points["place"][others], points["axis"][others] / axis)
    support = np.zeros(len(pairs))
    for step in range(1, _MATCHES_COMPARED + 1):
        one, other = slice(None, -step), slice(step, None)
        apart = np.abs(source[one] - source[other]) > _LEAST_APART
        agreeing = (pairs[one] == pairs[other]) & apart & matches.agree(one, other)
        support[one] += agreeing
        support[other] += agreeing
    bounds = np.flatnonzero(np.diff(pairs, prepend=-1, append=-1))
    pair_of = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    votes = np.bincount(pair_of, (support > 0) / (shared[ones] * shared[others]))
    enough = np.flatnonzero(np.bincount(pair_of, support > 0) >= _LEAST_AGREEING)

    def placement(pair: int) -> np.ndarray:
        own = slice(bounds[pair], bounds[pair + 1])
        return matches.placement(own, own.start + int(support[own].argmax()), bool(pairs[own.start] & 1))

    for pair in enough[np.argsort(-votes[enough], kind="stable")].tolist():
        first, second = divmod(int(pairs[bounds[pair]]) >> 1, 2**31)
        yield Candidate(first, second, partial(placement, pair))
