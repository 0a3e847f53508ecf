"""Spreading a few strokes over the broad areas that they lie in, cell by cell."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import distance_transform_edt

from texview.core.tasks import checkpoint
from texview.descriptors.kernels.dense import blurred
from texview.segmentation.perceptron import softmax

_ROUNDS = 5
_RIDGE = 0.2
_SMOOTHING = 1.8
# A class's score falls by this for each factor of e in the distance from its marks.
_NEARNESS = 4
_MARKS_WEIGHT = 0.2
_MOST_CELLS = 6000
# The weight of the first map, which unlike a linear discriminant can follow a class that has several looks.
_FIRST_MAP = 3
# Strokes make classes look far apart. Scores are scaled down to this typical gap, so that the rest still has a say.
_LARGEST_GAP = 20


@dataclass(frozen=True, eq=False)
class Sheet:
    """One image's cells: their (rows, columns, n) features, (classes, rows, columns) marked pixels, and visibility."""

    features: np.ndarray
    marked: np.ndarray
    shown: np.ndarray


def blurred_planes(planes: np.ndarray, sigma: float) -> np.ndarray:
    return np.stack([blurred(plane, sigma) for plane in planes])


def spread_marks(sheets: Sequence[Sheet], first_map: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Each sheet's (classes, rows, columns) shares, given those of a first map.

    A linear discriminant is fitted to the marked cells, and then again and again to the cells that it is sure of.
    """
    features = np.concatenate([sheet.features.reshape(-1, sheet.features.shape[2]) for sheet in sheets])
    marked = np.hstack([sheet.marked.reshape(len(sheet.marked), -1) for sheet in sheets])
    chosen = np.random.default_rng(0).random(len(features)) < _MOST_CELLS / len(features)
    chosen |= marked.any(axis=0)
    rows, marked = features[chosen], _each_summing_to_one(marked[:, chosen])
    hints = [_FIRST_MAP * np.log(blurred_planes(shares, 0.7) + 0.003) for shares in first_map]
    priors, weights = [_nearness(sheet) + hint for sheet, hint in zip(sheets, hints, strict=True)], marked
    for turn in range(_ROUNDS + 1):
        checkpoint()
        # Strokes alone show little of how a class varies.
        axes, bias = discriminant(rows, weights, _RIDGE * (1 if turn else 3))
        shares = [
            _shares(sheet, axes, bias[:, None, None] + prior) for sheet, prior in zip(sheets, priors, strict=True)
        ]
        sure = np.hstack([sureness(one).reshape(len(one), -1) for one in shares])[:, chosen]
        weights = _each_summing_to_one((1 - _MARKS_WEIGHT) * _each_summing_to_one(sure) + _MARKS_WEIGHT * marked)
    return shares


def sureness(shares: np.ndarray) -> np.ndarray:
    """The weight of each cell as an example of the class that wins it."""
    return np.asarray(np.square(np.square(shares)) * (shares == shares.max(axis=0)))


def _each_summing_to_one(weights: np.ndarray) -> np.ndarray:
    return np.asarray(weights / weights.sum(axis=1, keepdims=True).clip(1e-9))


def _nearness(sheet: Sheet) -> np.ndarray:
    """A class that is marked only in other images counts as being a whole side away."""
    far = np.full(sheet.shown.shape, max(sheet.shown.shape))
    distances = [distance_transform_edt(plane == 0) if plane.any() else far for plane in sheet.marked]
    return np.asarray(-_NEARNESS * np.log(2 + np.array(distances, np.float32)))


def discriminant(
    rows: np.ndarray, weights: np.ndarray, ridge: float, largest_gap: float = _LARGEST_GAP
) -> tuple[np.ndarray, np.ndarray]:
    """Axes and a bias for each class, whose row of `weights` sums to 1."""
    means = weights @ rows
    scatter = ((rows.T * weights.sum(axis=0)) @ rows - means.T @ means) / len(means)
    scatter[np.diag_indices_from(scatter)] += ridge * max(scatter.diagonal().mean(), 1e-4)
    axes = np.linalg.solve(scatter, means.T).T
    scores = axes @ means.T
    gaps = scores.diagonal()[:, None] + scores.diagonal() - 2 * scores
    axes /= max(1, np.median(gaps[np.triu_indices(len(gaps), 1)]) / 2 / largest_gap)
    return axes, -0.5 * np.sum(axes * means, axis=1)


def _shares(sheet: Sheet, axes: np.ndarray, bias: np.ndarray) -> np.ndarray:
    scores = (axes @ sheet.features.reshape(sheet.shown.size, -1).T).reshape(sheet.marked.shape)
    totals = sheet.marked.sum(axis=0)
    shares = np.where(totals > 0, sheet.marked / totals.clip(1), softmax(scores + bias) * sheet.shown)
    return np.asarray(blurred_planes(shares, _SMOOTHING) * sheet.shown)
