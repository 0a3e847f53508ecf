"""The formats that Pillow opens. Where it would lose depth, imagecodecs decodes the pixels."""

import io
import re
from importlib import import_module
from typing import BinaryIO

import numpy as np
from PIL import ImageFile

from texview.core.errors import InputError
from texview.data.images.formats.exif import ExifFacts, exif_facts
from texview.data.images.formats.jpeg_quality import jpeg_quality
from texview.data.images.formats.png_chunks import without_huge_metadata
from texview.data.images.formats.raster import MORE_PAGES, Raster, check_size, upright, upright_size
from texview.data.images.header import Header, Reading

_PLUGINS = {"PNG": "Png", "JPEG": "Jpeg", "BMP": "Bmp", "GIF": "Gif", "WebP": "WebP", "AVIF": "Avif"}
_PLUGINS |= {"PBM": "Ppm", "Sun raster": "Sun"}
_AVIF_DEPTH = re.compile(rb"pixi\0\0\0\0[\1\3](.)", re.DOTALL)


def header(file: BinaryIO, kind: str) -> Header:
    image = _open(_acceptable(file, kind, whole=False), kind)
    return _header(image, kind, image.size, exif_facts(image))


def decode(file: BinaryIO, kind: str, reading: Reading, side: int | None) -> Raster:
    file = _acceptable(file, kind, whole=True)
    bits = _declared_bits(file, kind)
    image = _open(file, kind)
    size = image.size
    notes = (MORE_PAGES,) if getattr(image, "is_animated", False) else ()
    # Pillow also misses the transparent grey of a PNG under 8 bits.
    if bits > 8 or (bits < 8 and image.mode == "L" and image.has_transparency_data):
        import imagecodecs

        file.seek(0)
        content = file.read()
        values = imagecodecs.png_decode(content) if kind == "PNG" else imagecodecs.avif_decode(content, index=0)
    else:
        if side:
            image.draft(None, (side, side))
        mode = ("L" if image.mode in ("1", "L", "LA") else "RGB") + ("A" if image.has_transparency_data else "")
        values = np.asarray(image if image.mode == mode else image.convert(mode))
        bits = {"1": 1, "P": 8}.get(image.mode, bits)
    # A PNG may keep its EXIF after its pixels, so only now is the orientation certain.
    facts = exif_facts(image)
    values = upright(values, facts.orientation)
    return Raster(_header(image, kind, size, facts), values, bits, 2 ** max(bits, 8) - 1, notes)


def _header(image: ImageFile.ImageFile, kind: str, size: tuple[int, int], facts: ExifFacts) -> Header:
    tables = getattr(image, "quantization", None)
    quality = jpeg_quality(tables[min(tables)]) if tables else None
    return Header(*upright_size(size[1], size[0], facts.orientation), kind, quality, facts.captured)


def _acceptable(file: BinaryIO, kind: str, whole: bool) -> BinaryIO:
    """The file, less what is valid in its format but makes Pillow refuse it."""
    if kind == "PNG":
        return without_huge_metadata(file, whole)
    if kind == "PBM":
        # Pillow wants white space between the signature and a comment.
        return io.BytesIO(file.read(2) + b"\n" + file.read())
    return file


def _open(file: BinaryIO, kind: str) -> ImageFile.ImageFile:
    # Image.open would apply Pillow's own, lower, limit on size, which can only be lifted for the whole process.
    plugin = _PLUGINS[kind]
    image = getattr(import_module(f"PIL.{plugin}ImagePlugin"), f"{plugin}ImageFile")(file)
    check_size(image.height, image.width)
    return image


def _declared_bits(file: BinaryIO, kind: str) -> int:
    start = file.read(4096)
    file.seek(0)
    if kind == "PNG":
        return start[24]
    if kind == "Sun raster" and start[15] == 32:
        # Writers disagree on which of the four bytes is spare, and the wrong guess changes every colour.
        raise InputError("the channel order of a 32-bit Sun raster is uncertain; save it as PNG")
    if kind == "AVIF" and (depth := _AVIF_DEPTH.search(start)):
        return depth[1][0]
    return 8
