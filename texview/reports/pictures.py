"""The classes' colours, and evidence painted over its image, as uint8 RGBA."""

import colorsys

import numpy as np
from PIL import Image
from scipy.ndimage import uniform_filter

from texview.core.files import PathLike, atomic_write
from texview.data.images.pixels import hidden_pixels, to_grey
from texview.data.images.resize import for_display
from texview.models.evidence import Evidence

Colour = tuple[int, int, int]

FOR_COLOUR, AGAINST_COLOUR = (230, 97, 1), (33, 102, 217)
# Okabe and Ito's palette and three of Tol's, which colour-blind readers can tell apart.
_PALETTE = (
    (230, 159, 0), (86, 180, 233), (0, 158, 115), (240, 228, 66), (0, 114, 178),
    (213, 94, 0), (204, 121, 167), (51, 34, 136), (136, 34, 85), (153, 153, 51),
)  # fmt: skip
_OPACITY = 0.6
# Single pixels are noise; the map is smoothed over this share of the image's side.
_SMOOTHING = 1 / 12


def class_colour(number: int) -> Colour:
    if number < len(_PALETTE):
        return _PALETTE[number]
    red, green, blue = colorsys.hls_to_rgb(number * 0.618034 % 1, 0.35 + 0.15 * (number % 3), 0.6)
    return round(255 * red), round(255 * green), round(255 * blue)


def leaning(evidence: Evidence) -> np.ndarray:
    """The evidence, smoothed, with the constant term spread evenly over it. Its sign says what a place favours."""
    hidden = hidden_pixels(evidence.image)
    visible = np.ones(evidence.pixels.shape, bool) if hidden is None else ~hidden
    values = (evidence.pixels + visible * (evidence.constant / visible.sum())).astype(np.float32)
    width = max(3, round(_SMOOTHING * min(values.shape)) | 1)
    return np.asarray(uniform_filter(uniform_filter(values, width), width))


def paint_evidence(evidence: Evidence) -> np.ndarray:
    values = leaning(evidence)
    strength = (np.abs(values) / (np.quantile(np.abs(values), 0.98) or 1)).clip(0, 1)
    colours = np.array([AGAINST_COLOUR, FOR_COLOUR], np.uint8)[(values > 0).view(np.uint8)]
    return _tinted(evidence.image, colours, _OPACITY * strength[..., None])


def _tinted(image: np.ndarray, colours: np.ndarray, opacity: np.ndarray) -> np.ndarray:
    grey, hidden = to_grey(image), hidden_pixels(image)
    picture = for_display(grey if hidden is None else np.ma.array(grey, mask=hidden))
    picture[..., :3] = picture[..., :3] * (1 - opacity) + colours * opacity
    return picture


def write_png(path: PathLike, picture: np.ndarray) -> None:
    with atomic_write(path) as file:
        Image.fromarray(picture).save(file, "PNG", compress_level=3)
