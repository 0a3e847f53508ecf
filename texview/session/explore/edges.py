"""Heat, pseudo-parabolic and Perona–Malik diffusion side by side."""

from functools import lru_cache

import numpy as np

from texview.core.limits import MIN_SIDE
from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.plane import Plane
from texview.descriptors.rings import Ring
from texview.session.explore import evolve
from texview.session.explore.scene import Scene

NAMES = ("Heat", "Pseudo-parabolic", "Perona–Malik")
# How many pixels on each side of the edge are reported. The borders are much further off.
REACH = 16
_HALF_LENGTH = 256
_STEP_EDGE = Plane.of(np.tile(np.arange(-_HALF_LENGTH, _HALF_LENGTH) >= 0, (MIN_SIDE, 1)))


def variants(scene: Scene) -> dict[str, Scene]:
    scenes = scene.changed(tau=0, nonlinear=False), scene.changed(nonlinear=False), scene.changed(nonlinear=True)
    return dict(zip(NAMES, scenes, strict=True))


def frames_of(names: tuple[str, ...], scene: Scene) -> dict[str, evolve.Shown]:
    return {name: evolve.current(variants(scene)[name]) for name in names}


def edge_profiles(scene: Scene) -> dict[str, np.ndarray]:
    """(steps, 2 · REACH) for each variant: the state across an ideal edge from black to white."""
    return {name: _profiles(variant.setup.descriptor) for name, variant in variants(scene).items()}


@lru_cache(maxsize=6)
def _profiles(descriptor: EvolutionDescriptor) -> np.ndarray:
    near = slice(_HALF_LENGTH - REACH, _HALF_LENGTH + REACH)
    return np.array([frame.state[0, near] for frame in descriptor.evolution().frames(_STEP_EDGE, Ring(4, 1))])


def jumps(profiles: np.ndarray) -> np.ndarray:
    """The difference between the two pixels at the edge, for each step."""
    return profiles[:, REACH] - profiles[:, REACH - 1]
