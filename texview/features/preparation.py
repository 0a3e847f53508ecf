"""What happens to an image before it is described: one scale for the whole folder, and optional tiles."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from texview.core import limits
from texview.core.errors import InputError, blaming
from texview.core.files import PathLike
from texview.core.tasks import report
from texview.data.images.files import image_size, load_image
from texview.data.images.pixels import hidden_pixels
from texview.data.images.resize import rescale
from texview.descriptors.plane import check_describable

MAX_MEDIAN_PIXELS = 1_300_000
Region = tuple[slice, slice]


@dataclass(frozen=True)
class Preparation:
    scale: float = 1.0
    tile: int | None = None

    def __post_init__(self) -> None:
        vars(self)["scale"] = limits.SCALE.check(self.scale)
        if self.tile is not None:
            vars(self)["tile"] = int(limits.TILE.check(self.tile))

    def __str__(self) -> str:
        size = "used at full size" if self.scale == 1 else f"scaled to {100 * self.scale:.4g}% of each side"
        tiles = f" and cut into tiles of about {self.tile} pixels a side" if self.tile else ""
        return f"Images are {size}{tiles}."

    def scaled(self, image: np.ndarray) -> np.ndarray:
        """The image as it is described. Raises InputError if that is too small."""
        check_describable(image.shape)
        image = rescale(image, self.scale)
        try:
            check_describable(image.shape)
        except InputError as error:
            raise InputError(f"at scale {self.scale:g}, {error}") from None
        return image

    def read(self, path: PathLike) -> np.ndarray:
        """As `scaled`, for a file."""
        pixels = load_image(path).pixels
        with blaming(path):
            return self.scaled(pixels)

    def regions(self, scaled: np.ndarray) -> list[Region]:
        """Nearly equal tiles that cover the image, less those that are mostly transparent."""
        rows, columns = (even_slices(side, self.tile or side) for side in scaled.shape[:2])
        regions = [(row, column) for row in rows for column in columns]
        if (hidden := hidden_pixels(scaled)) is None:
            return regions
        visible = [1 - hidden[region].mean() for region in regions]
        return [region for region, share in zip(regions, visible, strict=True) if share >= max(visible) / 2]


def even_slices(length: int, size: int) -> list[slice]:
    """Cut a length into pieces of at least `size`, with nothing left over."""
    edges = np.linspace(0, length, max(1, length // size) + 1).round().astype(int).tolist()
    return [slice(*pair) for pair in pairwise(edges)]


def median_size(paths: Sequence[str]) -> tuple[int, int]:
    """Height and width of the image of median area, from the headers. Unreadable files are reported later."""
    sizes = []
    for done, path in enumerate(paths):
        report("Reading image sizes", done, len(paths))
        with suppress(InputError):
            sizes.append(image_size(path))
    return sorted(sizes, key=math.prod)[len(sizes) // 2] if sizes else (1, 1)


def common_scale(median: tuple[int, int]) -> float:
    """The largest scale, in thousandths, that leaves the median image no larger than MAX_MEDIAN_PIXELS."""
    thousandths = min(1000, int(1000 * math.sqrt(MAX_MEDIAN_PIXELS / math.prod(median))))
    while math.prod(round(side * thousandths / 1000) for side in median) > MAX_MEDIAN_PIXELS:
        thousandths -= 1
    return thousandths / 1000
