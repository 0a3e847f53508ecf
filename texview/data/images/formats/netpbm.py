"""PGM and PPM, whose white may be any value to 65,535. Pillow would round them to 8 or 16 bits."""

import re
from typing import BinaryIO

import numpy as np

from texview.data.images.formats.raster import Raster, check_size
from texview.data.images.header import Header, Reading

_COMMENT = rb"#[^\r\n]*+"
_HEADER = re.compile(rb"P([2356])" + 3 * rb"(?:\s|%s)++(\d{1,10})" % (3 * (_COMMENT,)) + rb"(?:%s)?\s" % _COMMENT)
_LONGEST_HEADER = 65536


def header(file: BinaryIO, kind: str) -> Header:
    _, height, width, _ = _read_header(file)
    return Header(height, width, kind)


def decode(file: BinaryIO, kind: str, reading: Reading, side: int | None) -> Raster:
    variant, height, width, white = _read_header(file)
    count = height * width * (3 if variant in (3, 6) else 1)
    if variant in (2, 3):
        values = np.fromstring(re.sub(_COMMENT, b"", file.read()), np.int64, sep=" ")[:count]
    else:
        stored = np.dtype("u1" if white < 256 else ">u2")
        content = file.read(count * stored.itemsize)
        values = np.frombuffer(content, stored, len(content) // stored.itemsize)
    if len(values) < count:
        raise EOFError("its pixels end early")
    if values.min() < 0 or values.max() > white:
        raise ValueError(f"it has values outside its declared range of 0 to {white}")
    pixels = values.astype(np.uint16).reshape(height, width, -1)
    return Raster(Header(height, width, kind), pixels, white.bit_length(), white)


def _read_header(file: BinaryIO) -> tuple[int, int, int, int]:
    match = _HEADER.match(file.read(_LONGEST_HEADER))
    if not match or not 0 < int(match[4]) < 65536:
        raise ValueError("its header is not valid")
    variant, width, height, white = map(int, match.groups())
    check_size(height, width)
    file.seek(match.end())
    return variant, height, width, white
