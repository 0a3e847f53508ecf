"""Finding the kinds of change that would turn one class into another, such as magnification among grades of grain."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from texview.classifiers.experts import EVEN_WEIGHT
from texview.classifiers.rows import Rows
from texview.classifiers.shifted_scatter import ShiftedScatter
from texview.features.changes import CHANGES

# Between classes of leaves or materials, a change leaves over half. Between grades of one thing, under a quarter.
_LEAST_SHARE_LEFT = 0.36
_RIDGE = 0.3


class Confound(NamedTuple):
    """A place in CHANGES, and the two class numbers whose difference it mimics most."""

    change: int
    classes: tuple[int, int]


def confounds(rows: Rows) -> list[Confound]:
    """The changes whose shifts, counted as scatter, leave little of some two classes' squared Mahalanobis distance."""
    # With one image for each class, there is no telling what makes the class.
    if not rows.shifts or len(rows) == rows.labels.max() + 1:
        return []
    scatter, found = ShiftedScatter(rows, _RIDGE), []
    weight, none = EVEN_WEIGHT * len(rows) / len(rows.shifts.picked), np.zeros(0, int)
    before = _squared_distances(scatter.separation(none, np.zeros(0)))
    for change in np.unique(rows.shifts.changes).tolist():
        own = np.flatnonzero(rows.shifts.changes == change)
        after = _squared_distances(scatter.separation(own, np.full(len(own), weight)))
        left = np.divide(after, before, out=np.ones(before.shape), where=before > 1e-6)
        if left.min() < _LEAST_SHARE_LEFT:
            first, second = sorted(map(int, np.unravel_index(left.argmin(), left.shape)))
            found.append((left.min(), Confound(change, (first, second))))
    return [confound for _, confound in sorted(found)]


def confound_notes(found: Sequence[Confound], classes: Sequence[str], splits: int = 1) -> list[str]:
    """One sentence for each kind of change that any of the splits left out."""
    notes = []
    for index, count in Counter(confound.change for confound in found).items():
        ((pair, _),) = Counter(confound.classes for confound in found if confound.change == index).most_common(1)
        change, where = CHANGES[index], f" in {count} of {splits} splits" * (count < splits)
        notes.append(
            f"Augmentation left out changes of {change.name}{where}, since “{classes[pair[0]]}” and "
            f"“{classes[pair[1]]}” differ largely in {change.differ_in}. Keep the {change.name} constant."
        )
    return notes


def _squared_distances(products: np.ndarray) -> np.ndarray:
    return np.asarray(products.diagonal()[:, None] + products.diagonal() - 2 * products)
