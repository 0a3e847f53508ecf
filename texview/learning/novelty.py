"""How ambiguous an image is, and how unlike everything that was learnt."""

from dataclasses import dataclass

import numpy as np

from texview.learning.algebra import Rows, principal_axes, spectrum
from texview.learning.classifiers import Classifier

_MAX_AXES = 100
# The shares of held-out images that each test marks. Together they stay clear of one in twenty.
_MARKED = (0.025, 0.005)


@dataclass(frozen=True, eq=False)
class Landscape:
    """Where the training images lie, for centred features.

    `metric` maps them to LDA's space, where the classes have their `centres` and spread equally in all directions.
    `axes` are their leading principal axes.
    """

    metric: np.ndarray
    centres: np.ndarray
    axes: np.ndarray

    def measures(self, centred: np.ndarray) -> np.ndarray:
        """Two columns: the nearest class's distance over the second nearest's, and the distance from the axes' span."""
        places = centred @ self.metric
        squares = np.sum(places**2, axis=1)[:, None] - 2 * places @ self.centres.T + np.sum(self.centres**2, axis=1)
        nearest, second = np.sqrt(np.partition(squares, 1, axis=1)[:, :2].clip(1e-24)).T
        outside = np.linalg.norm(centred - centred @ self.axes @ self.axes.T, axis=1)
        return np.column_stack([nearest / second, outside])


def lda_space(classifier: Classifier, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """The `metric` and `centres` of a Landscape."""
    class_scores = rows.class_means @ classifier.discriminant
    values, vectors = spectrum((class_scores + class_scores.T) / 2)
    whitening = (vectors / np.sqrt(values))[:, : len(class_scores) - 1]
    return classifier.discriminant @ whitening, class_scores @ whitening


def survey(classifier: Classifier, rows: Rows) -> Landscape:
    return Landscape(*lda_space(classifier, rows), principal_axes(rows, min(_MAX_AXES, len(rows) // 2)))


def fit_limits(held_out: np.ndarray) -> np.ndarray:
    """For each measure, the value that few held-out images of the known classes exceed."""
    limits = []
    for values, share in zip(held_out.T, _MARKED, strict=True):
        # The conformal quantile: a new image exceeds it with no more than that probability, given enough images.
        rank = int(np.ceil((len(values) + 1) * (1 - share)))
        limits.append(np.sort(values)[min(rank, len(values)) - 1])
    return np.maximum(limits, 1e-6)


def doubt(measures: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """The score behind `unsure`: above 1, an image is marked."""
    return np.asarray((measures / limits).max(axis=1))
