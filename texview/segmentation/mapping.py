"""From an image file to its map, with a model of either kind."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from texview.core.errors import InputError, blaming
from texview.core.files import PathLike
from texview.data.images.files import LoadedImage
from texview.data.images.pixel_size import PixelSize
from texview.data.images.pixels import hidden_pixels
from texview.features.preparation import Preparation
from texview.models.file import load_model
from texview.models.model import Model
from texview.segmentation import SEGMENTER_SUFFIX
from texview.segmentation.features import DenseFeatures
from texview.segmentation.file import load_segmenter
from texview.segmentation.learning import Learner
from texview.segmentation.maps import ClassMap, stretched
from texview.segmentation.measures import ClassArea, class_areas
from texview.segmentation.segmenter import Segmenter
from texview.segmentation.voting import vote

MapModel = Segmenter | Model


@dataclass(frozen=True, eq=False)
class MappedImage:
    """`file` is the name that tables show, and `given_size` a pixel size that overrides the declared one."""

    file: str
    image: LoadedImage
    class_map: ClassMap
    given_size: PixelSize | None = None

    @property
    def pixel_size(self) -> PixelSize | None:
        return self.given_size or self.image.header.pixel_size

    @cached_property
    def areas(self) -> list[ClassArea]:
        return class_areas(self.class_map, self.pixel_size)


def load_map_model(path: PathLike) -> MapModel:
    return load_segmenter(path) if os.fspath(path).lower().endswith(SEGMENTER_SUFFIX) else load_model(path)


def features_of(file: str, image: LoadedImage, preparation: Preparation, threads: int = 1) -> DenseFeatures:
    with blaming(file):
        return DenseFeatures(preparation.prepared(image).pixels, threads)


def learn(learner: Learner, marks: Sequence[np.ndarray], names: Sequence[str], preparation: Preparation) -> Segmenter:
    """Each image's marks are of its own size, whatever size its features were measured at."""
    fitted = [stretched(one, image.shape) for one, image in zip(marks, learner.images, strict=True)]
    return replace(learner.learn(fitted, names), preparation=preparation)


def segment(segmenter: Segmenter, image: LoadedImage, features: DenseFeatures, threads: int = 1) -> ClassMap:
    """The map at the image's own size."""
    class_map, shape = segmenter.map(features, threads), image.pixels.shape[:2]
    if shape == features.shape:
        return class_map
    mask, doubt = (stretched(values, shape) for values in (class_map.mask, class_map.doubt))
    if (hidden := hidden_pixels(image.pixels)) is not None:
        hidden = hidden | (mask == 0)
        mask[hidden] = doubt[hidden] = 0
    return replace(class_map, mask=mask, doubt=doubt, hidden=hidden)


def map_file(model: MapModel, path: PathLike, window: float | None = None, threads: int = 1) -> MappedImage:
    """`window` is the side of the areas that a folder's model judges. By default, that of its training images."""
    check_window(model, window)
    return map_image(model, os.fspath(path), model.preparation.load(path), window, threads)


def map_image(model: MapModel, file: str, image: LoadedImage, window: float | None, threads: int) -> MappedImage:
    if isinstance(model, Segmenter):
        class_map = segment(model, image, features_of(file, image, model.preparation, threads), threads)
    else:
        with blaming(file):
            prepared = model.preparation.prepared(image)
        class_map = vote(model, image, prepared.pixels, window, threads)
    return MappedImage(file, image, class_map)


def check_window(model: MapModel, window: float | None) -> None:
    if window is not None and isinstance(model, Segmenter):
        raise InputError("a model learnt from marks names single pixels, so it takes no window")
