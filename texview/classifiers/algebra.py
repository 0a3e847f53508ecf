"""Principal components and linear discriminants, arranged so that one decomposition serves many fits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from texview.core.tasks import checkpoint

_CHUNK_ROWS = 2048
_EXACT_PCA_ROWS = 2500
_POWER_ITERATIONS = 4
# Variance below this share of the largest is rounding.
_RANK_TOLERANCE = 1e-11


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of a large matrix, with their class numbers from 0. They are copied only a chunk at a time.

    Columns are multiplied by `factors`, if there are any. `histogram_power` is as for a descriptor.
    """

    matrix: np.ndarray
    index: np.ndarray
    labels: np.ndarray
    factors: np.ndarray | None = None
    histogram_power: int | None = None

    def __len__(self) -> int:
        return len(self.index)

    @property
    def width(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def values(self) -> np.ndarray:
        return scaled(self.matrix[self.index], self.factors)

    def subset(self, positions: np.ndarray) -> Self:
        return replace(self, index=self.index[positions], labels=self.labels[positions])

    def _chunks(self) -> Iterator[tuple[slice, np.ndarray]]:
        for first in range(0, len(self), _CHUNK_ROWS):
            checkpoint()
            part = slice(first, first + _CHUNK_ROWS)
            yield part, scaled(self.matrix[self.index[part]], self.factors)

    def centred_chunks(self) -> Iterator[tuple[slice, np.ndarray]]:
        return ((part, chunk - self.mean) for part, chunk in self._chunks())

    @cached_property
    def mean(self) -> np.ndarray:
        return np.sum([chunk.sum(axis=0, dtype=float) for _, chunk in self._chunks()], axis=0) / len(self)

    @property
    def variances(self) -> np.ndarray:
        return np.sum([np.einsum("ij,ij->j", chunk, chunk) for _, chunk in self.centred_chunks()], axis=0) / len(self)

    @cached_property
    def centred(self) -> np.ndarray:
        return np.asarray(self.values - self.mean)

    @cached_property
    def gram(self) -> np.ndarray:
        return np.asarray(self.centred @ self.centred.T)

    @cached_property
    def class_means(self) -> np.ndarray:
        """Of the centred rows."""
        return self.weighted_sums(averaging(self.labels)).T

    def times(self, columns: np.ndarray) -> np.ndarray:
        """The centred rows, multiplied by a matrix."""
        return np.vstack([chunk @ columns for _, chunk in self.centred_chunks()])

    def weighted_sums(self, weights: np.ndarray) -> np.ndarray:
        """The centred rows' transpose, multiplied by a matrix."""
        return np.asarray(sum(chunk.T @ weights[part] for part, chunk in self.centred_chunks()))


def scaled(features: np.ndarray, factors: np.ndarray | None) -> np.ndarray:
    return features if factors is None else features * factors


def averaging(labels: np.ndarray) -> np.ndarray:
    """The (rows, classes) matrix whose transpose takes class means."""
    return np.asarray((labels[:, None] == np.arange(labels.max() + 1)) / np.bincount(labels))


def spectrum(gram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues that are not rounding, largest first, and their vectors."""
    checkpoint()
    values, vectors = np.linalg.eigh(gram)
    kept = np.flatnonzero(values > max(values[-1] * _RANK_TOLERANCE, 1e-20))[::-1]
    return values[kept], vectors[:, kept]


def principal_scores(gram: np.ndarray, train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both sides' coordinates on the principal axes of `train`, from inner products alone."""
    inner, cross = gram[np.ix_(train, train)], gram[np.ix_(test, train)]
    means = inner.mean(axis=0)
    values, vectors = spectrum(inner - means - means[:, None] + means.mean())
    lengths = np.sqrt(values)
    return vectors * lengths, (cross - means) @ (vectors / lengths)


def principal_axes(rows: Rows, count: int) -> np.ndarray:
    """Up to `count` orthonormal columns. Large sets get them by subspace iteration, in time linear in the rows."""
    if len(rows) <= _EXACT_PCA_ROWS:
        values, vectors = spectrum(rows.gram)
        return np.asarray(rows.centred.T @ (vectors[:, :count] / np.sqrt(values[:count])))
    basis = np.random.default_rng(0).standard_normal((rows.width, count + count // 4 + 10))
    for _ in range(_POWER_ITERATIONS):
        basis = np.linalg.qr(sum(chunk.T @ (chunk @ basis) for _, chunk in rows.centred_chunks()))[0]
    scores = rows.times(basis)
    return np.asarray(basis @ spectrum(scores.T @ scores)[1][:, :count])


def within_scatter(total: float, means: np.ndarray, counts: np.ndarray) -> float:
    """The summed squares about the class means. With none to speak of, a little of the total stands in."""
    return max(total - float(counts @ (means**2).sum(axis=1)), 1e-6 * total, 1e-20)


def discriminant(means: np.ndarray, counts: np.ndarray, solved: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """LDA's weights and biases for centred data, with every class equally likely beforehand.

    `solved` is (total scatter + ridge)⁻¹ meansᵀ. The within-class scatter is the total less a term of low rank, so
    Woodbury's identity turns one into the other with a solve of the size of the class count.
    """
    shrunk = np.eye(len(counts)) - (means @ solved) * counts
    weights = solved @ np.linalg.inv(shrunk).T * max(1, counts.sum() - len(counts))
    return weights, -np.einsum("cf,fc->c", means, weights) / 2


def score_discriminant(scores: np.ndarray, labels: np.ndarray, ridge: float) -> tuple[np.ndarray, np.ndarray]:
    """As `discriminant`, on principal scores, whose total scatter is diagonal."""
    means, scatter = averaging(labels).T @ scores, np.einsum("ij,ij->j", scores, scores)
    # The least ridge keeps the solve sound where classes have no spread.
    return discriminant(means, np.bincount(labels), (means / (scatter * (1 + 1e-9) + ridge)).T)


def ridge_discriminant(rows: Rows, factor: float) -> tuple[np.ndarray, np.ndarray]:
    """As `discriminant`, on all features, with a ridge of `factor` times their mean within-class variance."""
    from scipy.linalg import cho_solve

    average, counts, width = averaging(rows.labels), np.bincount(rows.labels), rows.width
    means, few_rows = rows.class_means, len(rows) <= width
    if few_rows:
        scatter = rows.gram.copy()
    else:
        scatter = np.zeros((width, width))
        for _, chunk in rows.centred_chunks():
            scatter += chunk.T @ chunk
    total = np.trace(scatter)
    scatter.flat[:: len(scatter) + 1] += factor * within_scatter(total, means, counts) / width + 1e-12 * total
    checkpoint()
    solved = cho_solve((np.linalg.cholesky(scatter).T, False), average if few_rows else means.T, check_finite=False)
    return discriminant(means, counts, rows.weighted_sums(solved) if few_rows else solved)
