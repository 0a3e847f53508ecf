"""Principal components, and then a linear support vector machine for each class against the rest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from texview.classifiers.affine import ClassifierOnComponents, unit_of
from texview.classifiers.base import Hyperparameters
from texview.core.tasks import checkpoint

COSTS = (1.0, 10.0, 100.0, 1000.0)


class Svm(ClassifierOnComponents):
    name, title, short_title = "svm", "PCA + linear SVM", "SVM"
    references = ("Cortes, C. and Vapnik, V. (1995). Support-vector networks. Machine Learning, 20(3), 273–297.",)
    # C first and the component count after it: the full grid takes three times as long.
    tuning_rounds = 2

    @classmethod
    def candidates(cls, room: int, earlier: Hyperparameters) -> Sequence[Hyperparameters]:
        counts = super().candidates(room, earlier)
        return counts if earlier else [{**counts[len(counts) // 2], "cost": cost} for cost in COSTS]

    def refitted(self, scores: np.ndarray, labels: np.ndarray, chosen: Hyperparameters, seed: int, trial: bool) -> Self:
        from sklearn.svm import LinearSVC

        unit, machines = unit_of(scores), []
        for label in range(labels.max() + 1):
            checkpoint()
            machine = LinearSVC(C=chosen["cost"], dual=False, tol=1e-3, max_iter=10_000)
            machines.append(machine.fit(scores * unit, labels == label))
        weights = np.column_stack([machine.coef_[0] for machine in machines]) * unit
        return replace(self, weights=weights, bias=np.array([machine.intercept_[0] for machine in machines]))

    @classmethod
    def phrases(cls, hyperparameters: Hyperparameters) -> list[str]:
        return [*super().phrases(hyperparameters), f"C = {hyperparameters['cost']:g}"]

    @classmethod
    def methods_text(cls, chosen: Sequence[Hyperparameters], histograms: bool) -> str:
        return (
            f"{cls._components_text(chosen)} The classifier was a linear one-against-all support vector machine "
            f"(Cortes and Vapnik, 1995). Its cost C, from {min(COSTS):g} to {max(COSTS):g}, was chosen in the same way."
        )
