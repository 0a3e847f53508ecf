"""What every format's reader gives back, and the steps they share."""

from dataclasses import dataclass

import numpy as np

from texview.core.errors import InputError
from texview.core.limits import check_pixel_count
from texview.data.images.header import Header

MORE_PAGES = "the file has more pages or frames; only the first was read"


@dataclass(frozen=True)
class Raster:
    """Upright grey or RGB values, with alpha last if there is any. `white` is the declared full range.

    With `ink`, the values are amounts of black, or of cyan, magenta, yellow and black. A data bar is still there.
    """

    header: Header
    values: np.ndarray
    bits: int
    white: int | None = None
    notes: tuple[str, ...] = ()
    ink: bool = False


def check_size(height: int, width: int) -> None:
    if height < 1 or width < 1:
        raise InputError("the image has no pixels")
    check_pixel_count(height, width)


def upright_size(height: int, width: int, orientation: object) -> tuple[int, int]:
    return (width, height) if orientation in (5, 6, 7, 8) else (height, width)


def upright(values: np.ndarray, orientation: object) -> np.ndarray:
    """Apply an EXIF or TIFF orientation. Values outside 2 to 8 change nothing, as in a viewer."""
    if orientation in (5, 6, 7, 8):
        values = values.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        values = values[:, ::-1]
    if orientation in (3, 4, 7, 8):
        values = values[::-1]
    return values


def unpremultiplied(values: np.ndarray, white: float) -> np.ndarray:
    """Undo the darkening of half-transparent pixels in a file that stores colour times alpha."""
    alpha = values[..., -1]
    partly = (alpha > 0) & (alpha < white)
    colour = values[partly, :-1] * (white / alpha[partly, None].astype(np.float64))
    values = values.copy()
    values[partly, :-1] = colour if values.dtype.kind == "f" else colour.round().clip(0, white)
    return values
