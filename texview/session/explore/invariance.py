"""How far each descriptor moves when the image is turned, scaled or spoilt.

Both images are cut to a disc, so that a turn brings no new pixels in.
"""

from dataclasses import astuple, dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from texview.core.errors import InputError, PluginError
from texview.core.tasks import checkpoint
from texview.data.images.resize import rescale
from texview.data.samples import SAMPLES
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.plane import Plane
from texview.descriptors.registry import descriptors
from texview.session.explore.features import ready
from texview.session.explore.measures import chi_square
from texview.session.explore.picture import Region
from texview.session.explore.scene import Scene
from texview.session.explore.settings import Part, number

UNCHANGED = {"rotation": 0, "scale": 1, "gamma": 1, "blur": 0, "noise": 0}
_DISC_SIDE = 192
_OTHER_TEXTURES = ("brick", "grass", "gravel")


@dataclass(frozen=True)
class Distortion(Part):
    rotation: float = number("rotation", 30, -180, 180)
    scale: float = number("scale", 1, 0.5, 2)
    gamma: float = number("gamma", 1, 0.25, 4)
    blur: float = number("blur", 0, 0, 5)
    noise: float = number("noise", 0, 0, 0.2)


class Movement(NamedTuple):
    """Mean χ², or mean squared difference: to the changed image, and (the median) to three other textures."""

    distance: float
    yardstick: float
    is_chi_square: bool

    @property
    def share(self) -> float:
        return self.distance / self.yardstick


class Movements(NamedTuple):
    """By descriptor's title, with the reason for each one that is missing."""

    moved: dict[str, Movement]
    left_out: list[str]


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
    plane, changes = scene.region.plane, astuple(scene.setup.part(Distortion))
    return _disc(plane, *UNCHANGED.values()), _disc(plane, *changes)


@cache
def _other_disc(name: str) -> Region:
    return _disc(Plane.of(SAMPLES[name]()), *UNCHANGED.values())


@lru_cache(maxsize=128)
def _features(disc: Region, descriptor: BaseDescriptor) -> np.ndarray:
    return descriptor.features_of(disc.pixels).astype(np.float64) ** (descriptor.histogram_power or 1)


def _movement(descriptor: BaseDescriptor, plain: Region, changed: Region) -> Movement:
    ready(descriptor)
    rows = [_features(disc, descriptor) for disc in (changed, plain, *map(_other_disc, _OTHER_TEXTURES))]
    if len({len(row) for row in rows}) > 1:
        raise PluginError(descriptor.name, "describe must return as many values for every image")
    features = np.array(rows)
    if descriptor.histogram_power:
        distances = chi_square(features, features[1]) / features[1].sum()
    else:
        # Each feature counts in units of its spread over the four textures, unless that spread is only rounding.
        textures = features[1:]
        variances = textures.var(axis=0) * (np.ptp(textures, axis=0) > 1e-5 * np.abs(textures).max(axis=0))
        with descriptor.guarded():
            # Squared, as χ² is, so that the two kinds of share can be compared.
            distances = (((features - features[1]) * descriptor.scaling(variances)) ** 2).mean(axis=1)
    if not (yardstick := float(np.median(distances[2:]))) > 0:
        raise InputError(f"{descriptor.title} does not tell this image from other textures")
    return Movement(float(distances[0]), yardstick, bool(descriptor.histogram_power))


def movements(scene: Scene, *, only_histograms: bool = False) -> Movements:
    """Counting is quick, so a drag can show those descriptors without waiting for a network or a filter bank."""
    result = Movements({}, [])
    for kind in descriptors().values():
        checkpoint()
        if only_histograms and (kind.is_plugin() or not kind.histogram_power):
            continue
        title = f"{kind.title} ({kind.name})" if kind.title in result.moved else kind.title
        try:
            result.moved[title] = _movement(scene.setup.dials.descriptor(kind), *discs(scene))
        except InputError as error:
            result.left_out.append(str(error))
    return result
