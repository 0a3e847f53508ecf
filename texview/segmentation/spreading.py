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
# A class's score falls by this for each factor of e in the distance from its marks.
_NEARNESS = 4
_MARKS_WEIGHT = 0.2
_MOST_CELLS = 6000
# The weight of the first map, which unlike a linear discriminant can follow a class that has several looks.
# It is trusted by how sure it is on average, and the more so, the less the result is smoothed.
_SURE, _FIRST_MAP, _SMOOTHING = (0.87, 0.94), (1, 6), (1.8, 1.1)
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
    random, chance = np.random.default_rng(0), _MOST_CELLS / sum(sheet.shown.size for sheet in sheets)
    chosen = [(random.random(sheet.shown.shape) < chance) | sheet.marked.any(axis=0) for sheet in sheets]
    rows = np.vstack([sheet.features[cells] for sheet, cells in zip(sheets, chosen, strict=True)])
    marked = np.hstack([sheet.marked[:, cells] for sheet, cells in zip(sheets, chosen, strict=True)])
    marked = _each_summing_to_one(marked)
    best = [one.max(axis=0)[sheet.shown] for one, sheet in zip(first_map, sheets, strict=True)]
    trust, sigma = (float(np.interp(np.concatenate(best).mean(), _SURE, ends)) for ends in (_FIRST_MAP, _SMOOTHING))
    hints = [trust * np.log(blurred_planes(shares, 0.7) + 0.003) for shares in first_map]
    priors, weights = [_nearness(sheet) + hint for sheet, hint in zip(sheets, hints, strict=True)], marked
    for turn in range(_ROUNDS + 1):
        checkpoint()
        # Strokes alone show little of how a class varies.
        axes, bias = discriminant(rows, weights, _RIDGE * (1 if turn else 3))
        shares = [
            _shares(sheet, axes, bias[:, None, None] + prior, sigma)
            for sheet, prior in zip(sheets, priors, strict=True)
        ]
        sure = sureness(np.hstack([one[:, cells] for one, cells in zip(shares, chosen, strict=True)]))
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


def _shares(sheet: Sheet, axes: np.ndarray, bias: np.ndarray, sigma: float) -> np.ndarray:
    scores = (axes @ sheet.features.reshape(sheet.shown.size, -1).T).reshape(sheet.marked.shape)
    totals = sheet.marked.sum(axis=0)
    shares = np.where(totals > 0, sheet.marked / totals.clip(1), softmax(scores + bias) * sheet.shown)
    return np.asarray(blurred_planes(shares, sigma) * sheet.shown)
