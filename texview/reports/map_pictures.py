"""Maps as pictures: the overlays that the window shows, and figures with a legend."""

import math
from contextlib import suppress
from enum import StrEnum

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import maximum_filter, minimum_filter

from texview.core.tasks import checkpoint
from texview.data.images.pixel_size import PixelSize
from texview.data.images.resize import for_display, resized
from texview.reports.pictures import Colour, class_colour
from texview.segmentation.mapping import MappedImage
from texview.segmentation.maps import ClassMap, stretched
from texview.segmentation.measures import ClassArea

UNKNOWN_COLOUR, DOUBT_COLOUR = (40, 40, 40), (255, 0, 160)
_TINT = 115
_ROWS_AT_ONCE = 256
_FIGURE_SIDES = (800, 2400)
_MOST_IN_LEGEND = 24


class MapStyle(StrEnum):
    TINT = "Tint"
    OUTLINES = "Outlines"
    DOUBT = "Least sure"
    IMAGE = "Image only"


def colour_of(number: int) -> Colour:
    """The colour of a mask's value."""
    return class_colour(number - 1) if number else UNKNOWN_COLOUR


def palette(classes: int, opacity: int) -> np.ndarray:
    """An RGBA row for each value of a mask. The row for 0 is transparent."""
    return np.array([(*colour_of(number), opacity * bool(number)) for number in range(classes + 1)], np.uint8)


def overlay(class_map: ClassMap, style: MapStyle) -> tuple[np.ndarray, np.ndarray]:
    """An index for each pixel, and the RGBA colours that the indices stand for."""
    if style is MapStyle.DOUBT:
        return class_map.doubt >> 2, np.array([(*DOUBT_COLOUR, 3 * level) for level in range(64)], np.uint8)
    indices = mask = class_map.mask
    colours = palette(len(class_map.names), {MapStyle.TINT: _TINT, MapStyle.OUTLINES: 255}.get(style, 0))
    if class_map.has_unknown and style is not MapStyle.IMAGE:
        indices = np.where(class_map.pixels_of(0), np.min_scalar_type(len(colours)).type(len(colours)), mask)
        colours = np.vstack([colours, np.array([[*UNKNOWN_COLOUR, 190]], np.uint8)])
    if style is MapStyle.OUTLINES:
        width = 3 + 2 * (max(mask.shape) // 900)
        indices = indices * (maximum_filter(mask, width) != minimum_filter(mask, width))
    return indices, colours


def painted(pixels: np.ndarray, class_map: ClassMap, style: MapStyle = MapStyle.TINT) -> np.ndarray:
    """The image under its map, as uint8 RGBA. A tint lies on grey, so that it matches the legend."""
    picture, (indices, colours) = for_display(pixels), overlay(class_map, style)
    for top in range(0, len(picture), _ROWS_AT_ONCE):
        checkpoint()
        band = picture[top : top + _ROWS_AT_ONCE]
        ground = Image.fromarray(band)
        ground = ground.convert("LA").convert("RGBA") if style is MapStyle.TINT else ground
        band[:] = Image.alpha_composite(ground, Image.fromarray(colours[indices[top : top + _ROWS_AT_ONCE]]))
    return picture


def area_text(area: ClassArea) -> str:
    digits = max(0, 3 - math.floor(math.log10(area.area))) if area.area and area.unit != "px" else 0
    return f"{area.area:,.{digits}f} {area.unit}²"


def figure(mapped: MappedImage, style: MapStyle = MapStyle.TINT) -> np.ndarray:
    """The map at a size fit for a page, with a legend, and a scale bar if the pixel size is known."""
    whole, pixels = mapped.class_map, mapped.image.pixels
    side = int(np.clip(longest := max(whole.mask.shape), *_FIGURE_SIDES))
    height, width = shape = tuple(max(1, round(length * side / longest)) for length in whole.mask.shape)
    hidden = None if whole.hidden is None else stretched(whole.hidden, shape)
    small = ClassMap(
        whole.names, stretched(whole.mask, shape), stretched(whole.doubt, shape), hidden, whole.has_unknown
    )
    picture = Image.fromarray(painted(resized(pixels, height, width), small, style))
    font, entries = _font(em := side // 44), _legend(mapped, style)
    left, step = width + 2 * em, round(1.6 * em)
    size = left + 3 * em + math.ceil(max(font.getlength(text) for _, text in entries))
    page = Image.new(
        "RGB", (size, 2 * em + max(height + 2 * em * bool(mapped.pixel_size), step * len(entries))), "white"
    )
    page.paste(picture, (em, em), picture)
    draw = ImageDraw.Draw(page)
    for line, (colour, text) in enumerate(entries):
        top = em + line * step
        draw.rectangle((left, top, left + em, top + em), fill=colour)
        draw.text((left + 1.5 * em, top + em / 2), text, "black", font, anchor="lm")
    if mapped.pixel_size:
        length, text = _scale_bar(mapped.pixel_size, whole.mask.shape[1])
        right, middle = em + length * width, height + 2.3 * em
        draw.rectangle((em, middle - em / 6, right, middle + em / 6), fill="black")
        draw.text((right + em / 2, middle), text, "black", font, anchor="lm")
    return np.asarray(page)


def _legend(mapped: MappedImage, style: MapStyle) -> list[tuple[Colour, str]]:
    if style is MapStyle.DOUBT:
        return [(DOUBT_COLOUR, "Least sure")]
    present = [area for area in mapped.areas if area.pixels]
    shown = sorted(present, key=lambda area: -area.pixels)[:_MOST_IN_LEGEND]
    entries = [
        (colour_of(area.number), f"{' '.join(area.name.split())[:60]}: {area.share:.1%}, {area_text(area)}")
        for area in present
        if area in shown
    ]
    return entries + [((255, 255, 255), f"and {len(present) - len(shown)} smaller classes")] * (
        len(present) > len(shown)
    )


def _scale_bar(size: PixelSize, width: int) -> tuple[float, str]:
    """A round length of up to a quarter of the width: as a share of the width, and in words."""
    whole = width * size.in_unit[0]
    power = 10 ** math.floor(math.log10(whole / 4))
    length = max(step * power for step in (1, 2, 5) if step == 1 or step * power <= whole / 4)
    return length / whole, f"{length:g} {size.unit}"


def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    # Pillow's own font lacks most alphabets, and µ.
    for name in (
        "DejaVuSans.ttf",
        "Arial Unicode.ttf",
        "arial.ttf",
        "LiberationSans-Regular.ttf",
        "NotoSans-Regular.ttf",
    ):
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
