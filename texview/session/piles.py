"""The lists of images that the Sort page offers to look through."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from texview.data.folders.text import natural_key
from texview.sorting.proposals import Proposals


class Pile(NamedTuple):
    """`images` are places in the collection. `given` of them have a label, and `label` is the commonest one there."""

    key: str
    title: str
    images: np.ndarray
    given: int
    label: str = ""


def group_piles(proposals: Proposals) -> list[Pile]:
    """Each group of similar images, the most typical first. A label that is only proposed ends in a question mark."""
    similarity, piles = proposals.collection.similarity, []
    for cluster in range(similarity.clusters.max() + 1):
        images = similarity.members(cluster)
        given, proposed = (labels[images][labels[images] >= 0] for labels in (proposals.given, proposals.proposed))
        common = Counter((given if len(given) else proposed).tolist()).most_common(1)
        label = "".join(proposals.classes[number] + "?" * (not len(given)) for number, _ in common)
        piles.append(Pile(str(cluster + 1), f"Group {cluster + 1}", images, len(given), label))
    return piles


def class_piles(proposals: Proposals) -> list[Pile]:
    """Each class: its least certain proposals first, since those are worth a look, and its given labels last."""
    piles = []
    for number, label in enumerate(proposals.classes):
        given, proposed = (np.flatnonzero(labels == number) for labels in (proposals.given, proposals.proposed))
        images = np.concatenate([proposed[np.argsort(proposals.confidence[proposed], kind="stable")], given])
        piles.append(Pile(label, label, images, len(given)))
    return sorted(piles, key=lambda pile: natural_key(pile.title))
