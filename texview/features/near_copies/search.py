"""The search for copies among the sketches of a folder."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from threadpoolctl import threadpool_limits

from texview.core.tasks import checkpoint
from texview.core.workers import thread_count
from texview.features.cache import FeatureCache
from texview.features.near_copies.candidates import candidates
from texview.features.near_copies.comparison import Likeness, compare
from texview.features.near_copies.sketch import Sketch

IDENTICAL = "identical"
_OVERLAPPING = "overlapping"
# Part of the cache key: raise it when the search would find other pairs.
_VERSION = 1
# An image is given up after this many candidates in vain, which keeps the work in step with the number of images.
_MOST_MISSES = 2
_WHOLE = 0.98


class CopyPair(NamedTuple):
    """Two images, by position, that show the same pixels.

    `kind` says how they differ, as in "turned, resized". `overlap` is the share of the smaller view that the other
    shows too, and `strength` their phase correlation there, of 1.
    """

    first: int
    second: int
    kind: str
    overlap: float
    strength: float

    @property
    def same_picture(self) -> bool:
        """Whether one was made from the other, as against two views that each show something of their own."""
        return not self.kind.startswith(_OVERLAPPING)


def find_copies(
    sketches: Sequence[bytes], digests: Sequence[str], cache: FeatureCache | None = None, jobs: int | None = None
) -> tuple[CopyPair, ...]:
    """Find the images that are identical, turned, mirrored, saved again, resized, or overlap by half or more.

    Parameters
    ----------
    sketches
        What `sketch` gave for each image.
    digests
        For each image, a text that only identical images share.
    cache
        Where the answer is kept for the next search of the same images.
    jobs
        The number of threads; every core by default.

    Returns
    -------
    Just enough pairs to link each set of copies: n - 1 for a set of n.
    """
    originals: dict[str, int] = {}
    pairs = [
        CopyPair(original, image, IDENTICAL, 1.0, 1.0)
        for image, digest in enumerate(digests)
        if (original := originals.setdefault(digest, image)) != image
    ]
    # In order of content, so that renaming or relabelling changes neither the answer nor its place in the cache.
    distinct = [originals[digest] for digest in sorted(originals)]
    for pair in _remembered([sketches[image] for image in distinct], cache, jobs):
        first, second = sorted((distinct[pair.first], distinct[pair.second]))
        pairs.append(pair._replace(first=first, second=second))
    return tuple(sorted(pairs))


def _remembered(sketches: Sequence[bytes], cache: FeatureCache | None, jobs: int | None) -> list[CopyPair]:
    if len(sketches) < 2:
        return []
    key = hashlib.sha256(f"copies {_VERSION}".encode())
    for stored in sketches:
        key.update(stored)
    if cache and (entry := cache.get(key.hexdigest())):
        return [CopyPair(*pair) for pair in json.loads(entry)]
    with threadpool_limits(1):
        pairs = list(_near_copies([Sketch.of(stored) for stored in sketches], thread_count(jobs)))
    if cache:
        cache.put(key.hexdigest(), json.dumps(pairs).encode())
    return pairs


def _near_copies(sketches: Sequence[Sketch], threads: int) -> Iterator[CopyPair]:
    thumbnails, sets = [sketch.thumbnail for sketch in sketches], DisjointSet(range(len(sketches)))
    for likeliest_first in candidates(thumbnails, threads):
        misses: Counter[int] = Counter()
        for first, second, placement in likeliest_first:
            if max(misses[first], misses[second]) >= _MOST_MISSES or sets.connected(first, second):
                continue
            checkpoint()
            if likeness := compare(thumbnails[first], thumbnails[second], placement()):
                sets.merge(first, second)
                kind = _kind(sketches[first], sketches[second], likeness)
                yield CopyPair(
                    first, second, kind, round(max(likeness.shares), 2), round(likeness.phase_correlation, 2)
                )
            else:
                misses.update((first, second))


def _kind(first: Sketch, second: Sketch, likeness: Likeness) -> str:
    steps = [np.divide((sketch.width, sketch.height), sketch.thumbnail.shape[::-1]) for sketch in (first, second)]
    in_pixels = steps[1][:, None] * likeness.placement[:2, :2] / steps[0]
    scales = np.linalg.norm(in_pixels, axis=0)
    mirrored = np.linalg.det(in_pixels) < 0
    changes = {
        "cropped": min(likeness.shares) < _WHOLE <= max(likeness.shares),
        _OVERLAPPING: max(likeness.shares) < _WHOLE,
        "mirrored": mirrored,
        "turned": not mirrored and in_pixels[0, 0] < 0.999 * scales[0],
        "resized": np.abs(scales - 1).max() > 0.02,
    }
    return ", ".join(change for change, found in changes.items() if found) or "saved again"
