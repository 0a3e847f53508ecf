"""What a classifier must offer: candidates, a fit, scores, and arrays to store."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from texview.classifiers.algebra import principal_scores, ridge_discriminant
from texview.classifiers.rows import Rows
from texview.core.archive import StoredArrays
from texview.core.errors import InputError

Hyperparameters = Mapping[str, Any]

_USUAL_RIDGE = 0.3


@dataclass(frozen=True, eq=False)
class InnerFold:
    """One fold inside a training set. `train` and `test` are positions among the `rows`."""

    rows: Rows
    train: np.ndarray
    test: np.ndarray
    # Whatever a classifier works out for one candidate, and can use for another.
    kept: dict[Any, Any] = field(default_factory=dict)

    @property
    def labels(self) -> np.ndarray:
        return np.asarray(self.rows.labels[self.train])

    @cached_property
    def products(self) -> tuple[np.ndarray, np.ndarray]:
        """The inner products of each side with the training side, once centred on that side's mean."""
        gram = self.rows.gram.take(self.train, axis=1)
        gram -= gram[self.train].mean(axis=0)
        gram -= gram.mean(axis=1, keepdims=True)
        return gram[self.train], gram[self.test]

    @cached_property
    def principal_scores(self) -> tuple[np.ndarray, np.ndarray]:
        """Of both sides. This one eigendecomposition serves every number of components."""
        return principal_scores(*self.products)


class Classifier(ABC):
    """The class is the method, and an instance is one fit of it. List a new one in `registry`."""

    name: ClassVar[str]
    title: ClassVar[str]
    short_title: ClassVar[str]
    # Raise it whenever the stored arrays come to mean something else.
    version: ClassVar[int] = 1
    references: ClassVar[tuple[str, ...]] = ()
    tuning_rounds: ClassVar[int] = 1
    # Whether the first candidate stands unless another beats it by more than a standard error.
    prefers_first: ClassVar[bool] = False
    # Whether `fit` heeds the rows' shifts. Otherwise it is given the changed copies as more rows.
    takes_shifts: ClassVar[bool] = False
    augmentation_text: ClassVar[str] = "The copies were added to the training set."

    @classmethod
    def candidates(cls, room: int, earlier: Hyperparameters) -> Sequence[Hyperparameters]:
        """What to try in a round of tuning, after the `earlier` round's winner. The first wins a tie.

        `room` is the number of rows less the number of classes, in the smallest inner training set.
        """
        return [{}]

    @classmethod
    @abstractmethod
    def fit(cls, rows: Rows, hyperparameters: Hyperparameters, seed: int) -> Self: ...

    @classmethod
    def trial_scores(cls, fold: InnerFold, hyperparameters: Hyperparameters, seed: int) -> np.ndarray:
        """The scores of the fold's test side, for tuning."""
        fitted = cls.fit(fold.rows.subset(fold.train), hyperparameters, seed)
        return fitted.scores(fold.rows.subset(fold.test).values)

    @abstractmethod
    def scores(self, features: np.ndarray) -> np.ndarray:
        """(rows, classes); the highest wins."""

    @abstractmethod
    def arrays(self) -> dict[str, np.ndarray]:
        """What a model file stores, by explicit name."""

    @classmethod
    @abstractmethod
    def from_arrays(cls, stored: StoredArrays, width: int, classes: int) -> Self:
        """The reverse of `arrays`, for this many features and classes. Raises ValueError if they do not fit."""

    @classmethod
    @abstractmethod
    def methods_text(cls, chosen: Sequence[Hyperparameters], histograms: bool) -> str:
        """Sentences for a paper, given what each split chose and whether the features are histograms."""

    @classmethod
    def phrases(cls, hyperparameters: Hyperparameters) -> list[str]:
        return [f"{name} = {value:g}" for name, value in hyperparameters.items()]

    def lda_weights(self, rows: Rows) -> np.ndarray:
        """LDA's weights on the rows of this fit. Whatever the classifier, images are compared in LDA's metric."""
        return ridge_discriminant(rows, _USUAL_RIDGE)[0]

    def linear_form(self, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """W and b, where the scores of the features `at` are at · W + b."""
        raise InputError(
            f"the score of {self.title} does not split over pixels: use a linear classifier for an evidence map"
        )
