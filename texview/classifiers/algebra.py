"""Principal components and linear discriminants, arranged so that one decomposition serves many fits."""

import numpy as np

from texview.classifiers.rows import Rows, averaging
from texview.core.tasks import checkpoint

_EXACT_PCA_ROWS = 2500
_POWER_ITERATIONS = 4
# Variance below this share of the largest is rounding.
_RANK_TOLERANCE = 1e-11


def spectrum(gram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues that are not rounding, largest first, and their vectors."""
    checkpoint()
    values, vectors = np.linalg.eigh(gram)
    kept = np.flatnonzero(values > max(values[-1] * _RANK_TOLERANCE, 1e-20))[::-1]
    return values[kept], vectors[:, kept]


def principal_scores(inner: np.ndarray, cross: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two sides' coordinates on the first one's principal axes, from their centred inner products with it."""
    values, vectors = spectrum(inner)
    return vectors * np.sqrt(values), cross @ (vectors / np.sqrt(values))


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


def within_scatter(total: float, squares_of_means: np.ndarray, counts: np.ndarray) -> float:
    """The summed squares about the class means. With none to speak of, some of the total stands in."""
    if counts.max() == 1:
        return max(total / 2, 1e-20)
    return max(total - float(counts @ squares_of_means), 1e-6 * total, 1e-20)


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


def ridged_cholesky(matrix: np.ndarray, ridge: float) -> np.ndarray:
    """The factor of a matrix of inner products plus a ridge, in the lower triangle. The matrix is spoilt."""
    from texview.descriptors.kernels.cholesky import lower_factor

    checkpoint()
    matrix.flat[:: len(matrix) + 1] += ridge + 1e-12 * np.trace(matrix)
    return lower_factor(matrix)


def solve_positive(matrix: np.ndarray, ridge: float, right: np.ndarray) -> np.ndarray:
    """(matrix + ridge)⁻¹ right, for a matrix of inner products, which is spoilt."""
    from scipy.linalg import cho_solve

    return np.asarray(cho_solve((ridged_cholesky(matrix, ridge), True), right, check_finite=False))


def ridge_discriminant(rows: Rows, factor: float) -> tuple[np.ndarray, np.ndarray]:
    """As `discriminant`, on all features, with a ridge of `factor` times their mean within-class variance."""
    counts, means, few_rows = np.bincount(rows.labels), rows.class_means, len(rows) <= rows.width
    square = (rows.gram if few_rows else rows.scatter).copy()
    ridge = factor * within_scatter(np.trace(square), (means**2).sum(axis=1), counts) / rows.width
    solved = solve_positive(square, ridge, averaging(rows.labels) if few_rows else means.T)
    return discriminant(means, counts, rows.weighted_sums(solved) if few_rows else solved)
