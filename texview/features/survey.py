"""One look at a folder's files, to settle how all of them are prepared. It never sees a label."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from texview.core.errors import InputError
from texview.core.limits import MIN_SIDE, TILE
from texview.core.tasks import reporting
from texview.data.images.files import load_image, read_extremes, read_header
from texview.data.images.header import COLOURS, Channel, Header
from texview.data.images.pixel_size import PixelSize
from texview.data.images.value_range import range_of_folder
from texview.features.preparation import MAX_ENLARGEMENT, Preparation, Rectangle

MAX_MEDIAN_PIXELS = 1_300_000
# Each channel that is tried is described in full. Neighbouring bands of a spectrum differ little.
MAX_CHANNELS_TRIED = 16
OWN_PIXEL_SIZE = "off"
_PIXEL_SIZES_TRIED = 32
_MOST_TILES_ACROSS = 4


@dataclass(frozen=True)
class Survey:
    """How a folder is to be prepared.

    Attributes
    ----------
    preparations
        One for each channel to choose among, differing only in channel and value range. Ordinary images have one.
    channels
        Every channel that the files have. Empty for grey and colour pictures.
    median_size
        The height and width of the image of median area, before `scale`.
    """

    preparations: tuple[Preparation, ...]
    channels: tuple[Channel, ...]
    median_size: tuple[int, int]

    @property
    def preparation(self) -> Preparation:
        """The one to use where nothing is learnt: the colour picture, or else the first channel."""
        return self.preparations[0]


def survey(
    paths: Sequence[str],
    scale: float | None = None,
    tile: int | None = None,
    *,
    channel: str | int | None = None,
    pixel_size: str | None = None,
    region: Sequence[float] | None = None,
    equal_areas: bool = False,
) -> Survey:
    """Settle one scale, pixel size and value range for these files. Unreadable ones are reported later.

    Only headers are read, unless values are signed or float, when their extremes are needed too.

    Parameters
    ----------
    paths
        The image files.
    scale
        By default, the largest that leaves the median image no larger than MAX_MEDIAN_PIXELS.
    tile, region
        As in `Preparation`.
    channel
        A channel's name, or its number from 1. By default, all are offered.
    pixel_size
        A length such as "0.5um", or "off" to leave each image at its own. By default, the coarsest declared.
    equal_areas
        Without a `tile`, choose one if the magnifications differ so much that the images show unequal areas.
    """
    headers: dict[str, Header] = {}
    for path in reporting("Reading image headers", iter(paths), len(paths)):
        with suppress(InputError):
            header = read_header(path)
            headers[path] = load_image(path).header if header.doubtful_alpha else header
    base = Preparation(1, tile, region=None if region is None else Rectangle(*region))
    base = replace(base, pixel_size=_pixel_size(list(headers.values()), pixel_size, base))
    shapes = sorted(map(base.shape_of, headers.values()), key=math.prod)
    median = shapes[len(shapes) // 2] if shapes else (1, 1)
    base = replace(base, scale=scale or common_scale(median))
    if equal_areas and tile is None:
        base = replace(base, tile=_equalising_tile(list(headers.values()), base))
    channels = _channels(list(headers.values()))
    tried = _channels_to_try(channels) if channel is None else [_named(str(channel), channels)]
    open_range = [path for path, header in headers.items() if header.open_range]
    preparations = (replace(base, channel=each, value_range=_value_range(open_range, each)) for each in tried)
    return Survey(tuple(preparations), channels, median)


def common_scale(median: tuple[int, int]) -> float:
    """The largest scale, in thousandths, that leaves the median image no larger than MAX_MEDIAN_PIXELS."""
    thousandths = min(1000, int(1000 * math.sqrt(MAX_MEDIAN_PIXELS / math.prod(median))))
    while math.prod(round(side * thousandths / 1000) for side in median) > MAX_MEDIAN_PIXELS:
        thousandths -= 1
    return max(thousandths, 1) / 1000


def _pixel_size(headers: Sequence[Header], asked: str | None, base: Preparation) -> PixelSize | None:
    """The coarsest declared size, since detail can be taken away but not added; finer, if that saves images."""
    if asked == OWN_PIXEL_SIZE:
        return None
    declaring = Counter((header.height, header.width, header.pixel_size) for header in headers if header.pixel_size)
    if asked is not None:
        if headers and not declaring:
            raise InputError(f"the images cannot be brought to a pixel size of {asked}: none declares its own")
        return PixelSize.parse(asked)
    if not declaring:
        return None
    sides = np.array([max(size.width, size.height) for _, _, size in declaring.elements()])
    # A few overviews at low magnification must not cost all the others their detail.
    usual = sides[sides <= 1.5 * np.quantile(sides, 0.9, method="higher")]
    candidates = np.unique(np.quantile(usual, np.linspace(0, 1, _PIXEL_SIZES_TRIED), method="nearest"))

    def usable_at(side: float) -> int:
        trial = replace(base, pixel_size=PixelSize(side, side))
        return sum(
            count
            for (height, width, size), count in declaring.items()
            if max(trial.factors(size)) <= MAX_ENLARGEMENT
            and min(trial.shape_of(Header(height, width, "", pixel_size=size))) >= MIN_SIDE
        )

    side = max(candidates[::-1].tolist(), key=usable_at)
    return PixelSize(side, side)


def _equalising_tile(headers: Sequence[Header], base: Preparation) -> int | None:
    """The side of the most magnified images, once resampled, if the others are at least twice as wide.

    A small image's features are noisier and feel its border more, which would tell its magnification.
    """
    if len({base.factors(header.pixel_size) for header in headers}) < 2:
        return None
    sides = [min(base.shape_of(header)) for header in headers]
    small, large = np.quantile(sides, [0.1, 0.9], method="nearest").tolist()
    tile = int(max(small, large // _MOST_TILES_ACROSS, TILE.low))
    return tile if large >= 2 * tile else None


def _channels(headers: Sequence[Header]) -> tuple[Channel, ...]:
    """The channels of the commonest kind of file, if files with channels are not just strays."""
    kinds = Counter(header.channels for header in headers if header.channels)
    if 2 * kinds.total() < len(headers) or not kinds:
        return ()
    count = Counter(map(len, kinds.elements())).most_common(1)[0][0]
    alike = Counter({names: files for names, files in kinds.items() if len(names) == count})
    names = alike.most_common(1)[0][0]
    # A name that most files lack, such as one made of the file's own name, identifies nothing.
    shared = [2 * sum(files for other, files in alike.items() if name in other) > alike.total() for name in names]
    return tuple(Channel(at + 1, name if shared[at] else "") for at, name in enumerate(names))


def _channels_to_try(channels: tuple[Channel, ...]) -> list[Channel | None]:
    if not channels:
        return [None]
    spread = np.linspace(0, len(channels) - 1, min(len(channels), MAX_CHANNELS_TRIED)).round().astype(int)
    has_picture = tuple(channel.name for channel in channels[:3]) == COLOURS
    return [*[None] * has_picture, *(channels[at] for at in spread)]


def _named(asked: str, channels: tuple[Channel, ...]) -> Channel:
    channels = channels or tuple(Channel(at + 1, name) for at, name in enumerate(COLOURS))
    by_number = [channel for channel in channels if str(channel.number) == asked.strip()]
    by_name = [channel for channel in channels if channel.name and channel.name.casefold() == asked.strip().casefold()]
    if not (found := by_number or by_name):
        names = ", ".join(channel.name for channel in channels[:MAX_CHANNELS_TRIED] if channel.name)
        offered = f"a number from 1 to {len(channels)}" + (f", or one of {names}" if names else "")
        raise InputError(f"these images have no channel {asked!r}; give {offered}")
    return found[0]


def _value_range(paths: Sequence[str], channel: Channel | None) -> tuple[float, float] | None:
    found = []
    for path in reporting("Finding the range of values", iter(paths), len(paths)):
        with suppress(InputError):
            found.append(read_extremes(path, channel))
    extremes = [each for each in found if each]
    return range_of_folder(extremes) if extremes else None
