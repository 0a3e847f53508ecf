"""The areas and regions of a map, and their tables."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from texview.core.tasks import checkpoint
from texview.data.images.pixel_size import PixelSize
from texview.segmentation.maps import ClassMap

AREA_COLUMNS = ("file", "class", "pixels", "share", "regions", "area", "unit", "number")
REGION_COLUMNS = (
    "file", "class", "region", "pixels", "area", "diameter", "x", "y", "unit",
    "left", "top", "width", "height", "touches_border",
)  # fmt: skip
# Pixels that meet at a corner are one region.
_NEIGHBOURS = np.ones((3, 3), bool)


class ClassArea(NamedTuple):
    """`share` is of the pixels that are not masked, and `area` in the square of `unit`."""

    number: int
    name: str
    pixels: int
    share: float
    regions: int
    area: float
    unit: str

    def row(self, file: str) -> tuple[object, ...]:
        return file, self.name, self.pixels, self.share, self.regions, short(self.area), f"{self.unit}²", self.number


def _scale(size: PixelSize | None) -> tuple[float, float, str]:
    return (*size.in_unit, size.unit) if size else (1, 1, "px")


def short(value: float) -> float:
    return float(f"{value:.9g}")


def class_areas(class_map: ClassMap, size: PixelSize | None = None) -> list[ClassArea]:
    width, height, unit = _scale(size)
    total = class_map.mask.size - (0 if class_map.hidden is None else np.count_nonzero(class_map.hidden))
    areas = []
    for number in class_map.numbers:
        checkpoint()
        pixels = int(np.count_nonzero(found := class_map.pixels_of(number)))
        regions, name = ndimage.label(found, _NEIGHBOURS)[1] if pixels else 0, class_map.name_of(number)
        areas.append(ClassArea(number, name, pixels, float(pixels / total), regions, pixels * width * height, unit))
    return areas


def region_rows(file: str, class_map: ClassMap, size: PixelSize | None = None) -> Iterator[tuple[object, ...]]:
    """A row of REGION_COLUMNS for each connected region. Places are from the middle of the top left pixel."""
    from skimage.measure import regionprops

    across, down, unit = _scale(size)
    for number in class_map.numbers:
        regions = regionprops(ndimage.label(class_map.pixels_of(number), _NEIGHBOURS)[0], spacing=(down, across))
        # A region keeps what it has worked out, so each is let go in its turn.
        regions.reverse()
        while regions:
            checkpoint()
            region = regions.pop()
            (top, left, bottom, right), (y, x) = region.bbox, region.centroid_local
            lengths = region.area, region.equivalent_diameter_area, x + left * across, y + top * down
            touches = 0 in (top, left) or bottom == class_map.mask.shape[0] or right == class_map.mask.shape[1]
            yield (
                *(file, class_map.name_of(number), region.label, int(region.num_pixels), *map(short, lengths), unit),
                *(left, top, right - left, bottom - top, "yes" if touches else "no"),
            )
