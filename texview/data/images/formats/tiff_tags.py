"""What microscopes and mapping programs declare in a TIFF's tags. A tag that makes no sense declares nothing."""

import math
import re
from contextlib import suppress
from datetime import datetime
from xml.etree import ElementTree

import numpy as np
from tifffile import TiffFile, TiffPage

from texview.data.images import instruments
from texview.data.images.formats.tiff_layout import ome_pixels
from texview.data.images.header import capture_time
from texview.data.images.pixel_size import PixelSize

_NONSENSE = (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, ElementTree.ParseError)
_PIXEL_SCALE, _TIE_POINT, _TRANSFORMATION, _GEO_KEYS = 33550, 33922, 34264, 34735
_GDAL_METADATA, _GDAL_NODATA = 42112, 42113
_MODEL_TYPE_KEY, _LINEAR_UNIT_KEY, _GEOGRAPHIC = 1024, 3076, 2
# By EPSG code: the metre, the foot, the US survey foot and the kilometre.
_LINEAR_UNITS = {9001: 1.0, 9002: 0.3048, 9003: 1200 / 3937, 9036: 1000.0}
_METRES_PER_DEGREE = 111_195


def is_measurement(page: TiffPage) -> bool:
    """Whether a mapping or microscopy program wrote the file, so that its samples may be bands."""
    mapped = any(code in page.tags for code in (_PIXEL_SCALE, _TIE_POINT, _GEO_KEYS, _GDAL_METADATA, _GDAL_NODATA))
    return mapped or page.is_ome or page.is_imagej or page.is_lsm


def has_display_table(tiff: TiffFile) -> bool:
    """Whether a palette, or white for zero, is only how a microscopy program last showed the values."""
    first = tiff.pages.first
    return first.is_imagej or first.is_ome or first.is_lsm


def nodata(page: TiffPage) -> float | None:
    with suppress(*_NONSENSE):
        return float(page.tags.valueof(_GDAL_NODATA).replace(",", "."))
    return None


def captured(page: TiffPage) -> datetime | None:
    exif = page.tags.valueof("ExifTag")
    return (
        capture_time(exif.get("DateTimeOriginal"), exif.get("SubsecTimeOriginal")) if isinstance(exif, dict) else None
    )


def declared_scan(tiff: TiffFile, page: TiffPage) -> instruments.Scan:
    """The data bar and the pixel size, as the page is stored."""
    first, settings = tiff.pages.first, []
    for tag in (each.tags.get(code) for each in dict.fromkeys([page, first]) for code in instruments.TIFF_TAGS):
        if tag is not None:
            tiff.filehandle.seek(tag.valueoffset)
            settings.append(tiff.filehandle.read(min(tag.valuebytecount, tiff.filehandle.size)))
    scan = instruments.declared_scan(b"\n".join(settings), page.imagelength, page.imagewidth)
    # A size set in an analysis program is newer than the instrument's.
    for source in (_ome_size, _imagej_size, _map_size, _scanner_size):
        with suppress(*_NONSENSE):
            if size := source(tiff, page):
                return scan._replace(pixel_size=size)
    return scan


def channel_names(tiff: TiffFile, page: TiffPage, count: int) -> tuple[str, ...]:
    """A name for each channel, empty where the file gives none."""
    names: list[str] = []
    with suppress(*_NONSENSE):
        if (pixels := ome_pixels(page)) is not None:
            names = [channel.get("Name", "") for channel in pixels.findall("{*}Channel")]
        elif page.is_imagej:
            names = (tiff.imagej_metadata or {})["Labels"][:count]
            # Longer labels tell of the slice or the file, not the channel.
            names = [name if re.fullmatch(r"[^:\n]{1,24}", name) else "" for name in names]
        elif _GDAL_METADATA in page.tags:
            items = ElementTree.fromstring(page.tags.valueof(_GDAL_METADATA)).findall("Item[@role='description']")
            described = {int(item.attrib["sample"]): item.text or "" for item in items}
            names = [described.get(band, "") for band in range(count)]
    return tuple(" ".join(name.split()) for name in names) if len(names) == count else ("",) * count


def rationals(page: TiffPage, name: str, default: tuple[float, ...]) -> np.ndarray:
    """A tag's numbers, which tifffile gives as numerators and denominators in turn."""
    values = np.ravel(page.tags.valueof(name, default)).astype(float)
    if len(values) == 2 * len(default) and values[1::2].all():
        return values[::2] / values[1::2]
    return values if len(values) == len(default) else np.array(default, float)


def _ome_size(tiff: TiffFile, page: TiffPage) -> PixelSize | None:
    if (pixels := ome_pixels(page)) is None:
        return None
    width, height = (
        PixelSize.declared(pixels.get(f"PhysicalSize{axis}"), unit=pixels.get(f"PhysicalSize{axis}Unit", "µm"))
        for axis in "XY"
    )
    return width and PixelSize(width.width, (height or width).width)


def _imagej_size(tiff: TiffFile, page: TiffPage) -> PixelSize | None:
    if not page.is_imagej or "XResolution" not in page.tags:
        return None
    stated = str((tiff.imagej_metadata or {})["unit"])
    unit = re.sub(r"\\u([0-9A-Fa-f]{4})", lambda escape: chr(int(escape[1], 16)), stated)
    across = float(rationals(page, "XResolution", (0,))[0])
    return PixelSize.declared(1 / across, 1 / float(rationals(page, "YResolution", (across,))[0]), unit)


def _map_size(tiff: TiffFile, page: TiffPage) -> PixelSize | None:
    if matrix := page.tags.valueof(_TRANSFORMATION):
        matrix = np.ravel(matrix)
        width, height, top = math.hypot(matrix[0], matrix[4]), math.hypot(matrix[1], matrix[5]), matrix[7]
    elif scale := page.tags.valueof(_PIXEL_SCALE):
        width, height, top = abs(scale[0]), abs(scale[1]), page.tags.valueof(_TIE_POINT, (0,) * 6)[4]
    else:
        return None
    directory = page.tags.valueof(_GEO_KEYS, ())
    keys = dict(zip(directory[4::4], directory[7::4], strict=False))
    if keys.get(_MODEL_TYPE_KEY) == _GEOGRAPHIC:
        latitude = math.radians(top - height * page.imagelength / 2)
        return PixelSize.declared(width * _METRES_PER_DEGREE * math.cos(latitude), height * _METRES_PER_DEGREE)
    metres = _LINEAR_UNITS[keys.get(_LINEAR_UNIT_KEY, 9001)]
    return PixelSize.declared(width * metres, height * metres)


def _scanner_size(tiff: TiffFile, page: TiffPage) -> PixelSize | None:
    """From a Zeiss confocal microscope or an Aperio slide scanner."""
    if page.is_lsm and (stated := tiff.lsm_metadata):
        return PixelSize.declared(stated["VoxelSizeX"], stated["VoxelSizeY"])
    microns = re.search(r"\|MPP = ([\d.]+)", page.description)
    return PixelSize.declared(microns[1], unit="µm") if microns else None
