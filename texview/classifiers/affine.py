"""What the classifiers share that begin with a linear map, and those among them that begin with PCA."""

import warnings
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from texview.classifiers.algebra import principal_axes, score_discriminant
from texview.classifiers.base import Classifier, Hyperparameters, InnerFold
from texview.classifiers.rows import Rows
from texview.core.archive import StoredArrays
from texview.core.tasks import checkpoint

COMPONENTS = (10, 20, 40, 60, 80, 120, 160, 220, 300)

# Two images for each class are a small data set here, not the regression problem that scikit-learn suspects.
warnings.filterwarnings("ignore", "The number of unique classes is greater than 50%", module="sklearn")


@dataclass(frozen=True, eq=False)
class AffineClassifier(Classifier):
    """Scores are (features − mean) · weights + bias. `discriminant` holds plain LDA's weights on the same data."""

    mean: np.ndarray
    weights: np.ndarray
    bias: np.ndarray
    discriminant: np.ndarray

    def scores(self, features: np.ndarray) -> np.ndarray:
        return np.asarray((features - self.mean) @ self.weights + self.bias)

    def lda_weights(self, rows: Rows) -> np.ndarray:
        return self.discriminant

    def linear_form(self, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.weights, self.bias - self.mean @ self.weights

    def arrays(self) -> dict[str, np.ndarray]:
        return {"mean": self.mean, "weights": self.weights, "bias": self.bias, "discriminant": self.discriminant}

    @classmethod
    def from_arrays(cls, stored: StoredArrays, width: int, classes: int, outputs: range | None = None) -> Self:
        bias = stored.take("bias", [outputs or classes])
        return cls(
            mean=stored.take("mean", [width]),
            weights=stored.take("weights", [width, len(bias)]),
            bias=bias,
            discriminant=stored.take("discriminant", [width, classes]),
        )


class ClassifierOnComponents(AffineClassifier):
    """PCA, and then a step of the subclass's own."""

    @abstractmethod
    def refitted(self, scores: np.ndarray, labels: np.ndarray, chosen: Hyperparameters, seed: int, trial: bool) -> Self:
        """The step after PCA, in place of the LDA that this fit holds. A `trial` may be a rougher one."""

    @classmethod
    def candidates(cls, room: int, earlier: Hyperparameters) -> Sequence[Hyperparameters]:
        # With one image for each class, nothing varies within one, and every component is needed.
        counts = [count for count in COMPONENTS if count < room] or [max(1, room - 1) if room else COMPONENTS[-1]]
        return [{**earlier, "components": count} for count in counts]

    @classmethod
    def fit(cls, rows: Rows, hyperparameters: Hyperparameters, seed: int) -> Self:
        axes = principal_axes(rows, hyperparameters["components"])
        inner = cls._on_scores(rows.times(axes), rows.labels, hyperparameters, seed, trial=False)
        return replace(inner, mean=rows.mean, weights=axes @ inner.weights, discriminant=axes @ inner.discriminant)

    @classmethod
    def trial_scores(cls, fold: InnerFold, hyperparameters: Hyperparameters, seed: int) -> np.ndarray:
        train, test = (side[:, : hyperparameters["components"]] for side in fold.principal_scores)
        return cls._on_scores(train, fold.labels, hyperparameters, seed, trial=True).scores(test)

    @classmethod
    def phrases(cls, hyperparameters: Hyperparameters) -> list[str]:
        return [f"{hyperparameters['components']} components"]

    @classmethod
    def _on_scores(
        cls, scores: np.ndarray, labels: np.ndarray, chosen: Hyperparameters, seed: int, trial: bool
    ) -> Self:
        checkpoint()
        discriminant, bias = score_discriminant(scores, labels, 0)
        lda = cls(np.zeros(scores.shape[1]), discriminant, bias, discriminant)
        # Where the images do not differ at all, there are no scores, and every class ties.
        return lda.refitted(scores, labels, chosen, seed, trial) if scores.size else lda

    @staticmethod
    def _components_text(chosen: Sequence[Hyperparameters]) -> str:
        counts = sorted({choice["components"] for choice in chosen})
        span = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
        return (
            f"The features were reduced to at most {span} principal components, a number chosen by cross-validation "
            "inside each training set."
        )


def unit_of(scores: np.ndarray) -> float:
    """One factor for all components, which keeps their proportions and makes a cost mean the same on any data."""
    return float(1 / np.sqrt(np.mean(np.sum(scores**2, axis=1))))
