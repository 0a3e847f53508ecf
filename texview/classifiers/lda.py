"""Principal components, and then linear discriminant analysis: the papers' main classifier."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from texview.classifiers.affine import ClassifierOnComponents
from texview.classifiers.base import Hyperparameters

FISHER = (
    "Fisher, R. A. (1936). The use of multiple measurements in taxonomic problems. Annals of Eugenics, 7(2), 179–188."
)


class Lda(ClassifierOnComponents):
    name, title, short_title = "lda", "PCA + LDA", "LDA"
    references = (FISHER,)

    def refitted(self, scores: np.ndarray, labels: np.ndarray, chosen: Hyperparameters, seed: int, trial: bool) -> Self:
        return self

    @classmethod
    def methods_text(cls, chosen: Sequence[Hyperparameters], histograms: bool) -> str:
        return (
            f"{cls._components_text(chosen)} The classifier was linear discriminant analysis (Fisher, 1936) with "
            "equal priors."
        )
