"""One channel of an image, ready to evolve."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from texview.core.errors import InputError
from texview.core.limits import MIN_SIDE, check_pixel_count
from texview.data.images.pixels import from_array, hidden_pixels, to_grey
from texview.data.images.value_range import Extremes


@dataclass(frozen=True, eq=False)
class Plane:
    """Contiguous float32 values, which nobody changes, and a map of the masked pixels if there are any."""

    values: np.ndarray
    hidden: np.ndarray | None = None

    @classmethod
    def of(cls, image: np.ndarray) -> Self:
        """The grey values of an image of any type."""
        image = unit_image(image)
        return cls.filled(to_grey(image), hidden_pixels(image))

    @classmethod
    def filled(cls, values: np.ndarray, hidden: np.ndarray | None) -> Self:
        """Masked pixels take the mean of the visible ones."""
        if hidden is not None:
            if hidden.all():
                raise InputError("every pixel is transparent")
            hidden = np.require(hidden, bool, ("C", "W"))
            values = np.where(hidden, np.float32(values.mean(where=~hidden, dtype=np.float64)), values)
        return cls(np.require(values, np.float32, ("C", "W")), hidden)

    @cached_property
    def visible_count(self) -> int:
        return self.values.size - (0 if self.hidden is None else int(np.count_nonzero(self.hidden)))

    @cached_property
    def mean(self) -> np.float32:
        return np.float32(self.values.mean(dtype=np.float64))

    @cached_property
    def range(self) -> float:
        return float(self.values.max() - self.values.min())


def unit_image(image: np.ndarray, whole: bool = False) -> np.ndarray:
    """Any image array as `read_image` would give it. A dark one is stretched only if it is `whole`, not a tile."""
    image = np.asanyarray(image)
    if image.ndim >= 2:
        check_pixel_count(*image.shape[:2])
    image, note = from_array(image, Extremes.range_of_whole_array if whole else Extremes.range_of_array)
    if note:
        warnings.warn(note, stacklevel=2)
    return image


def check_describable(shape: tuple[int, ...]) -> None:
    if min(shape[:2]) < MIN_SIDE:
        raise InputError(f"too small to describe: {shape[1]}×{shape[0]} pixels, and each side needs {MIN_SIDE}")
