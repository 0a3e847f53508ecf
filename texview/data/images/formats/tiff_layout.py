"""Which pages of a TIFF hold its picture, and which of them are channels rather than slices or thumbnails."""

import json
import math
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple
from xml.etree import ElementTree

from tifffile import TiffFile, TiffFileError, TiffPage

# Thumbnails, overviews and masks come near the picture that they belong to.
_PAGES_LOOKED_AT = 32


class Layout(NamedTuple):
    """The first full-size page, the number of slices, and the page of each channel where channels are pages."""

    page: TiffPage
    slices: int = 1
    channel_pages: tuple[int, ...] = ()
    mask: TiffPage | None = None


def first_page(tiff: TiffFile) -> TiffPage:
    if not tiff.pages:
        raise EOFError("it has no pages")
    return tiff.pages.first


def layout_of(tiff: TiffFile) -> Layout:
    first = first_page(tiff)
    pages = [first]
    # Damage further on, as in a stack whose copying was cut short, takes nothing from the pages before it.
    with suppress(TiffFileError):
        for later in islice(tiff.pages, 1, _PAGES_LOOKED_AT):
            pages.append(later.aspage())
    below = (page.aspage() for page in (first.pages or () if first.is_reduced else ()))
    full = [page for page in chain(pages, below) if not (page.is_reduced or page.is_mask)] or [first]
    page = full[0]
    size = page.imagelength, page.imagewidth
    mask = next((other for other in pages if other is not page and other.is_mask and other.shape == size), None)
    slices = (len(full) + len(tiff.pages) - len(pages)) * page.imagedepth
    axes = _declared_axes(tiff, page) if page is first else {}
    if not axes:
        return Layout(page, slices, mask=mask)
    channels = axes.get("C", 1) if page.samplesperpixel == 1 else 1
    slices = max(math.prod(axes.values()), slices) // channels
    if channels == 1:
        return Layout(page, slices, mask=mask)
    stride = math.prod(list(axes.values())[list(axes).index("C") + 1 :])
    listed = _listed_pages(page)
    return Layout(page, slices, tuple(listed.get(channel, channel * stride) for channel in range(channels)), mask)


def ome_pixels(page: TiffPage) -> ElementTree.Element | None:
    """The element of an OME file that describes its first image."""
    if page.is_ome:
        with suppress(ElementTree.ParseError):
            return ElementTree.fromstring(page.description).find("{*}Image/{*}Pixels")
    return None


def _declared_axes(tiff: TiffFile, page: TiffPage) -> dict[str, int]:
    """The length of each axis along which pages follow one another, slowest first. Nonsense declares nothing."""
    axes: dict[str, int] = {}
    with suppress(ValueError, TypeError, KeyError):
        if (pixels := ome_pixels(page)) is not None:
            # A data set spread over several files says nothing of the pages in this one.
            if len({file.text for file in pixels.iterfind("{*}TiffData/{*}UUID")}) <= 1:
                axes = {axis: int(pixels.attrib[f"Size{axis}"]) for axis in pixels.attrib["DimensionOrder"][:1:-1]}
                axes["C"] = max(1, axes["C"] // page.samplesperpixel)
        elif page.is_imagej:
            stated = tiff.imagej_metadata or {}
            channels = int(stated.get("channels", 1))
            axes = {"Z": int(stated.get("images", channels)) // max(channels, 1), "C": channels}
        elif page.shaped_description:
            stated = json.loads(page.shaped_description)
            shape, names = stated["shape"], stated.get("axes", "")
            # A last axis of length 1 belongs to the page, though the page's own shape lacks it.
            leading = shape[: len(shape) - len(page.shape) - (shape[-1] == 1 != page.shape[-1])]
            axes = {"C" if names[at : at + 1] == "C" else str(at): int(size) for at, size in enumerate(leading)}
    return axes if all(size > 0 for size in axes.values()) and axes.get("C", 1) <= 65535 else {}


def _listed_pages(page: TiffPage) -> dict[int, int]:
    """The page on which an OME file says that each channel starts."""
    pixels = ome_pixels(page)
    return {
        int(block.get("FirstC", 0)): int(block.get("IFD", 0))
        for block in ([] if pixels is None else pixels.findall("{*}TiffData"))
        if block.get("FirstZ", "0") == block.get("FirstT", "0") == "0"
    }
