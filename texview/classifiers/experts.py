"""A mixture of linear experts: one for ordinary images, one for each kind of change, and a gate that weighs them.

One fit that allowed for every change at once would throw away detail that an ordinary image still has.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from texview.classifiers.algebra import solve_positive
from texview.classifiers.rows import Rows
from texview.core.archive import StoredArrays
from texview.features.augmentation import Shifts
from texview.features.changes import CHANGES

# Beside the images' own scatter, that of an expert's own kind of shifts counts this much, and that of the other kinds.
_OWN_WEIGHT, _OTHERS_WEIGHT, EVEN_WEIGHT = 0.5, 0.04, 0.2
_MOST_OWN, _MOST_OTHERS = 600, 500
_GATE_ORIGINALS, _GATE_COPIES, _GATE_RIDGE = 300, 140, 0.3
# The gate's targets are 0 and 1, and this makes a clear lead decisive.
_GATE_SHARPNESS = 8


def spread_over(positions: np.ndarray, most: int) -> np.ndarray:
    """At most this many, evenly from all over the list, and so from all classes."""
    return np.asarray(positions[np.linspace(0, len(positions) - 1, min(most, len(positions))).astype(int)])


def weightings(shifts: Shifts, rows: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Positions among the shifts, and their weights: for all kinds evenly, and then for each kind's expert."""

    def weighted(chosen: np.ndarray, most: int, weight: float) -> tuple[np.ndarray, np.ndarray]:
        positions = spread_over(np.flatnonzero(chosen), most)
        return positions, np.full(len(positions), weight * rows / max(1, len(positions)))

    found = [weighted(shifts.changes >= 0, _MOST_OWN + _MOST_OTHERS, EVEN_WEIGHT)]
    for change in np.unique(shifts.changes):
        own = weighted(shifts.changes == change, _MOST_OWN, _OWN_WEIGHT)
        others = weighted(shifts.changes != change, _MOST_OTHERS, _OTHERS_WEIGHT)
        found.append((np.concatenate([own[0], others[0]]), np.concatenate([own[1], others[1]])))
    return found


@dataclass(frozen=True, eq=False)
class Experts:
    """For centred features. The gate's first column is for ordinary images, whose own fit is not held here."""

    gate: np.ndarray
    gate_bias: np.ndarray
    weights: np.ndarray
    biases: np.ndarray

    @classmethod
    def of(cls, rows: Rows, plain: tuple[np.ndarray, np.ndarray], fits: list[tuple[np.ndarray, np.ndarray]]) -> Self:
        """`fits` are the weights and biases for each kind of change. Their scores are brought to `plain`'s scale."""
        leads = [lead_of(rows.class_means @ weights + bias) for weights, bias in (plain, *fits)]
        factors = leads[0] / np.array(leads[1:])
        weights, biases = (np.array(part) for part in zip(*fits, strict=True))
        return cls(*_fit_gate(rows), weights * factors[:, None, None], biases * factors[:, None])

    def shares(self, centred: np.ndarray) -> np.ndarray:
        """(rows, 1 + experts): how much each fit counts."""
        logits = centred @ self.gate + self.gate_bias
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def arrays(self) -> dict[str, np.ndarray]:
        return {"gate": self.gate, "gate_bias": self.gate_bias, "experts": self.weights, "expert_biases": self.biases}

    @classmethod
    def from_arrays(cls, stored: StoredArrays, width: int, classes: int) -> Self:
        count = len(biases := stored.take("expert_biases", [range(1, 4 * len(CHANGES)), classes]))
        return cls(
            gate=stored.take("gate", [width, count + 1]),
            gate_bias=stored.take("gate_bias", [count + 1]),
            weights=stored.take("experts", [count, width, classes]),
            biases=biases,
        )


def lead_of(scores_of_means: np.ndarray) -> float:
    """How far the class means' own scores lead the others. It is the natural unit of a fit's scores."""
    return abs(float(scores_of_means.diagonal().mean() - scores_of_means.mean())) or 1.0


def _fit_gate(rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """Ridge regression of the kind of change on the features, for a sample of the images and their copies."""
    assert rows.shifts
    changes, originals = rows.shifts.changes, spread_over(np.arange(len(rows)), _GATE_ORIGINALS)
    copies = np.concatenate([spread_over(np.flatnonzero(changes == kind), _GATE_COPIES) for kind in np.unique(changes)])
    kinds = np.concatenate([np.zeros(len(originals), int), 1 + np.unique(changes[copies], return_inverse=True)[1]])
    matrix = np.vstack([rows.matrix[rows.index[originals]], rows.copies(copies)])
    sample, targets = Rows(matrix, np.arange(len(matrix)), kinds, rows.factors), np.eye(kinds.max() + 1)[kinds]
    ridge = _GATE_RIDGE * np.trace(sample.gram) / rows.width + 1e-20
    weights = sample.centred.T @ solve_positive(sample.gram, ridge, targets - targets.mean(axis=0))
    return _GATE_SHARPNESS * weights, _GATE_SHARPNESS * (targets.mean(axis=0) + (rows.mean - sample.mean) @ weights)
