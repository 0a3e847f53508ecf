"""The nearest training image's class: the field's usual baseline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from texview.classifiers.base import Classifier, Hyperparameters
from texview.classifiers.rows import Rows
from texview.core.archive import StoredArrays
from texview.core.tasks import checkpoint

_ROWS_AT_ONCE = 64


@dataclass(frozen=True, eq=False)
class NearestNeighbour(Classifier):
    """A class scores minus its nearest example's distance: χ² on features ** `power`, or with power 0 Euclid's."""

    examples: np.ndarray
    labels: np.ndarray
    power: int

    name, title, short_title = "nn", "Nearest neighbour", "Nearest"
    references = (
        "Cover, T. and Hart, P. (1967). Nearest neighbor pattern classification. IEEE Transactions on Information "
        "Theory, 13(1), 21–27.",
    )

    @classmethod
    def fit(cls, rows: Rows, hyperparameters: Hyperparameters, seed: int) -> Self:
        ordered = rows.subset(np.argsort(rows.labels, kind="stable"))
        return cls(ordered.values.astype(np.float32, copy=False), ordered.labels, rows.histogram_power or 0)

    def scores(self, features: np.ndarray) -> np.ndarray:
        from texview.descriptors.kernels.distances import chi_squares, euclidean

        distances, nearest = chi_squares if self.power else euclidean, []
        starts = np.flatnonzero(np.diff(self.labels, prepend=-1))
        for first in range(0, len(features), _ROWS_AT_ONCE):
            checkpoint()
            found = distances(self._compared(features[first : first + _ROWS_AT_ONCE]), self._compared_examples)
            nearest.append(np.minimum.reduceat(found, starts, axis=1))
        return -np.vstack(nearest)

    @cached_property
    def _compared_examples(self) -> np.ndarray:
        return self._compared(self.examples)

    def _compared(self, features: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(features**self.power if self.power > 1 else features, np.float32)

    def arrays(self) -> dict[str, np.ndarray]:
        return {"examples": self.examples, "example_labels": self.labels, "power": np.array(self.power)}

    @classmethod
    def from_arrays(cls, stored: StoredArrays, width: int, classes: int) -> Self:
        labels, power = stored.take("example_labels", [None], "i"), int(stored.take("power", [], "i"))
        if not np.array_equal(np.unique(labels), range(classes)) or (np.diff(labels) < 0).any() or not 0 <= power <= 4:
            raise ValueError("its examples do not fit its classes")
        return cls(stored.take("examples", [len(labels), width]), labels, power)

    @classmethod
    def methods_text(cls, chosen: Sequence[Hyperparameters], histograms: bool) -> str:
        distance = "the χ² distance between the histograms" if histograms else "the Euclidean distance"
        return f"The classifier was the nearest neighbour (Cover and Hart, 1967), by {distance}."
