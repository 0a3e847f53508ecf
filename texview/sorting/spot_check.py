"""How good the proposals are, from a random sample that the user checks. The images asked about are not typical."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile

import numpy as np

from texview.data.folders.text import counted, label_key
from texview.evaluation.statistics import share_interval
from texview.sorting.proposals import Proposals

SAMPLE_SIZE = 50


@dataclass(frozen=True)
class SpotCheck:
    """`drawn` holds each image's proposal as it was before any was checked, in the order of the draw.

    `verdicts` holds the label that the user then gave it, which is empty if they could not tell. `learnt_from` counts
    the labels that the proposals came from.
    """

    drawn: Mapping[str, str] = field(default_factory=dict)
    learnt_from: int = 0
    verdicts: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, proposals: Proposals, seed: int = 0) -> "SpotCheck":
        """Every image with a proposal is as likely to be drawn as any other."""
        images, proposed = proposals.collection.images, np.flatnonzero(proposals.proposed >= 0)
        sample = np.random.default_rng([seed, len(proposed)]).permutation(proposed)[:SAMPLE_SIZE]
        drawn = {images[image].name: proposals.proposed_label(image) for image in sample}
        return cls(drawn, int((proposals.given >= 0).sum()))

    @property
    def waiting(self) -> list[str]:
        return [name for name in self.drawn if name not in self.verdicts]

    def answered(self, labels: Iterable[tuple[str, str]]) -> "SpotCheck":
        return replace(
            self, verdicts={**self.verdicts, **{name: label for name, label in labels if name in self.drawn}}
        )

    def renamed(self, image: Callable[[str], str], classes: Mapping[str, str]) -> "SpotCheck":
        drawn, verdicts = (
            {image(name): classes.get(label, label) for name, label in labels.items()}
            for labels in (self.drawn, self.verdicts)
        )
        return SpotCheck(drawn, self.learnt_from, verdicts)

    @property
    def right(self) -> np.ndarray:
        """Whether each proposal was right, up to the first that is unchecked. Picking out easy ones gains nothing."""
        checked = takewhile(self.verdicts.__contains__, self.drawn)
        return np.array([label_key(self.verdicts[name]) == label_key(self.drawn[name]) for name in checked], bool)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the share of all the proposals that were right."""
        right = self.right
        return share_interval(right, np.ones(len(right)), np.arange(len(right))) if len(right) else (0, 1)

    def __str__(self) -> str:
        if not len(right := self.right):
            return "Nobody has checked how many of the proposals are right."
        low, high = self.interval
        return (
            f"Of {counted(len(right), 'proposal', 'proposals')} checked at random, {right.sum()} right: "
            f"{right.mean():.0%} (95% interval {low:.0%} to {high:.0%}). "
            f"Those were made from {counted(self.learnt_from, 'label', 'labels')}."
        )
