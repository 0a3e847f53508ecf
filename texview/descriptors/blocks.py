"""The named runs that a feature vector is made of."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from texview.descriptors.rings import Ring


class Block(NamedTuple):
    """A run of features, usually one histogram. `source` names what was counted, in a user's words."""

    source: str
    step: int
    ring: Ring | None
    bins: int

    @property
    def feature_names(self) -> list[str]:
        """Such as automaton_step3_P8_R1_bin0."""
        ring = f"_P{self.ring.points}_R{self.ring.radius:g}" if self.ring else ""
        source = re.sub(r"\W+", "_", self.source)
        return [f"{source}_step{self.step}{ring}_bin{code}" for code in range(self.bins)]


def runs_of(lengths: Sequence[int]) -> list[slice]:
    """Where each run lies, when they are put end to end."""
    return [slice(*ends) for ends in pairwise(accumulate(lengths, initial=0))]
