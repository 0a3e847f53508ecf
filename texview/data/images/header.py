"""What a file declares about its picture, and the choices made in reading it."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from texview.core.errors import InputError
from texview.data.images.pixel_size import PixelSize

COLOURS = ("red", "green", "blue")
# Reading 1 takes a file as a viewer shows it, and nothing that an instrument declares. Models of format 1 learnt so.
AS_VIEWED = 1
CURRENT_READING = 2


@dataclass(frozen=True)
class Header:
    """What is known of an image without decoding it.

    Attributes
    ----------
    height, width
        Of the upright picture, without its data bar.
    format
        Such as "PNG" or "JPEG", by the file's content.
    quality
        A JPEG's quality, from 1 to 100.
    captured
        When the photograph was taken, by the camera's clock.
    channels
        A name, which may be empty, for each channel or band of a file that is more than a grey or colour picture.
    data_bar
        The rows below the picture that an instrument has written its settings on.
    open_range
        Whether the values are signed, float or wider than 16 bits, so that the file does not say what white is.
    doubtful_alpha
        Whether a band is marked as alpha, which only its values can confirm. Until decoded, it is among `channels`.
    """

    height: int
    width: int
    format: str
    quality: int | None = None
    captured: datetime | None = None
    pixel_size: PixelSize | None = None
    channels: tuple[str, ...] = ()
    data_bar: int = 0
    open_range: bool = False
    doubtful_alpha: bool = False

    @property
    def is_picture(self) -> bool:
        """Whether the file has a grey or colour picture, rather than only channels to choose among."""
        return self.channels[:3] in ((), COLOURS)


class Channel(NamedTuple):
    """One channel or band: its number from 1, and its name if the files give one."""

    number: int
    name: str = ""

    def __str__(self) -> str:
        return f"channel {self.number}" + (f" ({self.name})" if self.name else "")

    def index_among(self, names: tuple[str, ...]) -> int:
        """Where a file keeps this channel. The name counts first, since programs export channels in any order."""
        if self.name and names.count(self.name) == 1:
            return names.index(self.name)
        if not 1 <= self.number <= len(names):
            raise InputError(f"it has {len(names)} channels, so {self} cannot be read")
        return self.number - 1


@dataclass(frozen=True)
class Reading:
    """How a file's numbers become pixels.

    With no `channel`, a file gives its colour picture or else its first channel. `value_range` holds the values that
    become 0 and 1 in a file of open range; without it, each such file is judged alone.
    """

    version: int = CURRENT_READING
    channel: Channel | None = None
    value_range: tuple[float, float] | None = None


def capture_time(text: object, fraction: object = None) -> datetime | None:
    """The time in EXIF's DateTimeOriginal and SubSecTimeOriginal. Cameras with no clock write blanks or zeros."""
    digits = str(fraction).strip("\0 ")
    try:
        time = datetime.fromisoformat(str(text)[:19].replace(":", "-", 2))
        return time.replace(microsecond=int(digits[:6].ljust(6, "0")) if digits.isdecimal() else 0)
    except ValueError:
        return None
