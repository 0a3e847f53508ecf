"""A few steps side by side, on the screen and in a montage."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from texview.core.errors import InputError
from texview.core.limits import Limit
from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.rings import Ring
from texview.session.explore.evolve import Shown, shown_frames
from texview.session.explore.picture import Region
from texview.session.explore.scene import Scene
from texview.session.explore.settings import Part, Setting
from texview.session.setup import Setup

MOST_STEPS = 8
_USUAL_STEPS = 6


def checked_steps(steps: Iterable[object], last_step: float = np.inf) -> tuple[int, ...]:
    return tuple(sorted({int(Limit("a step", 0, last_step, whole=True).check(step)) for step in steps}))


def _check_choice(steps: object) -> tuple[int, ...]:
    if not isinstance(steps, list | tuple) or len(steps) > MOST_STEPS:
        raise InputError(f"choose up to {MOST_STEPS} steps, such as 0 5 20")
    return checked_steps(steps)


@dataclass(frozen=True)
class StepChoice(Part):
    """With none chosen, the steps are spread over the evolution."""

    steps: tuple[int, ...] = Setting("at", (), _check_choice).field()


def spread_steps(last_step: int) -> tuple[int, ...]:
    """From the first to the last, closer together early on, where most happens."""
    count = min(_USUAL_STEPS, last_step + 1)
    curve = np.linspace(0, 1, count) ** 2 * (last_step + 1 - count)
    return tuple(index + round(extra) for index, extra in enumerate(curve.tolist()))


def chosen_steps(setup: Setup) -> tuple[int, ...]:
    """Those that the method reaches."""
    within = tuple(step for step in setup.part(StepChoice).steps if step <= setup.last_step)
    return within or spread_steps(setup.last_step)


def filmstrip(scene: Scene) -> list[Shown]:
    setup = scene.setup
    return _filmstrip(scene.region, setup.descriptor, setup.ring, chosen_steps(setup), setup.contrast)


@lru_cache(maxsize=1)
def _filmstrip(
    region: Region, descriptor: EvolutionDescriptor, ring: Ring, steps: tuple[int, ...], contrast: str
) -> list[Shown]:
    return list(shown_frames(region, descriptor, ring, steps, contrast))
