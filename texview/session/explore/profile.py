"""The state along a line."""

from typing import NamedTuple

import numpy as np

from texview.descriptors.rings import TIE_TOLERANCE
from texview.session.explore import evolve
from texview.session.explore.parts import Line
from texview.session.explore.scene import Scene


class Profile(NamedTuple):
    """Values at each pixel of the line for a few steps. The last is the current step, which the rest describe."""

    values: dict[int, np.ndarray]
    difference: np.ndarray
    sign: np.ndarray


def line_ends(scene: Scene) -> tuple[tuple[int, int], tuple[int, int]]:
    line, region = scene.setup.part(Line), scene.region
    return region.inside(line.from_row, line.from_column), region.inside(line.to_row, line.to_column)


def profile(scene: Scene) -> Profile:
    start, end = line_ends(scene)
    # Whole pixels, so that the differences are ones that LBP really compares.
    count = int(np.abs(np.subtract(end, start)).max()) + 1
    pixels = tuple(np.linspace(start, end, count).round().astype(int).T)
    step = scene.setup.step
    values = {frame.step: frame.state[pixels] for frame in evolve.frames(scene, sorted({0, step // 2} - {step}))}
    values[step] = evolve.current(scene).frame.state[pixels]
    difference = np.diff(values[step])
    return Profile(values, difference, np.sign(difference) * (np.abs(difference) > TIE_TOLERANCE))
