"""Distances from each of a few float32 rows to each of many."""

import numpy as np

from texview.descriptors.kernels.compiling import kernel

# A sum for each of this many columns vectorises, where a single one would not.
_SUMS = 128


def chi_squares(few: np.ndarray, many: np.ndarray) -> np.ndarray:
    """½ Σ (a − b)² / (a + b)."""
    return np.asarray(_summed_squares(_rows(few), _rows(many), True) / 2)


def euclidean(few: np.ndarray, many: np.ndarray) -> np.ndarray:
    return np.asarray(np.sqrt(_summed_squares(_rows(few), _rows(many), False)))


def _rows(values: np.ndarray) -> np.ndarray:
    """The one type that the kernel is compiled for."""
    return np.require(values, np.float32, ("C", "W"))


@kernel("f4[:, ::1], f4[:, ::1], b1")
def _summed_squares(few: np.ndarray, many: np.ndarray, relative: bool) -> np.ndarray:
    out, sums, tiny = np.empty((len(few), len(many))), np.empty(_SUMS, np.float32), np.float32(1e-30)
    for column in range(len(many)):
        for row in range(len(few)):
            sums[:] = 0
            for start in range(0, few.shape[1], _SUMS):
                a, b = few[row, start : start + _SUMS], many[column, start : start + _SUMS]
                for i in range(len(a)):
                    square = (a[i] - b[i]) * (a[i] - b[i])
                    sums[i] += square / (abs(a[i] + b[i]) + tiny) if relative else square
            out[row, column] = sums.sum()
    return out
