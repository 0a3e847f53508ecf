"""How far each descriptor moves when the image is turned, scaled or spoilt.

Both images are cut to a disc, so that a turn brings no new pixels in.
"""

from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from texview.data.images.resize import rescale
from texview.data.samples import SAMPLES
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.plane import Plane
from texview.descriptors.registry import descriptors
from texview.session.explore.measures import chi_square
from texview.session.explore.picture import Region
from texview.session.explore.scene import Scene
from texview.session.setup import METHODS

UNCHANGED = {"rotation": 0, "scale": 1, "gamma": 1, "blur": 0, "noise": 0}
_DISC_SIDE = 192
_OTHER_TEXTURES = ("brick", "grass", "gravel")


class Movement(NamedTuple):
    """Mean χ² over a descriptor's histograms: to the changed image, and (the median) to three other textures."""

    distance: float
    yardstick: float

    @property
    def share(self) -> float:
        return self.distance / self.yardstick


def _is_8_bit(values: np.ndarray) -> bool:
    return bool(np.abs(values * 255 - np.round(values * 255)).max() < 1e-3)


@lru_cache(maxsize=4)
def _disc(plane: Plane, rotation: float, scale: float, gamma: float, blur: float, noise: float) -> Region:
    from scipy import ndimage

    side = min(_DISC_SIDE, *plane.values.shape)
    rows, columns = np.indices((side, side)) - (side - 1) / 2
    sine, cosine = np.round([np.sin(np.radians(rotation)), np.cos(np.radians(rotation))], 12)
    source = rescale(plane.values, scale)
    # The centre falls where an unturned disc's pixels are the source's own.
    top, left = ((length - side) // 2 + (side - 1) / 2 for length in source.shape)
    where = [top + cosine * rows + sine * columns, left - sine * rows + cosine * columns]
    values = ndimage.map_coordinates(source, where, order=3, mode="reflect")
    if _is_8_bit(plane.values):
        # As a camera would. Otherwise interpolation breaks every tie between neighbours, and LBP counts ties.
        values = np.round(values * 255) / 255
    values = ndimage.gaussian_filter(values.clip(0, 1) ** np.float32(gamma), blur)
    values += noise * np.random.default_rng(0).standard_normal(values.shape, np.float32)
    hidden = np.hypot(rows, columns) > side / 2
    if plane.hidden is not None:
        cover = rescale(plane.hidden.astype(np.float32), scale)
        hidden |= ndimage.map_coordinates(cover, where, order=1, mode="reflect") > 0.5
    return Region(np.ma.array(values.clip(0, 1), mask=hidden))


def discs(scene: Scene) -> tuple[Region, Region]:
    """The middle of the image as it is, and with the scene's changes."""
    plane, changes = scene.region.plane, (getattr(scene.setup, name) for name in UNCHANGED)
    return _disc(plane, *UNCHANGED.values()), _disc(plane, *changes)


@cache
def _other_disc(name: str) -> Region:
    return _disc(Plane.of(SAMPLES[name]()), *UNCHANGED.values())


@lru_cache(maxsize=32)
def _histograms(disc: Region, descriptor: BaseDescriptor) -> np.ndarray:
    return descriptor.features_of(disc.pixels).astype(np.float64) ** (descriptor.histogram_power or 1)


def _distance(a: Region, b: Region, descriptor: BaseDescriptor) -> float:
    histograms = _histograms(a, descriptor)
    return float(chi_square(histograms, _histograms(b, descriptor)) / histograms.sum())


def movements(scene: Scene) -> dict[str, Movement]:
    plain, changed = discs(scene)
    result = {}
    settings = {
        key: value
        for method in METHODS
        for key, value in replace(scene.setup, view="frames", method=method).descriptor.settings.items()
        if key != "rings"
    }
    for descriptor in (kind().changed(**settings) for kind in reversed(descriptors().values()) if kind.histogram_power):
        others = [_distance(plain, _other_disc(other), descriptor) for other in _OTHER_TEXTURES]
        result[descriptor.title] = Movement(_distance(plain, changed, descriptor), float(np.median(others)))
    return result
