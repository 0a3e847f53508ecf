"""Telling image formats apart by their first bytes. Each has one reader, imported when first needed."""

import re
from importlib import import_module
from typing import BinaryIO, Protocol, cast

from texview.core.errors import InputError
from texview.data.images.formats.raster import Raster
from texview.data.images.header import Header, Reading

IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".btf", ".bmp", ".dib", ".gif", ".webp", ".avif"}
    | {".heic", ".heif", ".hif", ".pbm", ".pgm", ".ppm", ".pnm", ".ras", ".sun", ".im1", ".im8", ".im24"}
)

# Name, signature and reader. AVIF comes before HEIC, whose container it shares.
_FORMATS = [
    (name, re.compile(signature, re.DOTALL), reader)
    for name, signature, reader in [
        ("PNG", rb"\x89PNG\r\n\x1a\n", "pillow"),
        ("JPEG", rb"\xff\xd8\xff", "pillow"),
        ("TIFF", rb"II[*+]\0|MM\0[*+]", "tiff"),
        ("BMP", rb"BM.{12}[\x0c\x10\x28\x34\x38\x40\x6c\x7c]\0\0\0", "pillow"),
        ("GIF", rb"GIF8[79]a", "pillow"),
        ("WebP", rb"RIFF....WEBP", "pillow"),
        ("AVIF", rb"....ftyp(....)*avi[fs]", "pillow"),
        ("HEIC", rb"....ftyp(hei[cxms]|hev[cxms]|mif1|msf1)", "heic"),
        ("PBM", rb"P[14](\s*#|\s+\d)", "pillow"),
        ("PGM or PPM", rb"P[2356](\s*#|\s+\d)", "netpbm"),
        ("Sun raster", rb"\x59\xa6\x6a\x95", "pillow"),
    ]
]
SIGNATURE_LENGTH = 48


class Reader(Protocol):
    """What each reader module provides. `kind` is the format's name."""

    def header(self, file: BinaryIO, kind: str) -> Header:
        """What the file declares, without decoding its pixels."""

    def decode(self, file: BinaryIO, kind: str, reading: Reading, side: int | None) -> Raster:
        """The first picture. With `side`, it may come smaller, though not below that, where that is quicker."""


def is_image(start: bytes) -> bool:
    return any(signature.match(start) for _, signature, _ in _FORMATS)


def identify(file: BinaryIO) -> tuple[str, Reader]:
    """The name of the file's format, and its reader."""
    start = file.read(SIGNATURE_LENGTH)
    file.seek(0)
    for name, signature, reader in _FORMATS:
        if signature.match(start):
            return name, cast(Reader, import_module(f"{__name__}.{reader}"))
    raise InputError("not an image in a format that texview reads" if start else "the file is empty")
