"""The four classifiers, fitted with settings already chosen."""

import warnings
from dataclasses import dataclass, replace

import numpy as np

from texview.classifiers.algebra import Rows, averaging, principal_axes, pulled, ridge_discriminant, score_discriminant
from texview.classifiers.forest import MAX_TREES, Forest, grow_forest
from texview.core.tasks import checkpoint

# Two images for each class are a small data set here, not the regression problem that scikit-learn suspects.
warnings.filterwarnings("ignore", "The number of unique classes is greater than 50%", module="sklearn")


@dataclass(frozen=True)
class Choice:
    """What was chosen inside a training set. Only the first `width` features are used."""

    width: int
    color: bool = False
    components: int | None = None
    ridge: float | None = None
    pull: bool | None = None
    cost: float | None = None

    def __str__(self) -> str:
        forms = {"{} components": self.components, "ridge {:.2g}": self.ridge, "C = {:g}": self.cost}
        parts = [form.format(value) for form, value in forms.items() if value is not None]
        return ", ".join(["colour" if self.color else "grey", *parts, *["pulled means"] * bool(self.pull)])


@dataclass(frozen=True, eq=False)
class Classifier:
    """Scores are (features − mean) · weights + bias, or a forest's votes on those values.

    `discriminant` holds LDA's weights whatever the classifier: they give the metric in which images are compared.
    `class_means` are of the centred features.
    """

    mean: np.ndarray
    weights: np.ndarray
    bias: np.ndarray
    discriminant: np.ndarray
    class_means: np.ndarray
    forest: Forest | None = None

    def centred(self, features: np.ndarray) -> np.ndarray:
        return np.asarray(features[:, : len(self.mean)] - self.mean)

    def scores(self, features: np.ndarray) -> np.ndarray:
        """(rows, classes); the highest wins."""
        values = self.centred(features) @ self.weights + self.bias
        return self.forest.votes(values, self.discriminant.shape[1]) if self.forest else np.asarray(values)


def fit(kind: str, rows: Rows, choice: Choice, seed: int) -> Classifier:
    means = rows.class_means
    if choice.ridge is not None:
        weights, bias = ridge_discriminant(rows, choice.ridge)
        return Classifier(rows.mean, *(pulled(weights, means) if choice.pull else (weights, bias)), weights, means)
    axes = principal_axes(rows, choice.components or 1)
    inner = fit_on_scores(kind, rows.times(axes), rows.labels, choice, seed)
    return Classifier(rows.mean, axes @ inner.weights, inner.bias, axes @ inner.discriminant, means, inner.forest)


def fit_on_scores(
    kind: str, scores: np.ndarray, labels: np.ndarray, choice: Choice, seed: int, most_trees: int = MAX_TREES
) -> Classifier:
    """The step after PCA. Where the images do not differ at all, there are no scores, and every class ties."""
    checkpoint()
    origin, means = np.zeros(scores.shape[1]), averaging(labels).T @ scores
    discriminant, bias = score_discriminant(scores, labels, 0)
    lda = Classifier(origin, discriminant, bias, discriminant, means)
    if kind == "lda" or not scores.size:
        return lda
    # One factor for all components keeps their proportions, and makes C mean the same on any data.
    unit = 1 / np.sqrt(np.mean(np.sum(scores**2, axis=1)))
    if kind == "rf":
        forest = grow_forest(scores * unit, labels, seed, most_trees)
        return replace(lda, weights=np.eye(len(origin)) * unit, bias=origin, forest=forest)
    weights, bias = _one_against_all(scores * unit, labels, choice.cost or 1)
    return replace(lda, weights=weights * unit, bias=bias)


def _one_against_all(scores: np.ndarray, labels: np.ndarray, cost: float) -> tuple[np.ndarray, np.ndarray]:
    from sklearn.svm import LinearSVC

    machines = []
    for label in range(labels.max() + 1):
        checkpoint()
        machines.append(LinearSVC(C=cost, dual=False, tol=1e-3, max_iter=10_000).fit(scores, labels == label))
    return np.column_stack([svm.coef_[0] for svm in machines]), np.array([svm.intercept_[0] for svm in machines])
