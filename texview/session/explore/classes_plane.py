"""Held-out images in the plane in which LDA tells their classes apart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from texview.classifiers.algebra import principal_axes, spectrum
from texview.classifiers.rows import Rows
from texview.models.novelty import lda_space
from texview.session.explore.classes_scores import Fit


class HeldOut(NamedTuple):
    """`places` is (images, 2). With fewer than two `discriminants`, the second axis is the largest other variation."""

    images: np.ndarray
    places: np.ndarray
    predicted: np.ndarray
    discriminants: int


def held_out(fits: Sequence[Fit], class_count: int) -> HeldOut:
    """Each image is placed by the fold that never saw it, in units of the classes' own spread in training."""
    places, centres = zip(*(_in_shared_space(fit, class_count) for fit in fits), strict=True)
    mean_centres = np.mean(centres, axis=0)
    axes = spectrum(mean_centres.T @ mean_centres)[1][:, : min(2, class_count - 1)]
    # An axis has no sign of its own, and the picture must not flip at every move of a slider.
    axes = axes * np.where(np.arange(class_count) @ axes < 0, -1, 1)
    plane = np.vstack(places) @ axes
    if axes.shape[1] < 2:
        plane = _with_other_variation(plane, np.vstack([fit.features for fit in fits]))
    images, predicted = np.concatenate([fit.test for fit in fits]), np.concatenate([fit.predicted for fit in fits])
    return HeldOut(images, plane, predicted, axes.shape[1])


def _in_shared_space(fit: Fit, class_count: int) -> tuple[np.ndarray, np.ndarray]:
    """The held-out images and the class centres, turned so that each centre lies nearest to an axis of its own.

    Every fold has axes of its own. Turned like this, the folds agree, and no distance changes.
    """
    metric, centres = lda_space(fit.pipeline.class_means, fit.pipeline.classifier.lda_weights(fit.rows))
    middle, own_axes = centres.mean(axis=0), np.eye(class_count)[fit.classes]
    left, _, right = np.linalg.svd((centres - middle).T @ own_axes, full_matrices=False)
    places = fit.pipeline.centred(fit.features) @ metric
    return (places - middle) @ left @ right, own_axes.T @ (centres - middle) @ left @ right


def _with_other_variation(line: np.ndarray, features: np.ndarray) -> np.ndarray:
    """The first principal component of what the discriminant leaves, in standard deviations. No label takes part."""
    explained = np.column_stack([line, np.ones(len(line))])
    rest = features - explained @ np.linalg.lstsq(explained, features, rcond=None)[0]
    rows = Rows(rest, np.arange(len(rest)), np.zeros(len(rest), int))
    other = rows.times(principal_axes(rows, 1)).sum(axis=1)
    return np.column_stack([line.sum(axis=1), other / (other.std() or 1) * (-1 if np.sum(other**3) < 0 else 1)])
