"""Principal components, and then a random forest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from texview.classifiers.affine import COMPONENTS, ClassifierOnComponents, unit_of
from texview.classifiers.base import Classifier, Hyperparameters
from texview.classifiers.forest import MAX_TREES, Forest, grow_forest
from texview.core.archive import StoredArrays

_TRIAL_TREES = 50


@dataclass(frozen=True, eq=False)
class RandomForest(ClassifierOnComponents):
    """The linear map gives the components, on which the forest votes. Images that do not differ grow none."""

    forest: Forest | None = None

    name, title, short_title = "rf", "PCA + random forest", "Forest"
    references = ("Breiman, L. (2001). Random forests. Machine Learning, 45(1), 5–32.",)

    def refitted(self, scores: np.ndarray, labels: np.ndarray, chosen: Hyperparameters, seed: int, trial: bool) -> Self:
        unit, count = unit_of(scores), scores.shape[1]
        forest = grow_forest(scores * unit, labels, seed, _TRIAL_TREES if trial else MAX_TREES)
        return replace(self, weights=np.eye(count) * unit, bias=np.zeros(count), forest=forest)

    def scores(self, features: np.ndarray) -> np.ndarray:
        values = super().scores(features)
        return self.forest.votes(values, self.discriminant.shape[1]) if self.forest else values

    def linear_form(self, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return Classifier.linear_form(self, at)

    def arrays(self) -> dict[str, np.ndarray]:
        return super().arrays() | (self.forest.arrays() if self.forest else {})

    @classmethod
    def from_arrays(cls, stored: StoredArrays, width: int, classes: int, outputs: range | None = None) -> Self:
        if "roots" not in stored:
            return super().from_arrays(stored, width, classes)
        linear = super().from_arrays(stored, width, classes, range(1, max(COMPONENTS) + 1))
        return replace(linear, forest=Forest.from_arrays(stored, len(linear.bias), classes))

    @classmethod
    def methods_text(cls, chosen: Sequence[Hyperparameters], histograms: bool) -> str:
        return (
            f"{cls._components_text(chosen)} The classifier was a random forest (Breiman, 2001), grown until its "
            f"out-of-bag error settled, to at most {MAX_TREES} trees."
        )
