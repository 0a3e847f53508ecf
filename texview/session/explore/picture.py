"""The image being explored, and the part of it that is on show."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from texview.core.errors import blaming
from texview.core.files import PathLike
from texview.data.images.resize import for_display, load_to_view, rescale
from texview.data.samples import SAMPLES
from texview.descriptors.plane import Plane, check_describable

# An image with a side over WHOLE_SIDE is explored through a region, so that the sliders stay live.
WHOLE_SIDE = 640
REGION_SIDE = 512
_OVERVIEW_SIDE = 480
# A plane with no more contrast than this would look flat between black and white.
_FAINT_RANGE = 0.25


@dataclass(frozen=True, eq=False)
class Region:
    """Pixels at full resolution. Whatever is derived from them is made once."""

    pixels: np.ndarray

    @cached_property
    def plane(self) -> Plane:
        return Plane.of(self.pixels)

    @cached_property
    def display(self) -> np.ndarray:
        return for_display(self.pixels)

    @cached_property
    def is_stretched(self) -> bool:
        """Whether `display` shows other than the true values."""
        return not np.array_equal(self.display[::8, ::8], for_display(self.pixels[::8, ::8], stretch=False))

    def inside(self, row: int, column: int) -> tuple[int, int]:
        return min(max(row, 0), self.pixels.shape[0] - 1), min(max(column, 0), self.pixels.shape[1] - 1)

    @property
    def is_faint(self) -> bool:
        return np.ma.count(self.pixels) > 0 and 1e-5 < self.plane.range <= _FAINT_RANGE


class Picture:
    """An image as `read_image` gives it, with a name. Making one can take long, so do it on a worker."""

    def __init__(self, name: str, pixels: np.ndarray, notes: tuple[str, ...] = ()) -> None:
        check_describable(pixels.shape)
        self.name, self.pixels, self.notes = name, pixels, notes
        self.shape = height, width = pixels.shape[:2]
        self.is_large = max(self.shape) > WHOLE_SIDE
        self.region_shape = (min(height, REGION_SIDE), min(width, REGION_SIDE)) if self.is_large else self.shape
        self.overview = for_display(rescale(pixels, _OVERVIEW_SIDE / max(self.shape))) if self.is_large else None
        self._last_region: tuple[tuple[int, int], Region] | None = None

    @classmethod
    def from_file(cls, path: PathLike) -> Self:
        image = load_to_view(path)
        with blaming(path):
            return cls(Path(path).name, image.pixels, image.notes)

    @classmethod
    def sample(cls, name: str) -> Self:
        return cls(name, SAMPLES[name]())

    def corner(self, row: int, column: int) -> tuple[int, int]:
        """The nearest corner at which the region fits."""
        room = np.subtract(self.shape, self.region_shape)
        return int(np.clip(row, 0, room[0])), int(np.clip(column, 0, room[1]))

    def region(self, row: int, column: int) -> Region:
        """The same object for as long as the corner stays, which lets frames be cached by it."""
        corner, last = self.corner(row, column), self._last_region
        if last is None or last[0] != corner:
            part = tuple(slice(at, at + side) for at, side in zip(corner, self.region_shape, strict=True))
            last = self._last_region = corner, Region(self.pixels[part].copy())
        return last[1]
