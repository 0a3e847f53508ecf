"""A folder's images, described once, in an order that depends on their pixels alone."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from threadpoolctl import ThreadpoolController

from texview.core.errors import FileError
from texview.core.tasks import checkpoint, report
from texview.data.folders.dataset import Sample, Skipped
from texview.features.extraction import nothing_usable
from texview.features.feature_set import FeatureSet, describe_samples
from texview.features.request import FeatureRequest
from texview.sorting.similarity import COMPONENTS, Similarity, similarity_of

_MOST_FITTED = 3000
_IMAGES_AT_ONCE = 1024
_thread_pools = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager:
    """Threads gain little on these narrow matrices, and on a busy machine they wait for each other for long."""
    limit: AbstractContextManager = _thread_pools().limit(limits=1)
    return limit


@dataclass(frozen=True, eq=False)
class Collection:
    """Image i of `similarity` is `images[i]`. They are ordered by a hash of their pixels, as if at random."""

    images: tuple[Sample, ...]
    similarity: Similarity
    skipped: tuple[Skipped, ...] = ()

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        """Each image's place, by its name."""
        return {image.name: number for number, image in enumerate(self.images)}

    def most_like(self, name: str) -> dict[str, float]:
        """Every image's likeness to one of them, from -1 to 1. That one comes first, and the least alike last."""
        if name not in self.numbers:
            raise FileError(name, "cannot be described, so no image can be compared with it")
        order, likeness = self.similarity.most_like(self.numbers[name])
        return {self.images[image].name: value for image, value in zip(order.tolist(), likeness.tolist(), strict=True)}


def collect(images: Sequence[Sample], request: FeatureRequest) -> Collection:
    """Describe images, and find how alike they are. Their labels and names play no part.

    Parameters
    ----------
    images : sequence of Sample
    request : FeatureRequest

    Returns
    -------
    Collection
        Of those that can be described. The rest are in its `skipped`.
    """
    features, skipped = describe_samples(images, replace(request, augment="off"))
    gone = {entry.path for entry in skipped}
    described = [image for image in images if image.path not in gone]
    if not described:
        raise nothing_usable(skipped)
    report("Finding similar images")
    order = np.argsort([facts.digest for facts in features.facts], kind="stable")
    with one_blas_thread():
        similarity = similarity_of(_principal_components(features, order))
    return Collection(tuple(described[image] for image in order), similarity, tuple(skipped))


def _joined(features: FeatureSet, sample: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """What gives images' features, with every channel's side by side. With no labels, nothing can choose among them."""
    widest = sorted(features.variants, key=lambda variant: variant.rows.shape[1])
    channels = list({variant.preparation: variant for variant in widest}.values())
    factors = [each.descriptor.scaling(features.pooled(each, sample).var(axis=0, dtype=float)) for each in channels]
    scale = np.concatenate(factors).astype(np.float32)
    return lambda images: np.hstack([features.pooled(each, images) for each in channels], dtype=np.float32) * scale


def _principal_components(features: FeatureSet, order: np.ndarray) -> np.ndarray:
    rows_of = _joined(features, order[:_MOST_FITTED])
    rows = rows_of(order[:_MOST_FITTED])
    rows -= (mean := rows.mean(axis=0))
    # A few rounds of subspace iteration find the leading axes in a small part of an exact decomposition's time.
    basis = np.random.default_rng(0).standard_normal((len(rows), min(COMPONENTS + 30, *rows.shape)), np.float32)
    for _ in range(3):
        checkpoint()
        basis = np.linalg.qr(rows @ (rows.T @ basis))[0]
    axes = np.linalg.svd(rows.T @ basis, full_matrices=False)[0][:, :COMPONENTS]
    rest = (order[first : first + _IMAGES_AT_ONCE] for first in range(len(rows), len(order), _IMAGES_AT_ONCE))
    return np.concatenate([rows @ axes, *((rows_of(images) - mean) @ axes for images in rest)])
