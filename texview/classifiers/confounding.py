"""Finding the kinds of change that would turn one class into another, such as magnification among grades of grain."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from texview.classifiers.algebra import ridge_of, solve_positive
from texview.classifiers.rows import Rows, averaging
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
    average, (cross, own) = averaging(rows.labels), rows.shift_products

    def less_class_means(products: np.ndarray) -> np.ndarray:
        return np.asarray(products - (average.T @ products)[rows.labels])

    within, with_means = less_class_means(less_class_means(rows.gram).T), rows.gram @ average
    ridge = ridge_of(rows, _RIDGE, max(np.trace(within), 1e-6 * np.trace(rows.gram), 1e-20))
    # The products of the class means and the shifts, once whitened by the scatter within classes.
    others = less_class_means(np.hstack([with_means, cross]))
    plain = np.block([[average.T @ with_means, average.T @ cross], [cross.T @ average, own]])
    whitened = plain - others.T @ solve_positive(within, ridge, others)
    classes, found = np.arange(average.shape[1]), []
    before = _squared_distances(whitened[np.ix_(classes, classes)])
    for change in range(len(CHANGES)):
        if not (own_shifts := len(classes) + np.flatnonzero(rows.shifts.changes == change)).size:
            continue
        with_classes = whitened[np.ix_(own_shifts, classes)]
        explained = with_classes.T @ solve_positive(whitened[np.ix_(own_shifts, own_shifts)], ridge, with_classes)
        lost = np.divide(_squared_distances(explained), before, out=np.zeros(before.shape), where=before > 1e-12)
        if 1 - lost.max() < _LEAST_SHARE_LEFT:
            first, second = sorted(map(int, np.unravel_index(lost.argmax(), lost.shape)))
            found.append((1 - lost.max(), Confound(change, (first, second))))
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
