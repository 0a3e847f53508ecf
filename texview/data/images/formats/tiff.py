"""TIFF. tifffile gives the stored numbers; this module makes a picture, or one channel, of them."""

import math
from dataclasses import replace
from typing import BinaryIO

import imagecodecs
import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffFile, TiffPage

from texview.core.errors import InputError
from texview.core.limits import MAX_PIXELS
from texview.data.images.formats import tiff_tags
from texview.data.images.formats.raster import MORE_PAGES, Raster, check_size, unpremultiplied, upright, upright_size
from texview.data.images.formats.tiff_layout import Layout, first_page, layout_of
from texview.data.images.header import AS_VIEWED, COLOURS, Channel, Header, Reading
from texview.data.images.pixel_size import PixelSize
from texview.data.images.pixels import has_open_range, hide, to_unit

MISSING_VALUES = "pixels with no value (nodata, NaN or infinity) were masked"
DISPLAY_TABLE = "the colours that it was displayed in were ignored, and its measured values read"

_COLOUR_CHANNELS: dict[int, int] = {
    PHOTOMETRIC.MINISWHITE: 1,
    PHOTOMETRIC.MINISBLACK: 1,
    PHOTOMETRIC.PALETTE: 1,
    PHOTOMETRIC.RGB: 3,
    PHOTOMETRIC.YCBCR: 3,
    PHOTOMETRIC.SEPARATED: 4,
}
_JPEG = (COMPRESSION.JPEG, COMPRESSION.OJPEG, COMPRESSION.ALT_JPEG, COMPRESSION.JPEG_LOSSY)
# By number, because tifffile has renamed them.
_FAX = (2, 3, 4)
_ALPHAS = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
_YCBCR_TO_RGB = np.array([[1, 1, 1], [0, -0.344136, 1.772], [1.402, -0.714136, 0]], np.float32)
_LUMA = (0.299, 0.587, 0.114)
# Mapping programs fill gaps with the largest float32, and do not always declare it.
_FILL_VALUE = np.float64(3.4e38)


def header(file: BinaryIO, kind: str) -> Header:
    with TiffFile(file) as tiff:
        return _header(tiff, layout_of(tiff), kind)


def decode(file: BinaryIO, kind: str, reading: Reading, side: int | None) -> Raster:
    with TiffFile(file) as tiff:
        if reading.version == AS_VIEWED:
            return _as_viewed(tiff, file, kind)
        return _as_measured(tiff, file, kind, reading.channel)


def _header(tiff: TiffFile, layout: Layout, kind: str) -> Header:
    page = layout.page
    check_size(page.imagelength, page.imagewidth)
    orientation = page.tags.valueof("Orientation")
    height, width = upright_size(page.imagelength, page.imagewidth, orientation)
    bar, size = tiff_tags.declared_scan(tiff, page)
    bar = bar if orientation in (None, 1) else 0
    if size and orientation in (5, 6, 7, 8):
        size = PixelSize(size.height, size.width)
    open_range = page.dtype is not None and has_open_range(page.dtype)
    doubtful = _alpha_at(page) is not None and (tiff_tags.is_measurement(page) or open_range)
    channels = _channels(tiff, layout, has_alpha=_alpha_at(page) is not None and not doubtful)
    captured = tiff_tags.captured(page)
    return Header(
        height - bar, width, kind, None, captured, size, channels, bar, open_range, doubtful and bool(channels)
    )


def _channels(tiff: TiffFile, layout: Layout, has_alpha: bool) -> tuple[str, ...]:
    page = layout.page
    if layout.channel_pages:
        return tiff_tags.channel_names(tiff, page, len(layout.channel_pages))
    colours = _COLOUR_CHANNELS.get(_photometric(tiff, page))
    if colours not in (1, 3) or page.samplesperpixel - has_alpha <= colours:
        return ()
    names = list(tiff_tags.channel_names(tiff, page, page.samplesperpixel))
    if colours == 3:
        names[:3] = COLOURS
    return tuple(name for at, name in enumerate(names) if not (has_alpha and at == _alpha_at(page)))


def _photometric(tiff: TiffFile, page: TiffPage) -> int:
    """The colour model of the measured values."""
    displayed = page.photometric in (PHOTOMETRIC.PALETTE, PHOTOMETRIC.MINISWHITE) and tiff_tags.has_display_table(tiff)
    # A confocal microscope calls its channels RGB, however many there are.
    return PHOTOMETRIC.MINISBLACK if displayed or page.is_lsm else page.photometric


def _alpha_at(page: TiffPage) -> int | None:
    """The sample that the file marks as alpha."""
    colours = _COLOUR_CHANNELS.get(page.photometric, page.samplesperpixel)
    if not page.extrasamples and colours == 3 and page.samplesperpixel == 4:
        return 3
    marked = (colours + index for index, extra in enumerate(page.extrasamples) if extra in _ALPHAS)
    return next((at for at in marked if at < page.samplesperpixel), None)


def _as_viewed(tiff: TiffFile, file: BinaryIO, kind: str) -> Raster:
    page = first_page(tiff)
    _check_readable(page, page.photometric)
    values, alpha_at = _stored_values(tiff, file, page), _alpha_at(page)
    colours = _COLOUR_CHANNELS[page.photometric]
    notes = [MORE_PAGES] if tiff.pages.is_multipage or page.imagedepth > 1 else []
    if values.shape[2] > colours + (alpha_at is not None):
        notes.append(f"the file has {values.shape[2]} channels; only the first {colours} made the picture")
    raster = _raster(Header(len(values), values.shape[1], kind), page, values, page.photometric, alpha_at, None)
    if _holds_ycbcr(page):
        raster = replace(raster, values=_rgb(raster, np.array([0, 128, 128], np.float32) / 255, _YCBCR_TO_RGB))
    return replace(raster, notes=tuple(notes))


def _as_measured(tiff: TiffFile, file: BinaryIO, kind: str, channel: Channel | None) -> Raster:
    layout = layout_of(tiff)
    page, header = layout.page, _header(tiff, layout, kind)
    photometric, alpha_at, sample = _photometric(tiff, page), _alpha_at(page), None
    _check_readable(page, photometric)
    if layout.channel_pages:
        number = layout.channel_pages[channel.index_among(header.channels) if channel else 0]
        values = _values_of_page(tiff, file, page, number)
    else:
        values = _stored_values(tiff, file, page)
        if header.doubtful_alpha and alpha_at is not None:
            alpha_at = alpha_at if _is_opacity(values[..., alpha_at]) else None
            header = replace(header, channels=_channels(tiff, layout, alpha_at is not None))
        if channel and header.channels:
            sample = [at for at in range(values.shape[2]) if at != alpha_at][channel.index_among(header.channels)]
    raster = _raster(header, page, values, photometric, alpha_at, sample)
    if _holds_ycbcr(page) and sample is None:
        raster = replace(raster, values=_rgb(raster, *_declared_ycbcr(page)))
    missing = _missing(page, values[..., : _COLOUR_CHANNELS[photometric]] if sample is None else values[..., [sample]])
    if layout.mask is not None:
        missing |= _stored_values(tiff, file, layout.mask)[..., 0] == 0
    notes = [
        layout.slices > 1 and f"the file has more pages or slices; only the first of {layout.slices} was read",
        _channel_note(header.channels, channel),
        photometric != page.photometric and not page.is_lsm and DISPLAY_TABLE,
        missing.any() and MISSING_VALUES,
    ]
    return replace(raster, values=hide(raster.values, missing), notes=tuple(str(note) for note in notes if note))


def _channel_note(names: tuple[str, ...], channel: Channel | None) -> str | None:
    if not names:
        return None
    if channel is None:
        read = "red, green and blue were" if names[:3] == COLOURS else "the first was"
        return f"the file has {len(names)} channels; only {read} read"
    name = names[channel.index_among(names)]
    return f"its channel {name} was taken for {channel}" if name and channel.name not in ("", name) else None


def _check_readable(page: TiffPage, photometric: int) -> None:
    check_size(page.imagelength, page.imagewidth)
    if (page.is_reduced and page.subifds) or photometric in (PHOTOMETRIC.CFA, PHOTOMETRIC.LINEAR_RAW):
        raise InputError("a camera's raw file, of which only the preview could be read; export it as TIFF or PNG")
    if page.samplesperpixel < _COLOUR_CHANNELS.get(photometric, math.inf):
        name = getattr(photometric, "name", photometric)
        raise InputError(f"its TIFF colour model ({name}) is not supported; save it as RGB or grey")


def _stored_values(tiff: TiffFile, file: BinaryIO, page: TiffPage) -> np.ndarray:
    """The page's numbers, upright, of shape (H, W, samples)."""
    if max(page.size, math.prod(page.chunks)) > 5 * MAX_PIXELS:
        raise InputError("it has too many channels or slices for its size")
    # tifffile would fill in what is missing with black. Only a map may leave out pieces, which are then its nodata.
    pieces, sparse = list(zip(page.dataoffsets, page.databytecounts, strict=False)), tiff_tags.nodata(page) is not None
    whole = (0 < at < at + length <= tiff.filehandle.size or (sparse and at == length == 0) for at, length in pieces)
    if len(pieces) < math.prod(page.chunked) or not all(whole):
        raise EOFError("some of its pixels are missing")
    if page.compression in _FAX:
        # tifffile's own fax decoder can lose most of a page without an error. This one is libtiff's.
        file.seek(0)
        values = np.atleast_3d(imagecodecs.tiff_decode(file.read(), index=page.index))
    else:
        # The axes are: planar channels, depth, height, width, interleaved channels.
        stored = page.asarray(squeeze=False, maxworkers=1)[:, 0]
        values = np.moveaxis(stored[..., 0], 0, 2) if len(stored) > 1 else stored[0]
    return upright(values.view(np.uint8) if values.dtype == bool else values, page.tags.valueof("Orientation"))


def _values_of_page(tiff: TiffFile, file: BinaryIO, first: TiffPage, number: int) -> np.ndarray:
    if number < len(tiff.pages):
        page = tiff.pages[number].aspage()
        if page.shape != first.shape:
            raise ValueError("its channels differ in size")
        return _stored_values(tiff, file, page)
    # ImageJ writes a large stack as one directory, with all the other pages' pixels straight after the first's.
    start = first.dataoffsets[0] + number * first.nbytes
    if tiff.pages.is_multipage or first.is_ome or not first.is_final or start + first.nbytes > tiff.filehandle.size:
        raise EOFError("some of its channels are missing")
    file.seek(start)
    values = np.frombuffer(file.read(first.nbytes), np.dtype(first.dtype).newbyteorder(tiff.byteorder))
    return upright(values.astype(first.dtype).reshape(*first.shape, 1), first.tags.valueof("Orientation"))


def _depth(page: TiffPage, values: np.ndarray) -> tuple[int, int | None]:
    """The bits of a sample, and the value of white if the file fixes one."""
    # Packed RGB, such as 5-6-5, has a depth for each channel, and tifffile widens it to the array's type.
    bits = page.bitspersample if isinstance(page.bitspersample, int) else 8 * values.itemsize
    return bits, 2**bits - 1 if values.dtype.kind == "u" and bits <= 16 else None


def _opaque(page: TiffPage, alpha: np.ndarray) -> float:
    if alpha.dtype.kind == "f":
        return 255 if alpha.max() > 1.01 else 1
    return _depth(page, alpha)[1] or np.iinfo(alpha.dtype).max


def _is_opacity(band: np.ndarray) -> bool:
    """Whether a band marked as alpha is that: most of what it shows is fully opaque. Infrared never is."""
    return bool(2 * np.count_nonzero(band == band.max()) > np.count_nonzero(band))


def _raster(
    header: Header, page: TiffPage, values: np.ndarray, photometric: int, alpha_at: int | None, sample: int | None
) -> Raster:
    """The picture that the colour samples make, or one sample alone, masked by alpha."""
    bits, white = _depth(page, values)
    wanted = slice(_COLOUR_CHANNELS[photometric]) if sample is None else slice(sample, sample + 1)
    colour, hidden = values[..., wanted], None
    if alpha_at is not None:
        alpha = values[..., alpha_at]
        # A map's alpha band may stop at 255 whatever its type.
        opaque = (float(alpha.max()) or 1) if header.doubtful_alpha else _opaque(page, alpha)
        hidden = alpha < opaque / 2
        if EXTRASAMPLE.ASSOCALPHA in page.extrasamples:
            colour = unpremultiplied(np.dstack([colour, alpha]), opaque)[..., :-1]
    if photometric == PHOTOMETRIC.PALETTE and not sample:
        colour, white = _palette(page)[colour[..., 0]], None
        bits = 8 * colour.itemsize
    ink = photometric in (PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.SEPARATED)
    return Raster(header, colour if hidden is None else hide(colour, hidden), bits, white, ink=ink)


def _missing(page: TiffPage, values: np.ndarray) -> np.ndarray:
    """An (H, W) map of the pixels that have no value."""
    missing = np.zeros(values.shape[:2], bool)
    if values.dtype.kind == "f":
        missing = ~(np.abs(values) < _FILL_VALUE).all(axis=2)
    if (nodata := tiff_tags.nodata(page)) is not None:
        # The tag holds a decimal, which must be rounded as the pixels were. Pure red is not nodata 0.
        with np.errstate(over="ignore"):
            missing |= (values == (values.dtype.type(nodata) if values.dtype.kind == "f" else nodata)).all(axis=2)
    return missing


def _holds_ycbcr(page: TiffPage) -> bool:
    """The JPEG decoder gives RGB itself."""
    return page.photometric == PHOTOMETRIC.YCBCR and (page.compression not in _JPEG or page.planarconfig != 1)


def _declared_ycbcr(page: TiffPage) -> tuple[np.ndarray, np.ndarray]:
    """The black level of each sample, and the matrix to RGB, from the page's own tags (TIFF 6.0, section 21)."""
    white = 2**page.bitspersample - 1
    zero = (white + 1) // 2
    reference = tiff_tags.rationals(page, "ReferenceBlackWhite", (0, white, zero, white, zero, white))
    red, green, blue = tiff_tags.rationals(page, "YCbCrCoefficients", _LUMA)
    black, spans = reference[::2], reference[1::2] - reference[::2]
    if not (spans.all() and green):
        raise ValueError("its YCbCr tags are not valid")
    from_blue, from_red = 2 - 2 * blue, 2 - 2 * red
    matrix = np.array([[1, 1, 1], [0, -blue * from_blue / green, from_blue], [from_red, -red * from_red / green, 0]])
    gains = np.array([white, zero - 1, zero - 1]) / spans
    return (black / white).astype(np.float32), (gains[:, None] * matrix).astype(np.float32)


def _rgb(raster: Raster, black: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    rgb = ((to_unit(np.ma.getdata(raster.values), raster.white)[0] - black) @ matrix).clip(0, 1)
    return hide(rgb, np.ma.getmaskarray(raster.values)[..., 0])


def _palette(page: TiffPage) -> np.ndarray:
    """The colour table. Writers put 8-bit colours in the low byte of its entries, the high byte, or both."""
    if page.colormap is None:
        raise ValueError("its palette is missing")
    table = page.colormap.T
    low, high = table.astype(np.uint8), (table >> 8).astype(np.uint8)
    if not high.any():
        return low
    return high if not low.any() or np.array_equal(low, high) else table
