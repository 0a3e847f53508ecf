"""A fitted classifier, with the scaling of the features that comes before it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from texview.classifiers.base import Classifier, Hyperparameters
from texview.classifiers.rows import Rows, scaled


@dataclass(frozen=True, eq=False)
class Pipeline:
    """Methods take features as the descriptor gives them. `mean` and the centred `class_means` are of scaled ones."""

    factors: np.ndarray | None
    mean: np.ndarray
    class_means: np.ndarray
    classifier: Classifier

    @classmethod
    def fit(cls, kind: type[Classifier], rows: Rows, hyperparameters: Hyperparameters, seed: int) -> Self:
        return cls(rows.factors, rows.mean, rows.class_means, kind.fit(rows, hyperparameters, seed))

    def centred(self, features: np.ndarray) -> np.ndarray:
        return np.asarray(scaled(features, self.factors) - self.mean)

    def scores(self, features: np.ndarray) -> np.ndarray:
        """(rows, classes); the highest wins."""
        return self.classifier.scores(scaled(features, self.factors))

    def weights_at(self, features: np.ndarray) -> np.ndarray:
        """(features, classes): what each scaled feature of one row is multiplied by in its scores."""
        return self.classifier.linear_form(scaled(features, self.factors))[0]
