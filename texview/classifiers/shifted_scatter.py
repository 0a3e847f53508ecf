"""LDA with the shifts of changed copies counted as scatter within the classes, for any weighting of the shifts."""

import numpy as np

from texview.classifiers.algebra import discriminant, ridged_cholesky, solve_positive, within_scatter
from texview.classifiers.rows import Rows, averaging

# Shifts are a rough sample of what changes do, so they bring a ridge: this share of an image's variance in its class.
_RIDGE_OF_SHIFTS = 0.02


class ShiftedScatter:
    """S is the rows' scatter with a ridge, and Z the class means followed by the shifts.

    S is factorised once. By Woodbury's identity, each weighting then costs a solve of the size of its shifts.
    """

    def __init__(self, rows: Rows, factor: float) -> None:
        from scipy.linalg import solve_triangular

        self._rows, self._counts, self._shifts = rows, np.bincount(rows.labels), rows.shift_values
        self._is_dual, means = len(rows) <= rows.width, rows.class_means
        square = rows.gram if self._is_dual else rows.scatter
        within = within_scatter(np.trace(square), (means**2).sum(axis=1), self._counts)
        variance = within / ((len(rows) - len(means)) or len(means))
        self._ridge = factor * within / rows.width + _RIDGE_OF_SHIFTS * variance + 1e-9 * np.trace(square)
        self._lower = ridged_cholesky(square.copy(), self._ridge)
        if self._is_dual:
            average, cross = averaging(rows.labels), rows.products_with_shifts
            columns = np.hstack([rows.gram @ average, cross])
            self._with_means = average.T @ columns
        else:
            columns = np.vstack([means, self._shifts]).T
        self._whitened = solve_triangular(self._lower, columns, lower=True, check_finite=False).T

    def separation(self, shifts: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """(classes, classes): the class means' inner products in the Mahalanobis metric that these shifts leave."""
        products, classes = self._products(shifts), len(self._counts)
        of_means = products[:classes] @ self._coefficients(products, weights)
        return np.asarray(of_means @ discriminant(of_means, self._counts, np.eye(classes))[0])

    def discriminants(self, weightings: list[tuple[np.ndarray, np.ndarray]]) -> list[tuple[np.ndarray, np.ndarray]]:
        """LDA's weights and biases for each choice of shifts, by position, and of their weights."""
        from scipy.linalg import solve_triangular

        classes, means = len(self._counts), self._rows.class_means
        coefficients = np.zeros((len(self._whitened), len(weightings), classes))
        for number, (shifts, weights) in enumerate(weightings):
            coefficients[self._among_z(shifts), number] = self._coefficients(self._products(shifts), weights)
        stacked = coefficients.reshape(len(coefficients), -1)
        solved = solve_triangular(self._lower, self._whitened.T @ stacked, lower=True, trans=1, check_finite=False)
        if self._is_dual:
            sums = means.T @ stacked[:classes] + self._shifts.T @ stacked[classes:]
            solved = (sums - self._rows.weighted_sums(solved)) / self._ridge
        return [discriminant(means, self._counts, part) for part in np.hsplit(solved, len(weightings))]

    def _among_z(self, shifts: np.ndarray) -> np.ndarray:
        return np.concatenate([np.arange(len(self._counts)), len(self._counts) + shifts])

    def _products(self, shifts: np.ndarray) -> np.ndarray:
        """Z S⁻¹ Zᵀ, for the class means and these shifts."""
        chosen = self._among_z(shifts)
        whitened = self._whitened[chosen]
        if not self._is_dual:
            return np.asarray(whitened @ whitened.T)
        top = self._with_means[:, chosen]
        plain = np.block([[top], [top[:, len(top) :].T, self._rows.products_of_shifts(shifts)]])
        return np.asarray((plain - whitened @ whitened.T) / self._ridge)

    def _coefficients(self, products: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """A, where (S + the shifts' weighted scatter)⁻¹ meansᵀ = S⁻¹ Zᵀ A."""
        classes = len(self._counts)
        inner = products[classes:, classes:] + np.diag(1 / weights)
        return np.vstack([np.eye(classes), -solve_positive(inner, 0, products[classes:, :classes])])
