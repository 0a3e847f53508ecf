"""Linear discriminant analysis on all features, steadied by a ridge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from texview.classifiers.affine import AffineClassifier
from texview.classifiers.algebra import discriminant, ridge_discriminant, solve_positive, within_scatter
from texview.classifiers.base import Hyperparameters, InnerFold
from texview.classifiers.experts import Experts, weightings
from texview.classifiers.lda import FISHER
from texview.classifiers.rows import Rows, averaging
from texview.classifiers.shifted_scatter import ShiftedScatter
from texview.core.archive import StoredArrays

# Multiples of the mean within-class variance, from the middle outwards.
RIDGES = (0.3, 1.0, 0.1, 3.0, 0.03, 10.0)
# Powers of the ratio of squared distances: a quarter moves a mean halfway, on a log scale.
_PULLS = np.linspace(0.25, 0, 11)
_LEAST_SHARE = 0.35


@dataclass(frozen=True, eq=False)
class ShrinkageLda(AffineClassifier):
    """With changed copies, it has `experts` beside its own fit, and its `discriminant` allows for every change."""

    experts: Experts | None = None

    name, title, short_title = "shrinkage-lda", "Shrinkage LDA", "Shrinkage LDA"
    references = (
        FISHER,
        "Friedman, J. H. (1989). Regularized discriminant analysis. Journal of the American Statistical Association, "
        "84(405), 165–175.",
    )
    prefers_first = takes_shifts = True
    augmentation_text = (
        "A further discriminant was fitted for each kind of change, with the differences between the copies' features "
        "and their originals' added to the within-class scatter. A ridge regression, trained to recognise the kind of "
        "change, weighted the discriminants' scores for each image."
    )

    @classmethod
    def candidates(cls, room: int, earlier: Hyperparameters) -> Sequence[Hyperparameters]:
        return [{"ridge": ridge, "pull": pull} for pull in (True, False) for ridge in RIDGES]

    @classmethod
    def fit(cls, rows: Rows, hyperparameters: Hyperparameters, seed: int) -> Self:
        def finished(weights: np.ndarray, bias: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return pulled(weights, rows.class_means) if hyperparameters["pull"] else (weights, bias)

        unpulled = ridge_discriminant(rows, hyperparameters["ridge"])
        plain = finished(*unpulled)
        if not rows.shifts:
            return cls(rows.mean, *plain, unpulled[0])
        even, *fits = ShiftedScatter(rows, hyperparameters["ridge"]).discriminants(weightings(rows.shifts, len(rows)))
        return cls(rows.mean, *plain, even[0], Experts.of(rows, plain, [finished(*fit) for fit in fits]))

    def scores(self, features: np.ndarray) -> np.ndarray:
        plain = super().scores(features)
        if not (experts := self.experts):
            return plain
        centred = features - self.mean
        each = np.concatenate([[plain], centred @ experts.weights + experts.biases[:, None]])
        return np.asarray(np.einsum("re,erc->rc", experts.shares(centred), each))

    def linear_form(self, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if not (experts := self.experts):
            return super().linear_form(at)
        plain, *shares = experts.shares((at - self.mean)[None])[0]
        weights = plain * self.weights + np.tensordot(shares, experts.weights, 1)
        return weights, plain * self.bias + shares @ experts.biases - self.mean @ weights

    def arrays(self) -> dict[str, np.ndarray]:
        return super().arrays() | (self.experts.arrays() if self.experts else {})

    @classmethod
    def from_arrays(cls, stored: StoredArrays, width: int, classes: int, outputs: range | None = None) -> Self:
        plain = super().from_arrays(stored, width, classes)
        return replace(plain, experts=Experts.from_arrays(stored, width, classes)) if "gate" in stored else plain

    @classmethod
    def trial_scores(cls, fold: InnerFold, hyperparameters: Hyperparameters, seed: int) -> np.ndarray:
        if (ridge := hyperparameters["ridge"]) not in fold.kept:
            fold.kept[ridge] = _projected(fold, ridge)
        means, test = fold.kept[ridge]
        weights, bias = discriminant(means, np.bincount(fold.labels), np.eye(len(means)))
        if hyperparameters["pull"]:
            weights, bias = pulled(weights, means)
        return np.asarray(test @ weights + bias)

    @classmethod
    def phrases(cls, hyperparameters: Hyperparameters) -> list[str]:
        return [f"ridge {hyperparameters['ridge']:.2g}", *["pulled means"] * hyperparameters["pull"]]

    @classmethod
    def methods_text(cls, chosen: Sequence[Hyperparameters], histograms: bool) -> str:
        count = sum(choice["pull"] for choice in chosen)
        where = "every split" if count == len(chosen) else f"{count} of {len(chosen)} splits"
        pull = (
            f" In {where}, that cross-validation also kept pulled means: the class means were moved up to halfway, on "
            "a log scale, to one Mahalanobis distance from their centre."
        )
        return (
            "The classifier was linear discriminant analysis (Fisher, 1936) with equal priors, regularised by a ridge "
            f"on the within-class covariance (Friedman, 1989). The ridge, from {min(RIDGES):g} to {max(RIDGES):g} "
            "times the mean within-class variance, was chosen by cross-validation inside each training set."
        ) + pull * (count > 0)


def _projected(fold: InnerFold, ridge: float) -> tuple[np.ndarray, np.ndarray]:
    """The class means and the test side, times (total scatter + ridge)⁻¹ meansᵀ. That is all that LDA needs of them."""
    (inner, cross), average = fold.products, averaging(fold.labels)
    with_means = inner @ average
    within = within_scatter(np.trace(inner), np.einsum("ic,ic->c", average, with_means), np.bincount(fold.labels))
    shares = solve_positive(inner.copy(), ridge * within / fold.rows.width, average - average.mean(axis=0))
    return with_means.T @ shares, cross @ shares


def pulled(weights: np.ndarray, means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """LDA's weights and biases once the class means are moved halfway to one distance from their own centre.

    New specimens tend to fall short of a far-out class's mean, and would be lost to the classes near the centre.
    They move less far if any class would keep under _LEAST_SHARE of the way from its own mean to another's.
    """
    centre = means.mean(axis=0)
    weights = weights - weights.mean(axis=1, keepdims=True)
    squares = np.einsum("cf,fc->c", means - centre, weights).clip(1e-30)
    at_means = (means - centre) @ weights
    for power in _PULLS:
        factors = (squares.mean() / squares) ** power
        scores = at_means * factors - factors**2 * squares / 2
        leads = scores.diagonal()[:, None] - scores
        if (leads >= _LEAST_SHARE * (leads + leads.T)).all():
            break
    return weights * factors, -factors * (centre @ weights) - factors**2 * squares / 2
