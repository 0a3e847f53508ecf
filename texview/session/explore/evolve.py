"""The engine's frames for a scene, with the last few kept. For workers only: the first call loads numba."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from texview.descriptors.evolutions.frame import Evolution, Frame
from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.plane import Plane
from texview.descriptors.rings import Ring
from texview.session.explore.picture import Region
from texview.session.explore.scene import Scene
from texview.session.explore.shading import Shading, shade


class Shown(NamedTuple):
    """A frame, with the region it came from and its state as the screen shows it."""

    region: Region
    frame: Frame
    shading: Shading

    @classmethod
    def of(cls, region: Region, frame: Frame, contrast: str) -> "Shown":
        return cls(region, frame, shade(frame.state, region.plane, contrast))


def evolution(descriptor: EvolutionDescriptor) -> Evolution:
    from texview.session.explore.remembering import RememberingAutomaton, RememberingDiffuser

    with descriptor.guarded():
        plain = descriptor.evolution()
    kinds = (kind for kind in (RememberingAutomaton, RememberingDiffuser) if issubclass(kind, type(plain)))
    return next((kind(**vars(plain)) for kind in kinds), plain)


def shown_frames(
    region: Region, descriptor: EvolutionDescriptor, ring: Ring, steps: Iterable[int] | None, contrast: str
) -> Iterator[Shown]:
    for frame in evolution(descriptor).frames(region.plane, ring, steps):
        yield Shown.of(region, frame, contrast)


def frames(scene: Scene, steps: Iterable[int] | None = None) -> Iterator[Frame]:
    return evolution(scene.setup.descriptor).frames(scene.region.plane, scene.setup.ring, steps)


def current(scene: Scene) -> Shown:
    """The frame at the timeline's step."""
    setup = scene.setup
    return _current(scene.region, setup.descriptor, setup.ring, setup.step, setup.contrast)


@lru_cache(maxsize=4)
def _current(region: Region, descriptor: EvolutionDescriptor, ring: Ring, step: int, contrast: str) -> Shown:
    return next(shown_frames(region, descriptor, ring, [step], contrast))


def histograms(scene: Scene) -> np.ndarray:
    """(steps, codes): every step's histogram."""
    return _histograms(scene.region.plane, scene.setup.descriptor, scene.setup.ring)


@lru_cache(maxsize=4)
def _histograms(plane: Plane, descriptor: EvolutionDescriptor, ring: Ring) -> np.ndarray:
    return evolution(descriptor).histograms(plane, [ring])


def pixel_trace(scene: Scene) -> np.ndarray:
    """The probed pixel's state at every step."""
    side = scene.probed
    return _trace(side.region.plane, side.setup.descriptor, side.setup.ring, side.pixel)


@lru_cache(maxsize=1)
def _trace(plane: Plane, descriptor: EvolutionDescriptor, ring: Ring, pixel: tuple[int, int]) -> np.ndarray:
    return np.array([frame.state[pixel] for frame in evolution(descriptor).frames(plane, ring)])


def every_ring(scene: Scene) -> list[Frame]:
    """The current step's frame for each of the descriptor's rings."""
    descriptor, steps = scene.setup.descriptor, [scene.setup.step]
    return [next(evolution(descriptor).frames(scene.region.plane, ring, steps)) for ring in descriptor.rings]
