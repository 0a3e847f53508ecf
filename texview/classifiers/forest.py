"""A random forest as plain arrays, so that a saved one needs no scikit-learn to run."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from texview.core.archive import StoredArrays
from texview.core.tasks import checkpoint

MAX_TREES = 500
_BATCH = 50
# The out-of-bag error has settled once three batches in a row stay within this.
_SETTLED = 0.003
_ROWS_AT_ONCE = 1024

# With two images, one may be in every tree's sample. That only makes the error settle sooner.
warnings.filterwarnings("ignore", "Some inputs do not have OOB scores", module="sklearn")


@dataclass(frozen=True, eq=False)
class Forest:
    """The nodes of all trees. A branch sends a row left if its `feature` is at most `threshold`.

    At a leaf, `left` and `right` are the node itself and `feature` is the class that it votes for.
    """

    roots: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    left: np.ndarray
    right: np.ndarray

    @classmethod
    def of(cls, ensemble: Any) -> Self:
        """The trees of a fitted scikit-learn forest."""
        trees, nodes = [], 0
        for tree in (estimator.tree_ for estimator in ensemble.estimators_):
            votes, leaf, own = tree.value[:, 0].argmax(axis=1), tree.children_left < 0, np.arange(tree.node_count)
            left, right = (nodes + np.where(leaf, own, child) for child in (tree.children_left, tree.children_right))
            trees.append(([nodes], np.where(leaf, votes, tree.feature), tree.threshold, left, right))
            nodes += tree.node_count
        return cls(*(np.concatenate(part) for part in zip(*trees, strict=True)))

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            "roots": self.roots,
            "feature": self.feature,
            "threshold": self.threshold,
            "left": self.left,
            "right": self.right,
        }

    @classmethod
    def from_arrays(cls, stored: StoredArrays, features: int, classes: int) -> Self:
        left = stored.take("left", [None], "i")
        forest = cls(
            roots=stored.take("roots", [range(1, MAX_TREES + 1)], "i"),
            feature=stored.take("feature", left.shape, "i"),
            threshold=stored.take("threshold", left.shape),
            left=left,
            right=stored.take("right", left.shape, "i"),
        )
        if not forest.is_sound(features, classes):
            raise ValueError("its forest is broken")
        return forest

    def votes(self, scores: np.ndarray, classes: int) -> np.ndarray:
        """(rows, classes): the share of trees that vote for each class."""
        shares = np.zeros((len(scores), classes))
        for first in range(0, len(scores), _ROWS_AT_ONCE):
            checkpoint()
            chunk = scores[first : first + _ROWS_AT_ONCE].astype(np.float32)
            rows, nodes = np.repeat(np.arange(len(chunk)), len(self.roots)), np.tile(self.roots, len(chunk))
            moving = np.arange(len(nodes))
            while (moving := moving[self.left[nodes[moving]] != nodes[moving]]).size:
                at = nodes[moving]
                nodes[moving] = np.where(
                    chunk[rows[moving], self.feature[at]] <= self.threshold[at], self.left[at], self.right[at]
                )
            np.add.at(shares, (first + rows, self.feature[nodes]), 1)
        return shares / len(self.roots)

    def is_sound(self, features: int, classes: int) -> bool:
        """Whether every index is in range and every path ends at a leaf."""
        nodes = np.arange(len(self.left))
        if not nodes.size or any(part.min() < 0 for part in (self.feature, self.left, self.right, self.roots)):
            return False
        onward = (np.minimum(self.left, self.right) > nodes) & (self.feature < features)
        return bool(
            max(self.roots.max(), self.left.max(), self.right.max()) < len(nodes)
            and np.where(self.left == nodes, self.feature < classes, onward).all()
        )


def grow_forest(scores: np.ndarray, labels: np.ndarray, seed: int, most_trees: int = MAX_TREES) -> Forest:
    """Add trees until the out-of-bag error settles."""
    from sklearn.ensemble import RandomForestClassifier

    grower = RandomForestClassifier(0, oob_score=most_trees > _BATCH, warm_start=True, random_state=seed)
    accuracies: list[float] = []
    while grower.n_estimators < most_trees and (len(accuracies) < 3 or np.ptp(accuracies[-3:]) > _SETTLED):
        checkpoint()
        grower.set_params(n_estimators=grower.n_estimators + _BATCH).fit(scores, labels)
        accuracies.append(getattr(grower, "oob_score_", 0))
    return Forest.of(grower)
