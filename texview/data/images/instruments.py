"""The data bar and pixel size that electron microscopes declare, in a TIFF tag or a text file beside the image."""

import os
import re
from contextlib import suppress
from typing import NamedTuple

from texview.core.files import PathLike
from texview.data.images.pixel_size import PixelSize

# Zeiss, FEI (two generations), Phenom and Tescan.
TIFF_TAGS = (34118, 34680, 34682, 34683, 50431)
_LONGEST_SIDECAR = 65536
_NUMBER = r"(\d+\.?\d*(?:[eE][-+]?\d+)?)"
# Files spell the micro sign in several encodings; only its last byte is the same in all.
_UNIT = r"[^\w\r\n]*?Â?([pnuµmc]?m)\b"


class Scan(NamedTuple):
    """How many rows at the foot of an image are its data bar, and the size of its pixels."""

    data_bar: int = 0
    pixel_size: PixelSize | None = None


def sidecar_of(path: PathLike) -> bytes:
    """The settings that JEOL and Hitachi (NAME.txt) or Tescan (NAME-tif.hdr) save beside an image, if any."""
    stem, suffix = os.path.splitext(os.fspath(path))
    for name in (f"{stem}-{suffix[1:]}.hdr", f"{stem}.txt", f"{stem}.TXT"):
        if os.path.isfile(name):
            with suppress(OSError), open(name, "rb") as file:
                return file.read(_LONGEST_SIDECAR)
    return b""


def declared_scan(settings: bytes, height: int, width: int) -> Scan:
    """What an instrument's settings say of an image of this stored size."""
    if not settings:
        return Scan()
    # The keys and numbers are ASCII, so without its zero bytes UTF-16 reads like any other encoding.
    text = settings.replace(b"\0", b"").decode("latin-1")
    bar = _data_bar(text, height, width)
    return Scan(bar if 0 < bar < height else 0, _pixel_size(text))


def _data_bar(text: str, height: int, width: int) -> int:
    # The scan's own size comes first: it stays true after someone has cut the bar off.
    columns, rows = (re.search(rf"\bResolution{axis}\s*=\s*(\d+)", text) for axis in "XY")
    size = re.search(r"(?:\$CM_FULL_SIZE|\bDataSize\s*=|\bStore resolution\s*=)\s*(\d+)[ \t*x]+(\d+)", text)
    if scanned := (columns[1], rows[1]) if columns and rows else size and size.groups():
        return height - int(scanned[1]) if int(scanned[0]) == width else 0
    bar = re.search(r"\b(?:DatabarHeight|ImageStripSize)\s*[=>]\s*(\d+)", text, re.IGNORECASE)
    return int(bar[1]) if bar else 0


def _pixel_size(text: str) -> PixelSize | None:
    def value(key: str) -> str | None:
        match = re.search(rf"{key}\s*{_NUMBER}", text)
        return match[1] if match else None

    if width := value(r"\b(?:PixelWidth|PixelSizeX)\s*="):  # FEI and Tescan
        return PixelSize.declared(width, value(r"\b(?:PixelHeight|PixelSizeY)\s*="))
    # Zeiss's plain "Pixel Size" can be that of the screen, so the image's own comes first.
    for name in ("Image Pixel Size", "Pixel Size"):
        if zeiss := re.search(rf"\b{name}\s*=\s*{_NUMBER}{_UNIT}", text):
            return PixelSize.declared(zeiss[1], unit=zeiss[2])
    if phenom := re.search(rf'<pixelWidth unit="(\w+)">{_NUMBER}', text):
        return PixelSize.declared(phenom[2], unit=phenom[1])
    marker = re.search(rf"\$SM_MICRON_MARKER\s*{_NUMBER}{_UNIT}", text)
    if marker and (pixels := float(value(r"\$SM_MICRON_BAR") or 0)):  # JEOL
        return PixelSize.declared(float(marker[1]) / pixels, unit=marker[2])
    if "SemImageFile]" in text:  # Hitachi
        return PixelSize.declared(value(r"\bPixelSize\s*="), unit="nm")
    return None
