"""How ambiguous an image is, and how unlike everything that was learnt."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from texview.classifiers.algebra import principal_axes, spectrum
from texview.classifiers.rows import Rows, averaging
from texview.core.archive import LARGEST, StoredArrays
from texview.core.limits import Limit

_MAX_AXES = 30
_MOST_SHIFTS = 600
# The share of held-out images that are marked. It leaves room for chance below one in twenty.
_MARKED = 0.03
_COPIES_MARKED = 0.1
# So is an image whose residual is this many standard deviations above the usual.
_FAR_OUT = 2.75
# An image whose two nearest classes are this close to equally far is marked, whatever else is true of it.
_NEAR_TIE = 0.97
# This close, an image that is marked is said to lie between them.
_CLOSE_CALL = 0.6
# Keeps a logarithm from making much of differences near zero.
_FLOOR = 0.05
# The least spread credited to a measure: with two classes, the angle is always zero.
_LEAST_SPREAD = 0.05


@dataclass(frozen=True, eq=False)
class NoveltyDetector:
    """Where the training images lie, for centred features.

    `metric` maps them to LDA's space, where the classes have their `centres` and spread equally in all directions.
    `axes` are their leading principal axes, and `residuals` each class's usual log distance from those.
    """

    metric: np.ndarray
    centres: np.ndarray
    axes: np.ndarray
    residuals: np.ndarray

    @classmethod
    def fit(cls, rows: Rows, lda_weights: np.ndarray) -> Self:
        # With as many axes as features, nothing would be left over to measure.
        axes = principal_axes(rows, min(_MAX_AXES, len(rows) // 4, rows.width // 2))
        axes = np.hstack([axes, _axes_of_shifts(rows, axes)])
        residuals = np.concatenate([_log_residuals(chunk, axes) for _, chunk in rows.centred_chunks()])
        return cls(*lda_space(rows.class_means, lda_weights), axes, residuals @ averaging(rows.labels))

    def arrays(self) -> dict[str, np.ndarray]:
        return {"metric": self.metric, "centres": self.centres, "axes": self.axes, "residuals": self.residuals}

    @classmethod
    def from_arrays(cls, stored: StoredArrays, width: int, classes: int) -> Self:
        metric = stored.take("metric", [width, range(classes)])
        return cls(
            metric=metric,
            centres=stored.take("centres", [classes, metric.shape[1]]),
            axes=stored.take("axes", [width, range(2 * _MAX_AXES + 1)]),
            residuals=stored.take("residuals", [classes]),
        )

    def measures(self, centred: np.ndarray) -> np.ndarray:
        """Three logarithms for each row, all of which grow as it gets stranger.

        They are of the nearest class's distance over the second nearest's; of the angle to that class, seen from the
        middle of the data; and of the distance from the axes, over that class's usual one.
        """
        places = centred @ self.metric
        products, own, theirs = places @ self.centres.T, np.sum(places**2, axis=1), np.sum(self.centres**2, axis=1)
        squares = (own[:, None] - 2 * products + theirs).clip(1e-24)
        best = squares.argmin(axis=1)
        nearest, second = np.sqrt(np.partition(squares, 1, axis=1)[:, :2]).T
        cosine = products[np.arange(len(best)), best] / np.sqrt(own * theirs[best]).clip(1e-24)
        shape = np.log(_FLOOR + np.column_stack([nearest / second, np.sqrt((1 - cosine).clip(0))]))
        return np.column_stack([shape, _log_residuals(centred, self.axes) - self.residuals[best]])


def _axes_of_shifts(rows: Rows, axes: np.ndarray) -> np.ndarray:
    """The main directions, beyond the images' own, in which the changes that were trained on move an image."""
    shifts = rows.shift_values
    shifts = shifts[:: len(shifts) // _MOST_SHIFTS + 1].astype(float)
    if not (count := min(_MAX_AXES, len(shifts) // 4, rows.width // 4)):
        return axes[:, :0]
    shifts -= shifts @ axes @ axes.T
    values, vectors = spectrum(shifts @ shifts.T)
    return np.asarray(shifts.T @ (vectors[:, :count] / np.sqrt(values[:count])))


def _log_residuals(centred: np.ndarray, axes: np.ndarray) -> np.ndarray:
    return np.asarray(np.log(1e-6 + np.linalg.norm(centred - centred @ axes @ axes.T, axis=1)))


def lda_space(class_means: np.ndarray, lda_weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `metric` and `centres` of a NoveltyDetector."""
    class_scores = class_means @ lda_weights
    values, vectors = spectrum((class_scores + class_scores.T) / 2)
    whitening = (vectors / np.sqrt(values))[:, : len(class_scores) - 1]
    return lda_weights @ whitening, class_scores @ whitening


@dataclass(frozen=True)
class DoubtLimits:
    """`weights` give the detector's three measures an equal say in a sum, whose limit is `combined`.

    `residual` is the limit for the third measure alone.
    """

    weights: tuple[float, ...]
    combined: float
    residual: float

    @classmethod
    def fit(cls, held_out: np.ndarray, copies: np.ndarray) -> Self:
        """From the measures of held-out images, and of their changed copies, most of which must pass too."""
        spreads = held_out.std(axis=0).clip(_LEAST_SPREAD)
        weights = 1 / spreads / np.sum(1 / spreads)
        # The conformal quantile: given enough images, a new one exceeds it with no more than that probability.
        rank = min(len(held_out), int(np.ceil((len(held_out) + 1) * (1 - _MARKED))))
        combined, residuals = np.sort(held_out @ weights)[rank - 1] + 1e-9, held_out[:, 2]
        far_out = max(residuals.mean() + _FAR_OUT * spreads[2], np.quantile(residuals, 1 - _MARKED / 4))
        if len(copies):
            combined = max(combined, np.quantile(copies @ weights, 1 - _COPIES_MARKED))
            far_out = max(far_out, np.quantile(copies[:, 2], 1 - _COPIES_MARKED))
        return cls(tuple(weights.tolist()), float(combined), float(far_out))

    def is_between_classes(self, measures: np.ndarray) -> bool:
        """For one image's measures: whether two classes are about equally near, as against all being far."""
        return bool(measures[0] > np.log(_FLOOR + _CLOSE_CALL) and measures[2] <= self.residual)

    def doubt(self, measures: np.ndarray) -> np.ndarray:
        """The score behind `unsure`: above 1, an image is marked."""
        excess = measures @ self.weights - self.combined
        # With few classes, a stranger can still lie right on one of them in LDA's space. So two tests also count alone.
        alone = np.maximum(measures[:, 0] - np.log(_FLOOR + _NEAR_TIE), measures[:, 2] - self.residual)
        return np.exp(np.where(alone > 0, np.maximum(excess, alone), excess).clip(max=50))

    def record(self) -> dict[str, Any]:
        return {"weights": self.weights, "combined": self.combined, "residual": self.residual}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        check = Limit("a limit of its doubt", -LARGEST, LARGEST).check
        first, second, third = map(check, record["weights"])
        return cls((first, second, third), check(record["combined"]), check(record["residual"]))
