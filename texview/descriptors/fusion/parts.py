"""The kinds of histogram in Fusion. Each counts two or three codes of every pixel jointly."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from texview.descriptors.blocks import Block
from texview.descriptors.fusion import graph
from texview.descriptors.fusion.bands import TERNARY_POINTS
from texview.descriptors.fusion.graph import Node, binary_patterns, diffused, joint, pooled
from texview.descriptors.rings import Ring


class Histogram(NamedTuple):
    """One block of a part: the plane that the explorer shows for it, and the map of each pixel's bin."""

    part: "Part"
    block: Block
    state: Node
    bins: Node


@dataclass(frozen=True)
class Part(ABC):
    """Blocks of one kind. Their features are multiplied by `weight`."""

    source: str
    weight: float
    step: int

    @abstractmethod
    def histograms(self) -> Iterator[Histogram]: ...


@dataclass(frozen=True)
class RingPart(Part):
    """A block for each radius."""

    radii: tuple[int, ...]
    points = 8

    def histograms(self) -> Iterator[Histogram]:
        for radius in self.radii:
            state, bins = self.state_and_bins(ring := Ring(self.points, radius))
            yield Histogram(self, Block(self.source, self.step, ring, bins.levels), state, bins)

    @abstractmethod
    def state_and_bins(self, ring: Ring) -> tuple[Node, Node]: ...


@dataclass(frozen=True)
class TernaryPatterns(RingPart):
    """The code of the neighbours that are brighter by a threshold, with the code of those not darker by it.

    The threshold is `fixed` × the image's mean + `contrast` × the state's mean difference over the ring's radius.
    The state is the diffused image, unless another is given.
    """

    fixed: float = 0
    contrast: float = 0
    state: Node | None = None
    points = TERNARY_POINTS

    def state_and_bins(self, ring: Ring) -> tuple[Node, Node]:
        state = self.state or diffused(self.step)
        return state, graph.ternary_patterns(state, int(ring.radius), self.fixed, self.contrast)


@dataclass(frozen=True)
class TwoRings(RingPart):
    """Each ring's code, with the code of a ring `outer_ratio` times as wide."""

    outer_ratio: float

    def state_and_bins(self, ring: Ring) -> tuple[Node, Node]:
        state, outer = diffused(self.step), Ring(ring.points, self.outer_ratio * ring.radius)
        return state, joint(binary_patterns(state, ring), binary_patterns(state, outer))


@dataclass(frozen=True)
class LightOrDark(RingPart):
    """Each ring's code, with whether the pixel began brighter than the mean."""

    points = 16

    def state_and_bins(self, ring: Ring) -> tuple[Node, Node]:
        state = diffused(self.step)
        return state, joint(binary_patterns(state, ring), graph.above_mean())


@dataclass(frozen=True)
class AutomatonCodes(RingPart):
    """The automaton's code after `step` steps, with the code that the pixel began with."""

    alpha: float

    def state_and_bins(self, ring: Ring) -> tuple[Node, Node]:
        state = graph.automaton_state(ring, self.alpha, self.step)
        return state, joint(binary_patterns(state, ring), binary_patterns(diffused(0), ring))


@dataclass(frozen=True)
class AgainstGrey(RingPart):
    """A colour channel's code, with the grey code. Both are first averaged within `reach`."""

    channel: str
    reach: int

    def state_and_bins(self, ring: Ring) -> tuple[Node, Node]:
        state, grey = pooled(graph.channel(self.channel), self.reach), pooled(diffused(0), self.reach)
        return state, joint(binary_patterns(state, ring), binary_patterns(grey, ring))


@dataclass(frozen=True)
class BasicImageFeatures(Part):
    """Each pixel's symmetry class at three steps, for each of `columns`. A block shows its column's first step."""

    columns: tuple[tuple[int, int, int], ...]

    def histograms(self) -> Iterator[Histogram]:
        for steps in self.columns:
            bins = reduce(joint, map(graph.symmetry_classes, steps))
            yield Histogram(self, Block(self.source, steps[0], None, bins.levels), diffused(steps[0]), bins)


@dataclass(frozen=True)
class StructureTensor(Part):
    """The coherence of the gradients within `reach`: with the pixel's angle to them, and with roughness."""

    later: int
    reach: int

    def histograms(self) -> Iterator[Histogram]:
        orientation = graph.pooled_orientation(self.step, self.reach)
        magnitude, later = (pooled(graph.gradient_magnitude(step), self.reach) for step in (self.step, self.later))
        coherences = graph.coherences(orientation, magnitude)
        codes = {"direction": graph.angles(self.step, orientation), "roughness": graph.roughnesses(magnitude, later)}
        for name, first in codes.items():
            bins = joint(first, coherences)
            yield Histogram(self, Block(f"{self.source} and {name}", self.step, None, bins.levels), magnitude, bins)


@dataclass(frozen=True)
class Tint(Part):
    """An opponent channel's level, with whether the pixel is brighter than the mean."""

    channel: str

    def histograms(self) -> Iterator[Histogram]:
        state = graph.channel(self.channel)
        bins = joint(graph.tints(state), graph.above_mean())
        yield Histogram(self, Block(self.source, self.step, None, bins.levels), state, bins)
