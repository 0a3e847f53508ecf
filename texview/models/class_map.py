"""Naming every part of a large image."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from texview.core import limits
from texview.core.files import PathLike
from texview.core.workers import map_images
from texview.data.images.pixels import hidden_pixels
from texview.features.preparation import Region, even_slices
from texview.models.model import Model

UNNAMED = -1
# The default window leaves room for at least this many across the shorter side.
_WINDOWS_ACROSS = 3


@dataclass(frozen=True, eq=False)
class ClassMap:
    """`classes` holds a class number for each pixel of the scaled `image`, or UNNAMED where that is transparent."""

    image: np.ndarray
    classes: np.ndarray
    window: int

    @property
    def shares(self) -> dict[int, float]:
        """Each class's share of the visible area, largest first."""
        areas = np.bincount(self.classes[self.classes != UNNAMED])
        return {int(c): float(areas[c] / areas.sum()) for c in (-areas).argsort(kind="stable") if areas[c]}


def map_classes(model: Model, path: PathLike, window: int | None = None, jobs: int | None = None) -> ClassMap:
    """Each cell takes the class of the window round it, which is twice as wide. The default is the training size."""
    image = model.preparation.read(path)
    if window is None:
        window = max(limits.MIN_SIDE, min(model.side, max(64, min(image.shape[:2]) // _WINDOWS_ACROSS)))
    window = int(limits.WINDOW.check(window))
    hidden = hidden_pixels(image)
    rows, columns = (even_slices(side, window // 2) for side in image.shape[:2])
    cells = [(row, column) for row in rows for column in columns if hidden is None or not hidden[row, column].all()]
    crops = [image[_window_round(cell, window, image.shape)] for cell in cells]
    classes = np.full(image.shape[:2], UNNAMED, np.int16)
    name = partial(_best_class, model)
    for cell, best in zip(cells, map_images(name, crops, jobs, "Classifying windows"), strict=True):
        classes[cell] = best
    if hidden is not None:
        classes[hidden] = UNNAMED
    return ClassMap(image, classes, window)


def _best_class(model: Model, crop: np.ndarray, threads: int) -> int:
    return int(model.pipeline.scores(model.descriptor.features_of(crop, threads)[None]).argmax())


def _window_round(cell: Region, window: int, shape: tuple[int, ...]) -> Region:
    def span(part: slice, side: int) -> slice:
        start = max(0, min((part.start + part.stop - window) // 2, side - window))
        return slice(start, start + window)

    return span(cell[0], shape[0]), span(cell[1], shape[1])
