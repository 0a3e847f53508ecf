"""The kinds of histogram in Fusion. Each counts two codes of every pixel jointly."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from texview.core.tasks import checkpoint
from texview.descriptors.evolutions.automaton import Automaton
from texview.descriptors.fusion import kernels
from texview.descriptors.fusion.states import States
from texview.descriptors.kernels.codes import code_maps
from texview.descriptors.plane import Plane
from texview.descriptors.recipe import Block
from texview.descriptors.rings import TIE_TOLERANCE, Ring

View = Callable[[States, int], np.ndarray]

_SMALL_IMAGE = 256 * 256


class JointCodes(NamedTuple):
    """A state, and two uint8 maps. A pixel is counted in the bin `table[first, second]`."""

    state: np.ndarray
    first: np.ndarray
    second: np.ndarray
    table: np.ndarray

    @property
    def bins(self) -> np.ndarray:
        checkpoint()
        return np.asarray(self.table[self.first, self.second])


@dataclass(frozen=True)
class Part(ABC):
    """Blocks that share their work. Their features are multiplied by `weight`."""

    source: str
    weight: float
    step: int

    @property
    @abstractmethod
    def blocks(self) -> list[Block]: ...

    @abstractmethod
    def joint_codes(self, states: States, positions: Sequence[int]) -> Iterator[JointCodes]:
        """The pair of the blocks at `positions`, which ascend."""


@cache
def _grid(rows: int, columns: int) -> np.ndarray:
    """The table with a bin for every pair."""
    return np.arange(rows * columns, dtype=np.uint8).reshape(rows, columns)


def _codes(state: np.ndarray, ring: Ring) -> np.ndarray:
    return code_maps(state, [ring], -TIE_TOLERANCE)[0]


def _pooled(values: np.ndarray, reach: int) -> np.ndarray:
    checkpoint()
    return kernels.pooled(values, reach) if reach else values


def _light(states: States) -> np.ndarray:
    return (states.diffused(0) > TIE_TOLERANCE).view(np.uint8)


def detail(states: States, step: int) -> np.ndarray:
    """What diffusion removes between `step` and step 2 × `step` + 1."""
    return states.diffused(step) - states.diffused(2 * step + 1)


def slope(states: States, step: int) -> np.ndarray:
    return kernels.gradient_magnitude(states.diffused(step))


def colour(channel: str, reach: int) -> View:
    """A colour channel, averaged within `reach`."""
    return lambda states, _: _pooled(states.channel(channel), reach)


@dataclass(frozen=True)
class RingPart(Part):
    """A block for each radius, by default of pairs of LBP codes."""

    radii: tuple[int, ...]
    points: ClassVar[int] = 8

    @cached_property
    def rings(self) -> list[Ring]:
        return [Ring(self.points, radius) for radius in self.radii]

    @cached_property
    def table(self) -> np.ndarray:
        return _grid(self.rings[0].bins, self.rings[0].bins)

    @cached_property
    def blocks(self) -> list[Block]:
        return [Block(self.source, self.step, ring, int(self.table.max()) + 1) for ring in self.rings]


@dataclass(frozen=True)
class TernaryPatterns(RingPart):
    """The code of the neighbours that are brighter by a margin, with the code of those not darker by it.

    The margin is `fixed` × the image's mean + `contrast` × the state's mean difference over the ring's radius.
    """

    fixed: float = 0
    contrast: float = 0
    view: View = States.diffused

    @cached_property
    def table(self) -> np.ndarray:
        # The first pattern's bits are among the second's, so where both are uniform its code cannot be the larger.
        first, second = np.indices((self.points + 2, self.points + 2))
        possible = (first <= second) | (first == self.points + 1)
        return (possible.cumsum() - 1).astype(np.uint8).reshape(possible.shape)

    def joint_codes(self, states: States, positions: Sequence[int]) -> Iterator[JointCodes]:
        state = self.view(states, self.step)
        # One call for all the rings saves time on a small image, and would cost memory on a large one.
        for batch in [positions] if state.size <= _SMALL_IMAGE else [[position] for position in positions]:
            rings = [self.rings[position] for position in batch]
            margins = [self._margin(state, states, ring) for ring in rings]
            codes = code_maps(state, rings + rings, margins + [-margin for margin in margins])
            for brighter, not_darker in zip(codes[: len(rings)], codes[len(rings) :], strict=True):
                yield JointCodes(state, brighter, not_darker, self.table)

    def _margin(self, state: np.ndarray, states: States, ring: Ring) -> float:
        difference = kernels.mean_difference(state, states.flat_mask, ring.radius) if self.contrast else 0
        return self.fixed + TIE_TOLERANCE + self.contrast * difference


@dataclass(frozen=True)
class TwoRings(RingPart):
    """Each ring's code, with the code of a ring `outer_ratio` times as wide."""

    outer_ratio: float

    def joint_codes(self, states: States, positions: Sequence[int]) -> Iterator[JointCodes]:
        state = states.diffused(self.step)
        for position in positions:
            ring = self.rings[position]
            codes = code_maps(state, [ring, Ring(ring.points, self.outer_ratio * ring.radius)], -TIE_TOLERANCE)
            yield JointCodes(state, codes[0], codes[1], self.table)


@dataclass(frozen=True)
class LightOrDark(RingPart):
    """Each ring's code, with whether the pixel began brighter than the mean."""

    points = 16

    @cached_property
    def table(self) -> np.ndarray:
        return _grid(self.rings[0].bins, 2)

    def joint_codes(self, states: States, positions: Sequence[int]) -> Iterator[JointCodes]:
        state, light = states.diffused(self.step), _light(states)
        for position in positions:
            yield JointCodes(state, _codes(state, self.rings[position]), light, self.table)


@dataclass(frozen=True)
class AutomatonCodes(RingPart):
    """The automaton's code after `step` steps, with the code that the pixel began with."""

    alpha: ClassVar[float] = 0.06

    def joint_codes(self, states: States, positions: Sequence[int]) -> Iterator[JointCodes]:
        start = states.diffused(0)
        plane = Plane(start + states.brightness, states.hidden)
        for position in positions:
            ring = self.rings[position]
            frame = next(Automaton(self.alpha, self.step).frames(plane, ring, [self.step]))
            yield JointCodes(frame.state, frame.codes, _codes(start, ring), self.table)


@dataclass(frozen=True)
class AgainstGrey(RingPart):
    """A colour channel's code, with the grey code. Both are first averaged within `reach`."""

    channel: str
    reach: int

    def joint_codes(self, states: States, positions: Sequence[int]) -> Iterator[JointCodes]:
        state, grey = _pooled(states.channel(self.channel), self.reach), _pooled(states.diffused(0), self.reach)
        for position in positions:
            ring = self.rings[position]
            yield JointCodes(state, _codes(state, ring), _codes(grey, ring), self.table)


@dataclass(frozen=True)
class BasicImageFeatures(Part):
    """The shape round each pixel at three steps, for each of `columns`. A block shows the first step of its column."""

    columns: tuple[tuple[int, int, int], ...]

    @property
    def blocks(self) -> list[Block]:
        return [Block(self.source, steps[0], None, kernels.SYMMETRY_CLASSES**3) for steps in self.columns]

    def joint_codes(self, states: States, positions: Sequence[int]) -> Iterator[JointCodes]:
        steps = sorted({step for position in positions for step in self.columns[position]})
        shapes = {
            step: kernels.symmetry_classes(state, max(2 * step, 0.7) ** 0.5)
            for step, state in zip(steps, states.in_turn(steps), strict=True)
        }
        table = _grid(kernels.SYMMETRY_CLASSES**2, kernels.SYMMETRY_CLASSES)
        for position in positions:
            first, second, third = (shapes[step] for step in self.columns[position])
            state = states.diffused(self.columns[position][0])
            yield JointCodes(state, first * np.uint8(kernels.SYMMETRY_CLASSES) + second, third, table)


@dataclass(frozen=True)
class StructureTensor(Part):
    """How well the gradients within `reach` line up: with the pixel's angle to them, and with the roughness there."""

    later: int
    reach: int

    @property
    def blocks(self) -> list[Block]:
        return [
            Block(f"{self.source} and {name}", self.step, None, levels * kernels.COHERENCES)
            for name, levels in (("direction", kernels.ANGLES), ("roughness", kernels.ROUGHNESSES))
        ]

    def joint_codes(self, states: States, positions: Sequence[int]) -> Iterator[JointCodes]:
        steepness, angles, coherences = self._orientation(states.diffused(self.step))
        if 0 in positions:
            yield JointCodes(steepness, angles, coherences, _grid(kernels.ANGLES, kernels.COHERENCES))
        if 1 in positions:
            roughnesses = kernels.roughnesses(steepness, _pooled(slope(states, self.later), self.reach))
            yield JointCodes(steepness, roughnesses, coherences, _grid(kernels.ROUGHNESSES, kernels.COHERENCES))

    def _orientation(self, state: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        cosines, sines = kernels.directions(state)
        cosines = _pooled(cosines, self.reach)
        sines = _pooled(sines, self.reach)
        angles = kernels.angles(state, cosines, sines)
        steepness = _pooled(kernels.gradient_magnitude(state), self.reach)
        return steepness, angles, kernels.coherences(cosines, sines, steepness)


@dataclass(frozen=True)
class Tint(Part):
    """An opponent channel's level, with whether the pixel is brighter than the mean."""

    channel: str
    # Odd, so that grey lies in the middle of a level.
    levels: ClassVar[int] = 47

    @property
    def blocks(self) -> list[Block]:
        return [Block(self.source, self.step, None, 2 * self.levels)]

    def joint_codes(self, states: States, positions: Sequence[int]) -> Iterator[JointCodes]:
        state = states.channel(self.channel)
        # t / (|t| + c) keeps vivid colours in range, and gives the finest levels to the many that are nearly grey.
        level = states.diffused(0) + (states.brightness + 0.04)
        level /= 2
        level += np.abs(state)
        np.divide(state, level, out=level)
        level += 1
        level *= self.levels / 2
        yield JointCodes(
            state, level.clip(0, self.levels - 1, out=level).astype(np.uint8), _light(states), _grid(self.levels, 2)
        )
