"""Linear discriminant analysis on all features, steadied by a ridge."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from texview.classifiers.affine import AffineClassifier
from texview.classifiers.algebra import discriminant, ridge_discriminant, solve_positive, within_scatter
from texview.classifiers.base import Hyperparameters, InnerFold
from texview.classifiers.lda import FISHER
from texview.classifiers.rows import Rows, averaging

# Multiples of the mean within-class variance, from the middle outwards.
RIDGES = (0.3, 1.0, 0.1, 3.0, 0.03, 10.0)
# Powers of the ratio of squared distances: a quarter moves a mean halfway, on a log scale.
_PULLS = np.linspace(0.25, 0, 11)
_LEAST_SHARE = 0.35


class ShrinkageLda(AffineClassifier):
    name, title, short_title = "shrinkage-lda", "Shrinkage LDA", "Shrinkage LDA"
    references = (
        FISHER,
        "Friedman, J. H. (1989). Regularized discriminant analysis. Journal of the American Statistical Association, "
        "84(405), 165–175.",
    )
    prefers_first = takes_shifts = True

    @classmethod
    def candidates(cls, room: int, earlier: Hyperparameters) -> Sequence[Hyperparameters]:
        return [{"ridge": ridge, "pull": pull} for pull in (True, False) for ridge in RIDGES]

    @classmethod
    def fit(cls, rows: Rows, hyperparameters: Hyperparameters, seed: int) -> Self:
        plain, bias = ridge_discriminant(rows, hyperparameters["ridge"])
        weights, bias = pulled(plain, rows.class_means) if hyperparameters["pull"] else (plain, bias)
        return cls(rows.mean, weights, bias, plain)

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
