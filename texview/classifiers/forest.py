"""A random forest as plain arrays, so that a saved one needs no scikit-learn to run."""

from dataclasses import dataclass

import numpy as np

from texview.core.tasks import checkpoint

MAX_TREES = 500
_BATCH = 50
# The out-of-bag error has settled once three batches in a row stay within this.
_SETTLED = 0.003
_ROWS_AT_ONCE = 1024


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
        indices = (self.feature, self.left, self.right)
        if any(part.shape != nodes.shape for part in (*indices, self.threshold)) or self.roots.ndim != 1:
            return False
        if any(part.dtype.kind != "i" or part.min() < 0 for part in (*indices, self.roots)):
            return False
        onward = (np.minimum(self.left, self.right) > nodes) & (self.feature < features)
        return bool(
            len(self.roots) <= MAX_TREES
            and max(self.roots.max(), self.left.max(), self.right.max()) < len(nodes)
            and np.where(self.left == nodes, self.feature < classes, onward).all()
        )


def grow_forest(scores: np.ndarray, labels: np.ndarray, seed: int, most_trees: int = MAX_TREES) -> Forest:
    """Add trees until the out-of-bag error settles."""
    from sklearn.tree import DecisionTreeClassifier

    random, scores = np.random.default_rng(seed), np.ascontiguousarray(scores, np.float32)
    out_of_bag = np.zeros((len(labels), labels.max() + 1), int)
    trees: list[tuple] = []
    errors: list[float] = []
    nodes = 0
    while len(trees) < most_trees and (len(errors) < 3 or np.ptp(errors[-3:]) > _SETTLED):
        for _ in range(_BATCH):
            checkpoint()
            draws = np.bincount(random.integers(len(labels), size=len(labels)), minlength=len(labels))
            learner = DecisionTreeClassifier(max_features="sqrt", random_state=int(random.integers(2**31)))
            tree = learner.fit(scores, labels, sample_weight=draws.astype(float), check_input=False).tree_
            votes, leaf = tree.value[:, 0].argmax(axis=1), tree.children_left < 0
            out_of_bag[draws == 0, votes[tree.apply(scores[draws == 0])]] += 1
            own = np.arange(tree.node_count)
            left, right = (nodes + np.where(leaf, own, child) for child in (tree.children_left, tree.children_right))
            trees.append(([nodes], np.where(leaf, votes, tree.feature), tree.threshold.copy(), left, right))
            nodes += tree.node_count
        errors.append(np.mean(out_of_bag.argmax(axis=1) != labels))
    return Forest(*(np.concatenate(part) for part in zip(*trees, strict=True)))
