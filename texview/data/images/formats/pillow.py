"""The formats that Pillow opens. Where it would lose depth, imagecodecs decodes the pixels."""

import re
import warnings
from contextlib import suppress
from importlib import import_module
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageFile

from texview.core.errors import InputError
from texview.data.images.formats.raster import MORE_PAGES, Raster, check_size, upright, upright_size

# Pillow warns of flaws in camera and animation metadata, which take nothing from the picture.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.(Tiff|Png)ImagePlugin")

_PLUGINS = {"PNG": "Png", "JPEG": "Jpeg", "BMP": "Bmp", "GIF": "Gif", "WebP": "WebP", "AVIF": "Avif"}
_PLUGINS |= {"PBM": "Ppm", "Sun raster": "Sun"}
_ORIENTATION_TAG = 0x0112
_AVIF_DEPTH = re.compile(rb"pixi\0\0\0\0[\1\3](.)", re.DOTALL)


def size(file: BinaryIO, kind: str) -> tuple[int, int]:
    image = _open(file, kind)
    return upright_size(image.height, image.width, _orientation(image))


def decode(file: BinaryIO, kind: str, side: int | None) -> Raster:
    bits = _declared_bits(file, kind)
    image = _open(file, kind)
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
    return Raster(upright(values, _orientation(image)), bits, 2 ** max(bits, 8) - 1, notes)


def _open(file: BinaryIO, kind: str) -> ImageFile.ImageFile:
    # Image.open would apply Pillow's own, lower, limit on size, which can only be lifted for the whole process.
    plugin = _PLUGINS[kind]
    image = getattr(import_module(f"PIL.{plugin}ImagePlugin"), f"{plugin}ImageFile")(file)
    check_size(image.height, image.width)
    return image


def _declared_bits(file: BinaryIO, kind: str) -> int:
    header = file.read(4096)
    file.seek(0)
    if kind == "PNG":
        return header[24]
    if kind == "Sun raster" and header[15] == 32:
        # Writers disagree on which of the four bytes is spare, and the wrong guess changes every colour.
        raise InputError("the channel order of a 32-bit Sun raster is uncertain; save it as PNG")
    if kind == "AVIF" and (depth := _AVIF_DEPTH.search(header)):
        return depth[1][0]
    return 8


def _orientation(image: Image.Image) -> object:
    # Damaged metadata leaves the picture as it is stored. The PNG class's own getexif would decode the pixels.
    with suppress(Exception):
        return Image.Image.getexif(image).get(_ORIENTATION_TAG)
    return None
