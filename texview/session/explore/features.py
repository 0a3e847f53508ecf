"""Any descriptor's own images of a texture, and its feature vector."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from texview.core.errors import InputError
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.plane import Plane
from texview.session.explore.dials import kind_named
from texview.session.explore.picture import Region
from texview.session.explore.scene import Scene
from texview.session.explore.settings import Part, text
from texview.session.explore.shading import Shading, shade


@dataclass(frozen=True)
class Featured(Part):
    """Without a name, the view shows the sidebar's method."""

    name: str = text("featured", "")


class Description(NamedTuple):
    descriptor: BaseDescriptor
    images: dict[str, Shading]
    values: np.ndarray
    names: list[str]


def ready(descriptor: BaseDescriptor) -> BaseDescriptor:
    """Prepared. Looking at an image never starts a download."""
    if descriptor.needs_download:
        raise InputError(f"{descriptor.title} needs a download, which Classify offers when you choose it there")
    with descriptor.guarded():
        descriptor.prepare()
    return descriptor


def description(scene: Scene) -> Description:
    setup = scene.setup
    name = setup.part(Featured).name
    return _description(scene.region, setup.dials.descriptor(kind_named(name)) if name else setup.descriptor)


@lru_cache(maxsize=2)
def _description(region: Region, descriptor: BaseDescriptor) -> Description:
    values = ready(descriptor).features_of(region.pixels)
    with descriptor.guarded():
        images = {
            str(title): _shaded(image) for title, image in descriptor.explorer_images(region.pixels.copy()).items()
        }
        return Description(descriptor, images, values, descriptor.feature_names(len(values)))


def _shaded(image: np.ndarray) -> Shading:
    values = np.ma.masked_invalid(np.ma.asarray(image, np.float32))
    if values.ndim != 2 or not values.count():
        raise ValueError("explorer_images must give 2-D arrays of numbers")
    low, high = float(values.min()), float(values.max())
    unit = ((values - low) / ((high - low) or 1)).filled(0)
    return shade(unit, Plane(unit), "true")._replace(low=low, high=high)
