"""From a few labels to a score for every image and class, and to the images that are most worth labelling next."""

import numpy as np
from scipy import linalg

from texview.sorting.similarity import Similarity

_SHARPNESS = 2
_NOISE = 0.05
_MOST_ANCHORS = 300
_SPREADING_STEPS = 5
_DISCRIMINANT_COMPONENTS = 100
_DISCRIMINANT_ROUNDS = 3
_RIDGE = 0.1
_DISCRIMINANT_SHARE = 0.4
_TEMPERATURE = 4
_CANDIDATES = 400


def spread(similarity: Similarity, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Score every image for every class.

    A kernel regression on the labelled images is spread over the graph of neighbours. A discriminant analysis, which
    learns from those first guesses, then has a vote: it sees what a whole class shares, where the graph sees only
    what is near.

    Parameters
    ----------
    similarity : Similarity
    labels : ndarray of int
        Each image's class, with none left out from 0 up, or -1 if it has none.

    Returns
    -------
    scores : ndarray of shape (images, classes)
        From 0 to 1.
    familiarity : ndarray of shape (images,)
        How alike each image is to the nearest labelled one, from 0 to 1.

    References
    ----------
    Zhou, D., Bousquet, O., Lal, T. N., Weston, J. and Schölkopf, B. (2003). Learning with local and global
    consistency. Advances in Neural Information Processing Systems 16.
    """
    known = np.flatnonzero(labels >= 0)
    if not len(known):
        return np.zeros((len(labels), 0), np.float32), np.zeros(len(labels), np.float32)
    one_hot = np.eye(labels.max() + 1, dtype=np.float32)
    anchors = _anchors(known, labels)
    kernel = similarity.smoothed[anchors] @ similarity.smoothed.T
    familiarity = kernel.max(axis=0).clip(0, 1)
    kernel -= 1
    kernel *= _SHARPNESS
    np.exp(kernel, out=kernel)
    among = kernel[:, anchors].astype(float) + _NOISE * np.eye(len(anchors))
    first = kernel.T @ linalg.solve(among, one_hot[labels[anchors]], assume_a="pos").astype(np.float32)
    given, scores = one_hot[labels[known]], first
    scores[known] = given
    for _ in range(_SPREADING_STEPS):
        scores = 0.15 * first + 0.85 * (similarity.graph @ scores)
        scores[known] = given
    votes = _discriminant_votes(similarity.components[:, :_DISCRIMINANT_COMPONENTS], scores.argmax(axis=1), labels)
    return (1 - _DISCRIMINANT_SHARE) * scores.clip(0, 1) + _DISCRIMINANT_SHARE * votes, familiarity


def _anchors(known: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The labelled images, or an even share of each class if there are many. The rest count through the graph."""
    by_class = known[np.argsort(labels[known], kind="stable")]
    turn = np.arange(len(known)) - np.searchsorted(labels[by_class], labels[by_class])
    return by_class[np.argsort(turn, kind="stable")[: max(_MOST_ANCHORS, 2 * labels.max() + 2)]]


def _discriminant_votes(components: np.ndarray, guesses: np.ndarray, labels: np.ndarray) -> np.ndarray:
    count, width = components.shape
    one_hot, total = np.eye(labels.max() + 1, dtype=np.float32), np.einsum("ij,ij->j", components, components)
    for _ in range(_DISCRIMINANT_ROUNDS):
        members = one_hot[np.where(labels >= 0, labels, guesses)]
        sizes = np.ones(count, np.float32) @ members
        means = (members.T @ components / sizes[:, None]).astype(float)
        # Principal components are uncorrelated, so their total scatter is diagonal.
        within = (np.diag(total) - (means.T * sizes) @ means) / count
        within += (_RIDGE * np.trace(within) / width + 1e-2) * np.eye(width)
        weights = np.linalg.solve(within, means.T)
        logits = components @ weights.astype(np.float32) - (0.5 * (means.T * weights).sum(axis=0)).astype(np.float32)
        guesses = logits.argmax(axis=1)
    votes = np.exp(((logits - logits[np.arange(count), guesses, None]) / _TEMPERATURE).clip(-30))
    return np.asarray(votes / votes.sum(axis=1, keepdims=True))


def to_ask(
    similarity: Similarity, leads: np.ndarray, familiarity: np.ndarray, free: np.ndarray, count: int
) -> np.ndarray:
    """Choose the images to label next, so that any first few of them make a good batch.

    Each in turn is the one that stands for most of what is in doubt, or unlike every labelled image, and that no
    earlier choice stands for. With no labels, those are the middles of the folder's clusters.

    Parameters
    ----------
    similarity : Similarity
    leads : ndarray
        How far each image's best score is ahead of its second, from 0 to 1.
    familiarity : ndarray
        From `spread`.
    free : ndarray of int
        The images that may be asked about.
    count : int

    Returns
    -------
    ndarray of int
        `count` of the free images, or all of them if they are fewer.

    References
    ----------
    Wei, K., Iyer, R. and Bilmes, J. (2015). Submodularity in data subset selection and active learning. Proceedings of
    the 32nd International Conference on Machine Learning, 1954–1963.
    """
    need = ((1 - leads[free]) ** 2 + 1e-4) * (1 - familiarity[free] ** 2 + 1e-3)
    if len(free) > (size := max(_CANDIDATES, count)):
        # Priority sampling: a sample in proportion to need, with weights that make up for those left out.
        priority = need / np.random.default_rng(0).uniform(1e-6, 1, len(similarity))[free]
        order = np.argpartition(-priority, size)
        free, need = free[order[:size]], need[order[:size]].clip(priority[order[size]])
    places, covered = similarity.smoothed[free], familiarity[free] ** 2
    gains = ((places @ places.T).clip(0) ** 2 - covered).clip(0) * (need / (1 - covered + 1e-3)).astype(np.float32)
    totals, chosen = gains.sum(axis=1), []
    for _ in range(min(count, len(free))):
        chosen.append(best := int(totals.argmax()))
        touched = np.flatnonzero(gains[best])
        taken = np.minimum(gains[:, touched], gains[best, touched])
        gains[:, touched] -= taken
        totals -= taken.sum(axis=1)
        totals[best] = -np.inf
    return free[chosen]
