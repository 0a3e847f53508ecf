"""How a change to one pixel spreads through the automaton."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from texview.descriptors.evolutions.frame import Frame
from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.plane import Plane
from texview.descriptors.rings import Ring
from texview.session.explore import evolve
from texview.session.explore.measures import entropy
from texview.session.explore.scene import Scene
from texview.session.explore.settings import Part, number

ALPHAS = (0.02, 0.1, 0.3, 1.0)


@dataclass(frozen=True)
class Nudge(Part):
    size: float = number("nudge", 0.1, 0.001, 0.5)


class Spread(NamedTuple):
    """For each step: the share of pixels whose codes differ, and the entropy of the plain run's histogram."""

    share: np.ndarray
    entropy: np.ndarray


@lru_cache(maxsize=1)
def _nudged(plane: Plane, pixel: tuple[int, int], nudge: float) -> Plane:
    values = plane.values.copy()
    # Towards mid grey, so that the value stays within 0 to 1.
    values[pixel] += nudge if values[pixel] < 0.5 else -nudge
    return Plane(values, plane.hidden)


def differing(plain: Frame, nudged: Frame) -> np.ndarray:
    different = plain.codes != nudged.codes
    return different if plain.hidden is None else different & ~plain.hidden


def both_runs(scene: Scene) -> tuple[evolve.Shown, evolve.Shown]:
    setup, region = scene.setup, scene.region
    nudged = _nudged(region.plane, scene.pixel, setup.part(Nudge).size)
    frame = next(setup.descriptor.evolution().frames(nudged, setup.ring, [setup.step]))
    return evolve.current(scene), evolve.Shown.of(region, frame, setup.contrast)


def spreads(scene: Scene) -> dict[float | None, Spread]:
    """The spread for each of ALPHAS and for the scene's own α. A rule that has no α has one, under None."""
    setup = scene.setup
    planes = scene.region.plane, _nudged(scene.region.plane, scene.pixel, setup.part(Nudge).size)
    own = setup.descriptor.settings.get("alpha")
    if own is None:
        return {None: _spread(*planes, setup.descriptor, setup.ring)}
    limit = setup.descriptor.parameters["alpha"].limit  # type: ignore[attr-defined]
    alphas = sorted(alpha for alpha in {*ALPHAS, own} if limit.low <= alpha <= limit.high)
    return {alpha: _spread(*planes, setup.descriptor.changed(alpha=alpha), setup.ring) for alpha in alphas}


@lru_cache(maxsize=len(ALPHAS) + 2)
def _spread(plain: Plane, nudged: Plane, descriptor: EvolutionDescriptor, ring: Ring) -> Spread:
    automaton, rows = descriptor.evolution(), []
    for a, b in zip(automaton.frames(plain, ring), automaton.frames(nudged, ring), strict=True):
        rows.append((np.count_nonzero(differing(a, b)) / plain.visible_count, entropy(a.histogram)))
    return Spread(*np.array(rows).T)
