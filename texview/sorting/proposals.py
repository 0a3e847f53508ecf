"""Labels proposed for the images that have none, kept apart from the labels that were given."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from texview.sorting.collection import Collection, one_blas_thread
from texview.sorting.spreading import spread, to_ask

ASKED = 50


@dataclass(frozen=True, eq=False)
class Proposals:
    """Images go by their places in the collection.

    Attributes
    ----------
    given, proposed
        Each image's class, as a place in `classes`, or -1. No image has both.
    confidence
        For a proposal, from 0 to 1. It ranks proposals, and is no probability: only a check says how many are right.
    open
        The images that have no label and were not set aside.
    ask
        Those of them that are most worth labelling next. Any first few make a good batch.
    """

    collection: Collection
    classes: tuple[str, ...]
    given: np.ndarray
    proposed: np.ndarray
    confidence: np.ndarray
    open: np.ndarray
    ask: np.ndarray

    def given_label(self, image: int) -> str:
        return self.classes[self.given[image]] if self.given[image] >= 0 else ""

    def proposed_label(self, image: int) -> str:
        return self.classes[self.proposed[image]] if self.proposed[image] >= 0 else ""

    def __str__(self) -> str:
        given, proposed = int((self.given >= 0).sum()), int((self.proposed >= 0).sum())
        return f"Labels: {given:,} given and {proposed:,} proposed, among {len(self.given):,} images."


def propose(collection: Collection, labels: Mapping[str, str], set_aside: Iterable[str] = ()) -> Proposals:
    """Propose a label for every image that has none, and choose what to ask next.

    Parameters
    ----------
    collection : Collection
    labels : mapping
        The given labels, by the images' names. There may be none, or one class only.
    set_aside : iterable of str
        Images to neither ask about nor propose for.

    Returns
    -------
    Proposals
    """
    numbers, similarity = collection.numbers, collection.similarity
    known = sorted((numbers[name], label) for name, label in labels.items() if label and name in numbers)
    # Classes are numbered as they are met, so that not even a tie depends on what they are called.
    classes = {label: number for number, label in enumerate(dict.fromkeys(label for _, label in known))}
    given = np.full(len(similarity), -1)
    given[[image for image, _ in known]] = [classes[label] for _, label in known]
    free = given < 0
    free[[numbers[name] for name in set_aside if name in numbers]] = False
    with one_blas_thread():
        scores, familiarity = spread(similarity, given)
    best, top, second = np.full(len(given), -1), np.zeros(len(given)), np.zeros(len(given))
    if classes:
        best, everyone = scores.argmax(axis=1), np.arange(len(given))
        top = scores[everyone, best]
        scores[everyone, best] = 0
        second = scores[everyone, scores.argmax(axis=1)]
    with one_blas_thread():
        ask = to_ask(similarity, top - second, familiarity, np.flatnonzero(free), ASKED)
    # An image that is unlike every labelled one may be of a class that has not been met.
    confidence = (free * top * np.sqrt(familiarity)).clip(0, 0.99)
    return Proposals(collection, tuple(classes), given, np.where(free, best, -1), confidence, np.flatnonzero(free), ask)
