"""TIFF. tifffile gives the stored numbers; this module makes of them the picture that a viewer shows."""

import math
from typing import BinaryIO

import imagecodecs
import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffFile, TiffPage

from texview.core.errors import InputError
from texview.core.limits import MAX_PIXELS
from texview.data.images.formats.raster import MORE_PAGES, Raster, check_size, unpremultiplied, upright, upright_size
from texview.data.images.pixels import to_unit

_COLOUR_CHANNELS: dict[int, int] = {
    PHOTOMETRIC.MINISWHITE: 1,
    PHOTOMETRIC.MINISBLACK: 1,
    PHOTOMETRIC.PALETTE: 1,
    PHOTOMETRIC.RGB: 3,
    PHOTOMETRIC.YCBCR: 3,
    PHOTOMETRIC.SEPARATED: 4,
}
_JPEG = (COMPRESSION.JPEG, COMPRESSION.OJPEG, COMPRESSION.ALT_JPEG, COMPRESSION.JPEG_LOSSY)
_FAX = (COMPRESSION.CCITTRLE, COMPRESSION.CCITTFAX3, COMPRESSION.CCITTFAX4)
_ALPHAS = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
_YCBCR_TO_RGB = np.array([[1, 1, 1], [0, -0.344136, 1.772], [1.402, -0.714136, 0]], np.float32)


def size(file: BinaryIO, kind: str) -> tuple[int, int]:
    with TiffFile(file) as tiff:
        page = _first_page(tiff)
        return upright_size(page.imagelength, page.imagewidth, page.tags.valueof("Orientation"))


def decode(file: BinaryIO, kind: str, side: int | None) -> Raster:
    with TiffFile(file) as tiff:
        page = _first_page(tiff)
        _check_readable(page, tiff.filehandle.size)
        values = upright(_stored_values(file, page), page.tags.valueof("Orientation"))
        notes = [MORE_PAGES] if tiff.pages.is_multipage or page.imagedepth > 1 else []
        return _picture(page, values.view(np.uint8) if values.dtype == bool else values, notes)


def _first_page(tiff: TiffFile) -> TiffPage:
    if not tiff.pages:
        raise EOFError("it has no pages")
    page = tiff.pages.first
    check_size(page.imagelength, page.imagewidth)
    return page


def _check_readable(page: TiffPage, file_size: int) -> None:
    if page.is_reduced and page.subifds:
        raise InputError("a camera's raw file, of which only the preview could be read; export it as TIFF or PNG")
    if page.samplesperpixel < _COLOUR_CHANNELS.get(page.photometric, math.inf):
        name = getattr(page.photometric, "name", page.photometric)
        raise InputError(f"its TIFF colour model ({name}) is not supported; save it as RGB or grey")
    if max(page.size, math.prod(page.chunks)) > 5 * MAX_PIXELS:
        raise InputError("it has too many channels or slices for its size")
    # tifffile would fill in what is missing with black.
    pieces = list(zip(page.dataoffsets, page.databytecounts, strict=False))
    if len(pieces) < math.prod(page.chunked) or not all(0 < at < at + length <= file_size for at, length in pieces):
        raise EOFError("some of its pixels are missing")


def _stored_values(file: BinaryIO, page: TiffPage) -> np.ndarray:
    """The page's numbers, of shape (H, W, channels)."""
    if page.compression in _FAX:
        # tifffile's own fax decoder can lose most of a page without an error. This one is libtiff's.
        file.seek(0)
        return np.atleast_3d(imagecodecs.tiff_decode(file.read()))
    # The axes are: planar channels, depth, height, width, interleaved channels.
    stored = page.asarray(squeeze=False, maxworkers=1)[:, 0]
    return np.moveaxis(stored[..., 0], 0, 2) if len(stored) > 1 else stored[0]


def _picture(page: TiffPage, values: np.ndarray, notes: list[str]) -> Raster:
    # Packed RGB, such as 5-6-5, has a depth for each channel, and tifffile widens it to the array's type.
    bits = page.bitspersample if isinstance(page.bitspersample, int) else 8 * values.itemsize
    white = 2**bits - 1 if values.dtype.kind == "u" and bits <= 16 else None
    channels = _COLOUR_CHANNELS[page.photometric]
    extras = list(page.extrasamples)
    if not extras and channels == 3 and values.shape[2] == 4:
        extras = [EXTRASAMPLE.UNASSALPHA]
    alpha_at = next((channels + index for index, extra in enumerate(extras) if extra in _ALPHAS), None)
    if values.shape[2] > channels + (alpha_at is not None):
        notes.append(f"the file has {values.shape[2]} channels; only the first {channels} made the picture")
    colour = values[..., :channels]
    hidden = None
    if alpha_at is not None:
        opaque = white or (1 if values.dtype.kind == "f" else np.iinfo(values.dtype).max)
        if values.dtype.kind == "f" and values[..., alpha_at].max() > 1.01:
            opaque = 255
        hidden = values[..., alpha_at : alpha_at + 1] < opaque / 2
        if EXTRASAMPLE.ASSOCALPHA in extras:
            colour = unpremultiplied(values[..., [*range(channels), alpha_at]], opaque)[..., :-1]

    if page.photometric == PHOTOMETRIC.PALETTE:
        colour, white = _palette(page)[colour[..., 0]], None
        bits = 8 * colour.itemsize
    elif page.photometric == PHOTOMETRIC.YCBCR and (page.compression not in _JPEG or page.planarconfig != 1):
        colour = ((to_unit(colour, white)[0] - np.array([0, 128, 128], np.float32) / 255) @ _YCBCR_TO_RGB).clip(0, 1)
    if hidden is not None and hidden.any():
        colour = np.ma.array(colour, mask=np.repeat(hidden, colour.shape[2], axis=2))
    if page.photometric in (PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.SEPARATED):
        # Both store ink: the more of it, the darker.
        colour, note = to_unit(white - colour if white else colour, white)
        colour = colour if white else 1 - colour
        notes += [note] if note else []
        if channels == 4:
            colour = colour[..., :3] * colour[..., 3:]
    return Raster(colour, bits, white, tuple(notes))


def _palette(page: TiffPage) -> np.ndarray:
    """The colour table. Writers put 8-bit colours in the low byte of its entries, the high byte, or both."""
    if page.colormap is None:
        raise ValueError("its palette is missing")
    table = page.colormap.T
    low, high = table.astype(np.uint8), (table >> 8).astype(np.uint8)
    if not high.any():
        return low
    return high if not low.any() or np.array_equal(low, high) else table
