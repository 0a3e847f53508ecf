"""HEIC, at its full depth. The decoder turns the picture upright itself."""

from typing import BinaryIO

import numpy as np
import pillow_heif

from texview.data.images.formats.exif import exif_facts
from texview.data.images.formats.raster import MORE_PAGES, Raster, check_size, unpremultiplied
from texview.data.images.header import Header, Reading


def header(file: BinaryIO, kind: str) -> Header:
    return _header(_open(file), kind)


def decode(file: BinaryIO, kind: str, reading: Reading, side: int | None) -> Raster:
    heif = _open(file)
    bits = heif.info["bit_depth"]
    values, white = np.array(heif), 2**bits - 1
    if heif.premultiplied_alpha:
        values = unpremultiplied(values, white)
    return Raster(_header(heif, kind), values, bits, white, (MORE_PAGES,) if len(heif) > 1 else ())


def _header(heif: pillow_heif.HeifFile, kind: str) -> Header:
    width, height = heif.size
    return Header(height, width, kind, captured=exif_facts(heif.info.get("exif")).captured)


def _open(file: BinaryIO) -> pillow_heif.HeifFile:
    heif = pillow_heif.open_heif(file, convert_hdr_to_8bit=False, hdr_to_16bit=False)
    width, height = heif.size
    check_size(height, width)
    return heif
