"""Reading image files. The content decides the format, never the name. Any thread may call these."""

import io
import logging
import os
import stat
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import BinaryIO

import numpy as np

from texview.core.errors import FileError, InputError
from texview.core.files import PathLike
from texview.data.images.formats import IMAGE_SUFFIXES, Reader, identify
from texview.data.images.formats.raster import Raster
from texview.data.images.header import AS_VIEWED, COLOURS, Channel, Header, Reading
from texview.data.images.instruments import declared_scan, sidecar_of
from texview.data.images.pixels import RangeRule, hidden_pixels, hide, to_unit, without_alpha
from texview.data.images.value_range import Extremes

__all__ = ["IMAGE_SUFFIXES", "LoadedImage", "decode_image", "image_size", "load_image", "read_header", "read_image"]

_ALONE = Reading()
DATA_BAR = "the data bar below the scan, which the microscope declares, was left out"

# The decoders log what they find odd. Quieten them for our reads alone, not for the program that imports us.
_reading: ContextVar[bool] = ContextVar("reading", default=False)
for _library in ("tifffile", "imagecodecs"):
    logging.getLogger(_library).addFilter(lambda _: not _reading.get())


@dataclass(frozen=True)
class LoadedImage:
    """Pixels as `read_image` gives them, the file's bits for each channel, notes for the user, and its header."""

    pixels: np.ndarray
    bits: int
    notes: tuple[str, ...]
    header: Header


def read_image(path: PathLike, channel: int | None = None) -> np.ndarray:
    """Read an image file.

    Parameters
    ----------
    path
        The file. Its content decides its format.
    channel
        The number, from 1, of the one channel or band to read. By default, the colour picture or the first channel.

    Returns
    -------
    numpy.ndarray
        float32 in [0, 1], of shape (H, W) or (H, W, 3); a masked array if any pixel is transparent or missing.

    Warns if values were stretched or anything was left unread. Raises FileError, a ValueError, for any fault.
    """
    image = load_image(path, Reading(channel=None if channel is None else Channel(channel)))
    for note in image.notes:
        warnings.warn(f"{os.fspath(path)}: {note}", stacklevel=2)
    return image.pixels


def load_image(path: PathLike, reading: Reading = _ALONE, *, side: int | None = None) -> LoadedImage:
    """As `read_image`, with notes in place of warnings. With `side`, a JPEG may be reduced towards that size."""
    with _open(path) as file:
        return _decode(file, path, reading, side)


def decode_image(content: bytes, path: PathLike, reading: Reading = _ALONE) -> LoadedImage:
    """As `load_image`, for a file that is already in memory."""
    return _decode(io.BytesIO(content), path, reading, None)


def read_header(path: PathLike) -> Header:
    """What the file declares, without decoding its pixels. Raises FileError for any fault."""
    with _open(path) as file, _reader_for(file, path) as (kind, reader):
        return _with_sidecar(reader.header(file, kind), path)


def image_size(path: PathLike) -> tuple[int, int]:
    """Height and width as `read_image` gives them, from the header alone."""
    header = read_header(path)
    return header.height, header.width


def read_extremes(path: PathLike, channel: Channel | None) -> Extremes | None:
    """The extremes of the values that would be read, or None if the file declares its own range."""
    with _open(path) as file, _reader_for(file, path) as (kind, reader):
        raster = _raster(reader, file, kind, path, Reading(channel=channel), None)
        visible = np.ma.compressed(raster.values)
        return Extremes.of(visible) if raster.header.open_range and visible.size else None


def _open(path: PathLike) -> BinaryIO:
    try:
        # Opening a named pipe would wait for ever.
        if stat.S_ISREG(os.stat(path).st_mode):
            return open(path, "rb")
    except (OSError, ValueError) as error:
        raise FileError(path, error) from error
    raise FileError(path, "a folder or a device, not an image file")


def _decode(file: BinaryIO, path: PathLike, reading: Reading, side: int | None) -> LoadedImage:
    with _reader_for(file, path) as (kind, reader):
        raster = _raster(reader, file, kind, path, reading, side)
        own = Extremes.range_as_viewed if reading.version == AS_VIEWED else Extremes.range_of_files
        pixels, note = _light(raster, (raster.header.open_range and reading.value_range) or own)
        notes = [*raster.notes, note]
        if reading.channel and not raster.header.channels:
            if pixels.ndim == 3:
                pixels = pixels[..., reading.channel.index_among(COLOURS)]
            else:
                notes.append(f"it has one channel, which was taken for {reading.channel}")
        if not pixels.flags.c_contiguous:
            pixels = pixels.copy(order="C")
        return LoadedImage(pixels, raster.bits, tuple(filter(None, notes)), raster.header)


def _raster(reader: Reader, file: BinaryIO, kind: str, path: PathLike, reading: Reading, side: int | None) -> Raster:
    """The file's numbers, with alpha as their mask and without the data bar."""
    raster = reader.decode(file, kind, reading, side)
    values = raster.values if raster.ink and raster.values.shape[2] == 4 else without_alpha(raster.values, raster.white)
    if reading.version == AS_VIEWED:
        return replace(raster, values=values)
    header, notes = _with_sidecar(raster.header, path), raster.notes
    if header.data_bar:
        # In proportion, because a JPEG may have come reduced.
        values, notes = values[: len(values) * header.height // (header.height + header.data_bar)], (*notes, DATA_BAR)
    return replace(raster, values=values, header=header, notes=notes)


def _light(raster: Raster, rule: RangeRule) -> tuple[np.ndarray, str | None]:
    """Brightness from 0 to 1. Min-is-white and CMYK files store ink: the more of it, the darker."""
    if not raster.ink:
        return to_unit(raster.values, raster.white, rule)
    pixels, note = to_unit(raster.white - raster.values if raster.white else raster.values, raster.white, rule)
    hidden, light = hidden_pixels(pixels), np.ma.getdata(pixels) if raster.white else 1 - np.ma.getdata(pixels)
    if light.ndim == 3:
        light = light[..., :3] * light[..., 3:]
    return light if hidden is None else hide(light, hidden), note


def _with_sidecar(header: Header, path: PathLike) -> Header:
    if header.data_bar or not (settings := sidecar_of(path)):
        return header
    bar, size = declared_scan(settings, header.height, header.width)
    return replace(header, height=header.height - bar, data_bar=bar, pixel_size=header.pixel_size or size)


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
