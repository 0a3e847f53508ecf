"""How a file becomes the pixels that are described. One such value serves a whole folder, and a model stores it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from texview.core import limits
from texview.core.errors import InputError, blaming
from texview.core.files import PathLike
from texview.data.images.files import LoadedImage, decode_image, load_image
from texview.data.images.header import AS_VIEWED, CURRENT_READING, Channel, Header, Reading
from texview.data.images.masks import Mask, masked
from texview.data.images.pixel_size import PixelSize
from texview.data.images.pixels import hidden_pixels
from texview.data.images.resize import resized
from texview.data.images.value_range import BYTE_RANGE, UNIT_RANGE
from texview.descriptors.plane import check_describable

Region = tuple[slice, slice]

# Enlarging further would give an image with no texture left at the scale that descriptors look at.
MAX_ENLARGEMENT = 4
# Sizes this close are one magnification, and resampling would only blur.
_SAME_SIZE = 0.02
_READING = limits.Limit("reading", AS_VIEWED, CURRENT_READING, whole=True)
_CHANNEL = limits.Limit("channel", 1, whole=True)
_VALUE = limits.Limit("value range", -1e300, 1e300)
_FRACTION = limits.Limit("each edge of a region", 0, 1)


class Rectangle(NamedTuple):
    """A part of every image, in fractions of its width and height from the top left."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def parse(cls, text: str) -> Self:
        """From "LEFT,TOP,RIGHT,BOTTOM". Raises InputError for anything else."""
        try:
            rectangle = cls(*map(float, text.split(",")))
        except (ValueError, TypeError):
            raise InputError(f"a region is LEFT,TOP,RIGHT,BOTTOM in fractions, as in 0,0,1,0.9, not {text!r}") from None
        return rectangle.checked()

    def checked(self) -> Self:
        left, top, right, bottom = map(_FRACTION.check, self)
        if left >= right or top >= bottom:
            raise InputError("a region's left and top edges must come before its right and bottom ones")
        return type(self)(left, top, right, bottom)

    def slices(self, height: int, width: int) -> Region:
        rows = slice(round(self.top * height), round(self.bottom * height))
        return rows, slice(round(self.left * width), round(self.right * width))

    def __str__(self) -> str:
        return f"{self.left:.0%} to {self.right:.0%} across and {self.top:.0%} to {self.bottom:.0%} down"


@dataclass(frozen=True)
class Preparation:
    """All that is done to an image before it is described.

    Parameters
    ----------
    scale
        Each side is multiplied by this, once the image has been brought to `pixel_size`.
    tile
        The side of the tiles that the image is cut into, if it is.
    reading
        The version of the rules by which files are read. A model keeps the one that it was trained with.
    value_range
        The values that become 0 and 1 in signed and float images. Without it, each is judged alone.
    channel
        The one channel or band that is read.
    pixel_size
        Images that declare another pixel size are resampled to this one.
    region
        The part of each image that is used.
    """

    scale: float = 1.0
    tile: int | None = None
    reading: int = CURRENT_READING
    value_range: tuple[float, float] | None = None
    channel: Channel | None = None
    pixel_size: PixelSize | None = None
    region: Rectangle | None = None

    def __post_init__(self) -> None:
        fields = vars(self)
        fields["scale"] = limits.SCALE.check(self.scale)
        fields["reading"] = int(_READING.check(self.reading))
        if self.tile is not None:
            fields["tile"] = int(limits.TILE.check(self.tile))
        if self.value_range is not None:
            low, high = fields["value_range"] = tuple(map(_VALUE.check, self.value_range))
            if low > high:
                raise InputError(f"a value range cannot run from {low:g} down to {high:g}")
        if self.channel is not None:
            fields["channel"] = Channel(int(_CHANNEL.check(self.channel.number)), str(self.channel.name))
        if self.region is not None:
            fields["region"] = Rectangle(*self.region).checked()

    def record(self) -> dict[str, Any]:
        """Plain values for a model file or a cache key. Lengths are in metres."""
        size = self.pixel_size
        return {
            "scale": self.scale,
            "tile": self.tile,
            "reading": self.reading,
            "value_range": self.value_range and {"low": self.value_range[0], "high": self.value_range[1]},
            "channel": self.channel and {"number": self.channel.number, "name": self.channel.name},
            "pixel_size": size and {"width": size.width, "height": size.height},
            "region": self.region and self.region._asdict(),
        }

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """The inverse of `record`. A record with only a scale and a tile is from a model of format 1."""
        if "reading" not in record:
            return cls(record["scale"], record["tile"], AS_VIEWED)
        values, channel, size, region = (record[name] for name in ("value_range", "channel", "pixel_size", "region"))
        pixel_size = size and PixelSize.declared(size["width"], size["height"])
        if size and not pixel_size:
            raise InputError("its pixel size is not a length")
        return cls(
            record["scale"],
            record["tile"],
            record["reading"],
            values and (values["low"], values["high"]),
            channel and Channel(channel["number"], channel["name"]),
            pixel_size,
            region and Rectangle(region["left"], region["top"], region["right"], region["bottom"]),
        )

    def __str__(self) -> str:
        steps = [f"brought to a pixel size of {self.pixel_size}"] if self.pixel_size else []
        steps += [f"scaled to {100 * self.scale:.4g}% of each side"] if self.scale != 1 else []
        steps = steps or ["used at full size"]
        steps += [f"cut into tiles of about {self.tile} pixels a side"] if self.tile else []
        sentences = [f"Images are {' and '.join(steps)}."]
        if self.region:
            sentences.append(f"Only the region from {self.region} is used.")
        if self.channel:
            sentences.append(f"Only {self.channel} is read.")
        if self.value_range not in (None, UNIT_RANGE, BYTE_RANGE):
            sentences.append(
                "Values from {:g} to {:g} run from black to white in every image.".format(*self.value_range)
            )
        return " ".join(sentences)

    @property
    def is_plain(self) -> bool:
        """Whether images are described as they open, so that there is nothing to tell the user."""
        return str(self) == str(Preparation())

    def read(self, path: PathLike, mask: Mask | None = None) -> np.ndarray:
        """The file's pixels as they are described. Raises FileError for any fault."""
        image = self.load(path)
        with blaming(path):
            return self.prepared(image, mask).pixels

    def load(self, path: PathLike, content: bytes | None = None) -> LoadedImage:
        """The whole image at its own size, in this channel and range. `content` is the file, if already read."""
        reading = Reading(self.reading, self.channel, self.value_range)
        return load_image(path, reading) if content is None else decode_image(content, path, reading)

    def prepared(self, image: LoadedImage, mask: Mask | None = None) -> LoadedImage:
        """What `load` gave, masked, cut to the region and resampled, with a note on anything unexpected.

        `mask` is a file, or a boolean array that is True where the image counts, of the image's own size.
        """
        pixels = image.pixels if mask is None else masked(image, mask)
        notes = image.notes
        if self.pixel_size and not image.header.pixel_size:
            notes += (f"it declares no pixel size, and was taken to have {self.pixel_size}",)
        elif self.pixel_size and max(self.factors(image.header.pixel_size)) > max(1, self.scale):
            notes += (
                f"its pixels are coarser than {self.pixel_size}, so it was enlarged, and lacks the finest detail",
            )
        return replace(image, pixels=self.scaled(pixels, image.header.pixel_size), notes=notes)

    def scaled(self, image: np.ndarray, pixel_size: PixelSize | None = None) -> np.ndarray:
        """An array's region, resampled. Raises InputError if too little is left to describe."""
        check_describable(image.shape)
        factors = self.factors(pixel_size)
        if max(factors) > MAX_ENLARGEMENT:
            raise InputError(f"its pixels, of {pixel_size}, are too coarse to compare with those of {self.pixel_size}")
        shape = self._shape(image.shape[0], image.shape[1], factors)
        try:
            check_describable(shape)
        except InputError as error:
            causes = [
                "in the region" if self.region else "",
                f"at a pixel size of {self.pixel_size}" if factors != self.factors(None) else "",
                f"at scale {self.scale:g}" if self.scale != 1 else "",
            ]
            raise InputError(f"{' and '.join(filter(None, causes))}, {error}") from None
        if self.region:
            image = image[self.region.slices(*image.shape[:2])]
        # At scale 1, some images are not resampled at all, and any blur would mark the others.
        image = resized(image, *shape, sharp=self.scale == 1)
        if (hidden := hidden_pixels(image)) is not None and hidden.all():
            raise InputError("every pixel that would be described is masked")
        return image

    def factors(self, pixel_size: PixelSize | None) -> tuple[float, float]:
        """What the height and width of an image with such pixels are multiplied by."""
        ratios = 1.0, 1.0
        if self.pixel_size and pixel_size:
            ratios = pixel_size.height / self.pixel_size.height, pixel_size.width / self.pixel_size.width
        down, across = (self.scale if abs(math.log(ratio)) < _SAME_SIZE else self.scale * ratio for ratio in ratios)
        return down, across

    def shape_of(self, header: Header) -> tuple[int, int]:
        """The height and width at which this file would be described."""
        return self._shape(header.height, header.width, self.factors(header.pixel_size))

    def _shape(self, height: int, width: int, factors: tuple[float, float]) -> tuple[int, int]:
        if self.region:
            height, width = (part.stop - part.start for part in self.region.slices(height, width))
        return max(1, round(height * factors[0])), max(1, round(width * factors[1]))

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


def median_size(paths: Any) -> tuple[int, int]:
    from texview.features.survey import survey

    return survey(paths).median_size


def common_scale(median: tuple[int, int]) -> float:
    from texview.features import survey

    return survey.common_scale(median)
