"""The engine's frames for a scene, with the last few kept. For workers only: the first call loads numba."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from texview.descriptors.evolutions.frame import Frame
from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.plane import Plane
from texview.descriptors.rings import Ring
from texview.session.explore.picture import Region
from texview.session.explore.scene import Scene

if TYPE_CHECKING:
    from texview.descriptors.evolutions.automaton import Automaton
    from texview.descriptors.evolutions.diffuser import Diffuser


STRIP_LENGTH = 6


class Shown(NamedTuple):
    """A frame, with the region it came from and its state as grey levels."""

    region: Region
    frame: Frame
    grey: np.ndarray


def evolution(descriptor: EvolutionDescriptor) -> "Automaton | Diffuser":
    from texview.session.explore.remembering import RememberingAutomaton, RememberingDiffuser

    plain = descriptor.evolution()
    kind = next(kind for kind in (RememberingAutomaton, RememberingDiffuser) if issubclass(kind, type(plain)))
    return kind(**vars(plain))


def shown_frames(
    region: Region, descriptor: EvolutionDescriptor, ring: Ring, steps: Iterable[int] | None
) -> Iterator[Shown]:
    for frame in evolution(descriptor).frames(region.plane, ring, steps):
        yield Shown(region, frame, region.grey_levels(frame.state))


def frames(scene: Scene, steps: Iterable[int] | None = None) -> Iterator[Frame]:
    return evolution(scene.setup.descriptor).frames(scene.region.plane, scene.setup.ring, steps)


def current(scene: Scene) -> Shown:
    """The frame at the timeline's step."""
    return _current(scene.region, scene.setup.descriptor, scene.setup.ring, scene.setup.step)


@lru_cache(maxsize=4)
def _current(region: Region, descriptor: EvolutionDescriptor, ring: Ring, step: int) -> Shown:
    return next(shown_frames(region, descriptor, ring, [step]))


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


def spread_steps(last_step: int) -> list[int]:
    """Up to STRIP_LENGTH steps from the first to the last, closer together early on, where most happens."""
    count = min(STRIP_LENGTH, last_step + 1)
    curve = np.linspace(0, 1, count) ** 2 * (last_step + 1 - count)
    return [index + round(extra) for index, extra in enumerate(curve.tolist())]


def filmstrip(scene: Scene) -> list[Shown]:
    return _filmstrip(scene.region, scene.setup.descriptor, scene.setup.ring, scene.setup.last_step)


@lru_cache(maxsize=1)
def _filmstrip(region: Region, descriptor: EvolutionDescriptor, ring: Ring, last_step: int) -> list[Shown]:
    return list(shown_frames(region, descriptor, ring, spread_steps(last_step)))


def every_ring(scene: Scene) -> list[Frame]:
    """The current step's frame for each of the descriptor's rings."""
    descriptor, steps = scene.setup.descriptor, [scene.setup.step]
    return [next(evolution(descriptor).frames(scene.region.plane, ring, steps)) for ring in descriptor.rings]
