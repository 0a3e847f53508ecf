"""HEIC, at its full depth. The decoder turns the picture upright itself."""

from typing import BinaryIO

import numpy as np
import pi_heif

from texview.data.images.formats.raster import MORE_PAGES, Raster, check_size, unpremultiplied


def size(file: BinaryIO, kind: str) -> tuple[int, int]:
    width, height = _open(file).size
    return height, width


def decode(file: BinaryIO, kind: str, side: int | None) -> Raster:
    heif = _open(file)
    bits = heif.info["bit_depth"]
    values, white = np.array(heif), 2**bits - 1
    if heif.premultiplied_alpha:
        values = unpremultiplied(values, white)
    return Raster(values, bits, white, (MORE_PAGES,) if len(heif) > 1 else ())


def _open(file: BinaryIO) -> pi_heif.HeifFile:
    heif = pi_heif.open_heif(file, convert_hdr_to_8bit=False, hdr_to_16bit=False)
    width, height = heif.size
    check_size(height, width)
    return heif
