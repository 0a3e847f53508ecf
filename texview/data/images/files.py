"""Reading image files. The content decides the format, never the name. Any thread may call these."""

import io
import logging
import os
import stat
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from texview.core.errors import FileError, InputError
from texview.core.files import PathLike
from texview.data.images.formats import IMAGE_SUFFIXES, Reader, identify
from texview.data.images.pixels import from_array

__all__ = ["IMAGE_SUFFIXES", "LoadedImage", "decode_image", "image_size", "load_image", "read_image"]

# The decoders log what they find odd. Quieten them for our reads alone, not for the program that imports us.
_reading: ContextVar[bool] = ContextVar("reading", default=False)
for _library in ("tifffile", "imagecodecs"):
    logging.getLogger(_library).addFilter(lambda _: not _reading.get())


@dataclass(frozen=True)
class LoadedImage:
    """Pixels as `read_image` gives them, the file's declared bits for each channel, and notes for the user."""

    pixels: np.ndarray
    bits: int
    notes: tuple[str, ...] = ()


def read_image(path: PathLike) -> np.ndarray:
    """Read a file as float32 in [0, 1], of shape (H, W) or (H, W, 3); a masked array if any pixel is transparent.

    Warns if values were stretched or pages left unread. Raises FileError, a ValueError, for any fault.
    """
    image = load_image(path)
    for note in image.notes:
        warnings.warn(f"{os.fspath(path)}: {note}", stacklevel=2)
    return image.pixels


def load_image(path: PathLike, *, side: int | None = None) -> LoadedImage:
    """As `read_image`, with notes in place of warnings. With `side`, a JPEG may be reduced towards that size."""
    with _open(path) as file:
        return _decode(file, path, side)


def decode_image(content: bytes, path: PathLike) -> LoadedImage:
    """As `load_image`, for a file that is already in memory. `path` only names it in errors."""
    return _decode(io.BytesIO(content), path, None)


def image_size(path: PathLike) -> tuple[int, int]:
    """Height and width as shown, from the header alone."""
    with _open(path) as file, _reader_for(file, path) as (kind, reader):
        return reader.size(file, kind)


def _open(path: PathLike) -> BinaryIO:
    try:
        # Opening a named pipe would wait for ever.
        if stat.S_ISREG(os.stat(path).st_mode):
            return open(path, "rb")
    except (OSError, ValueError) as error:
        raise FileError(path, error) from error
    raise FileError(path, "a folder or a device, not an image file")


def _decode(file: BinaryIO, path: PathLike, side: int | None) -> LoadedImage:
    with _reader_for(file, path) as (kind, reader):
        raster = reader.decode(file, kind, side)
        pixels, note = from_array(raster.values, raster.white)
        if not pixels.flags.c_contiguous:
            pixels = pixels.copy(order="C")
        return LoadedImage(pixels, raster.bits, (*raster.notes, note) if note else raster.notes)


@contextmanager
def _reader_for(file: BinaryIO, path: PathLike) -> Iterator[tuple[str, Reader]]:
    """The file's format and reader. Whatever goes wrong in using them becomes a FileError."""
    kind = "image"
    token = _reading.set(True)
    try:
        kind, reader = identify(file)
        yield kind, reader
    except InputError as error:
        raise FileError(path, error) from error
    except MemoryError as error:
        raise FileError(path, "there is not enough memory to read it") from error
    except Exception as error:  # Decoders answer a damaged file with errors of every type.
        raise FileError(path, f"a damaged, incomplete or unsupported {kind} file ({error})") from error
    finally:
        _reading.reset(token)
