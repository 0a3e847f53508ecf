"""The rows of features that a classifier is fitted on."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from texview.core.tasks import checkpoint
from texview.features.augmentation import Shifts

_CHUNK_ROWS = 2048


class InnerProducts:
    """The products among all rows of a small matrix and its shifts. Made once, they serve every fold.

    A fold centres its own part of them, so the other rows have no bearing on it.
    """

    def __init__(self, matrix: np.ndarray, shifts: np.ndarray | None) -> None:
        self._sides = {"rows": matrix, "shifts": shifts}
        self._known: dict[tuple[str, str], np.ndarray] = {}
        self._lock = threading.Lock()

    def between(self, first: str, second: str, down: np.ndarray, across: np.ndarray) -> np.ndarray:
        """Each side is "rows" or "shifts"."""
        with self._lock:
            if (first, second) not in self._known:
                left = self._values(first)
                self._known[first, second] = left @ (left if first == second else self._values(second)).T
        return np.asarray(self._known[first, second][np.ix_(down, across)])

    def _values(self, side: str) -> np.ndarray:
        values = np.array(self._sides[side], float)
        return values - values.mean(axis=0) if side == "rows" else values


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of a large matrix, with their class numbers from 0. They are copied only a chunk at a time.

    Columns are multiplied by `factors`, if there are any. `histogram_power` is as for a descriptor. `shifts` count
    their rows by position among these.
    """

    matrix: np.ndarray
    index: np.ndarray
    labels: np.ndarray
    factors: np.ndarray | None = None
    histogram_power: int | None = None
    shifts: Shifts | None = None
    products: InnerProducts | None = None

    def __len__(self) -> int:
        return len(self.index)

    @property
    def width(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def values(self) -> np.ndarray:
        return scaled(self.matrix[self.index], self.factors)

    def subset(self, positions: np.ndarray) -> Self:
        shifts = self.shifts and self.shifts.of_rows(positions)
        return replace(self, index=self.index[positions], labels=self.labels[positions], shifts=shifts)

    def copies(self, positions: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The features of the changed copies at these positions among the shifts, before any scaling."""
        assert self.shifts
        shifts = self.shifts
        copies = self.matrix[self.index[shifts.rows[positions]]] + shifts.matrix[shifts.picked[positions]]
        return np.asarray(copies.clip(0) if self.histogram_power else copies)

    def with_copies(self) -> "Rows":
        """With the changed copies as rows like any other."""
        if not self.shifts:
            return self
        matrix = np.vstack([self.matrix[self.index], self.copies()])
        labels = np.concatenate([self.labels, self.labels[self.shifts.rows]])
        return Rows(matrix, np.arange(len(matrix)), labels, self.factors, self.histogram_power)

    @cached_property
    def shift_values(self) -> np.ndarray:
        if not self.shifts:
            return np.zeros((0, self.width))
        return scaled(self.shifts.matrix[self.shifts.picked], self.factors)

    @property
    def products_with_shifts(self) -> np.ndarray:
        """(rows, shifts), of the centred rows."""
        if not (self.products and self.shifts):
            return self.times(self.shift_values.T.astype(float))
        cross = self.products.between("rows", "shifts", self.index, self.shifts.picked)
        return np.asarray(cross - cross.mean(axis=0))

    def products_of_shifts(self, positions: np.ndarray) -> np.ndarray:
        if not (self.products and self.shifts):
            values = self.shift_values[positions].astype(float)
            return np.asarray(values @ values.T)
        return self.products.between("shifts", "shifts", self.shifts.picked[positions], self.shifts.picked[positions])

    def _chunks(self) -> Iterator[tuple[slice, np.ndarray]]:
        for first in range(0, len(self), _CHUNK_ROWS):
            checkpoint()
            part = slice(first, first + _CHUNK_ROWS)
            yield part, scaled(self.matrix[self.index[part]], self.factors)

    def centred_chunks(self) -> Iterator[tuple[slice, np.ndarray]]:
        if len(self) <= _CHUNK_ROWS:
            return iter([(slice(None), self.centred)])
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
        if not self.products:
            return np.asarray(self.centred @ self.centred.T)
        return centred_products(self.products.between("rows", "rows", self.index, self.index))

    @cached_property
    def scatter(self) -> np.ndarray:
        scatter = np.zeros((self.width, self.width))
        for _, chunk in self.centred_chunks():
            scatter += chunk.T @ chunk
        return scatter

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


def centred_products(products: np.ndarray) -> np.ndarray:
    """The inner products of some rows, as they are once the rows' mean is taken from each."""
    means = products.mean(axis=0)
    return np.asarray(products - means - (means - means.mean())[:, None])


def scaled(features: np.ndarray, factors: np.ndarray | None) -> np.ndarray:
    return features if factors is None else features * factors


def averaging(labels: np.ndarray) -> np.ndarray:
    """The (rows, classes) matrix whose transpose takes class means."""
    return np.asarray((labels[:, None] == np.arange(labels.max() + 1)) / np.bincount(labels))
