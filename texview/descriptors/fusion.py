"""Fusion: both evolutions, and optionally colour, as square-rooted histograms of per-pixel bins."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from texview.core.tasks import checkpoint, on_threads
from texview.data.pixels import hidden_pixels, to_grey
from texview.descriptors.automaton import Automaton
from texview.descriptors.diffusion import Diffuser, tie_threshold
from texview.descriptors.lbp import code_maps
from texview.descriptors.plane import Plane, unit_image
from texview.descriptors.recipe import Block
from texview.descriptors.rings import Ring

_RINGS = (Ring(8, 1), Ring(8, 2), Ring(16, 3), Ring(16, 5), Ring(16, 8))
_MARGINS = {"": 0.0, ", brighter by a margin": 0.6, ", darker by a margin": -0.6}
_AUTOMATON_STEPS = (1, 2, 4, 8)
_LEVELS = 16


def _channel(image: np.ndarray, name: str) -> Plane:
    values = grey = to_grey(image)
    if name != "diffusion":
        red, green, blue = np.moveaxis(np.ma.getdata(image), 2, 0) if image.ndim == 3 else (grey, grey, grey)
        values = red - green if name == "red–green" else (red + green) / 2 - blue
    return Plane.filled(values, hidden_pixels(image))


@dataclass(frozen=True)
class _Diffused:
    channel: str
    step: int
    rings: tuple[Ring, ...]

    @property
    def blocks(self) -> list[Block]:
        return [Block(self.channel + name, self.step, ring, 2 * ring.bins) for ring in self.rings for name in _MARGINS]

    def maps(self, image: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        plane = _channel(image, self.channel)
        centred = next(Diffuser(5, 1, self.step).solver(plane)([self.step]))
        state, tie = centred + plane.mean, tie_threshold(plane)
        bright = (centred > -tie).view(np.uint8)
        for ring in self.rings:
            gap = int(ring.radius)
            contrast = sum(float(np.abs(side[gap:] - side[:-gap]).mean()) for side in (centred, centred.T)) / 2
            for codes in code_maps(centred, [ring] * 3, [tie + share * contrast for share in _MARGINS.values()]):
                yield state, 2 * codes + bright


@dataclass(frozen=True)
class _Evolved:
    ring: Ring

    @property
    def blocks(self) -> list[Block]:
        return [Block("automaton", step, self.ring, self.ring.bins) for step in _AUTOMATON_STEPS]

    def maps(self, image: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for frame in Automaton(0.1, 0).frames(_channel(image, "diffusion"), self.ring, _AUTOMATON_STEPS):
            yield frame.state, frame.codes


@dataclass(frozen=True)
class _Levels:
    channel: str
    low: float
    high: float

    @property
    def blocks(self) -> list[Block]:
        return [Block("colour", 0, None, _LEVELS)]

    def maps(self, image: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        values = _channel(image, self.channel).values
        yield values, ((values - self.low) * (_LEVELS / (self.high - self.low))).clip(0, _LEVELS - 1).astype(np.uint8)


_Part = _Diffused | _Evolved | _Levels
_GREY: tuple[_Part, ...] = (*(_Diffused("diffusion", step, _RINGS) for step in (0, 6, 16, 40)), *map(_Evolved, _RINGS))
_COLOR: tuple[_Part, ...] = (
    *(_Diffused(name, step, _RINGS[::2]) for name in ("red–green", "yellow–blue") for step in (0, 16)),
    _Levels("diffusion", 0, 1),
    _Levels("red–green", -0.4, 0.4),
    _Levels("yellow–blue", -0.4, 0.4),
)


def _histogram(bin_map: np.ndarray, hidden: np.ndarray | None, bins: int) -> np.ndarray:
    checkpoint()
    visible = bin_map.ravel() if hidden is None else bin_map[~hidden]
    return np.bincount(visible, minlength=bins) / visible.size


@dataclass(frozen=True)
class FusionRecipe:
    """The colour vector is the grey vector followed by the colour blocks."""

    color: bool = False
    square_rooted = True

    @property
    def _parts(self) -> tuple[_Part, ...]:
        return _GREY + _COLOR if self.color else _GREY

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(block for part in self._parts for block in part.blocks)

    def describe(self, image: np.ndarray, threads: int = 1) -> np.ndarray:
        image = unit_image(image)
        hidden = hidden_pixels(image)

        def count(part: _Part) -> np.ndarray:
            pairs = zip(part.blocks, part.maps(image), strict=True)
            return np.concatenate([_histogram(bin_map, hidden, block.bins) for block, (_, bin_map) in pairs])

        return np.sqrt(np.concatenate(list(on_threads(count, self._parts, threads)))).astype(np.float32)

    def bin_maps(self, image: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        image = unit_image(image)
        return enumerate(bin_map for part in self._parts for _, bin_map in part.maps(image))

    def frame(self, image: np.ndarray, block_index: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """One block's state, bin map and histogram, which sums to 1."""
        image = unit_image(image)
        part, position = [(part, at) for part in self._parts for at in range(len(part.blocks))][block_index]
        state, bin_map = list(part.maps(image))[position]
        return state, bin_map, _histogram(bin_map, hidden_pixels(image), self.blocks[block_index].bins)
