"""Turning pixel values of any type into float32 in [0, 1], and colour into grey."""

from collections.abc import Callable

import numpy as np

from texview.core.errors import InputError
from texview.data.images.value_range import BYTE_RANGE, DARK, UNIT_RANGE, Extremes, fitted_range, mapped

_ROWS_AT_ONCE = 64

RangeRule = Callable[[Extremes], tuple[float, float]] | tuple[float, float]


def has_open_range(dtype: np.dtype) -> bool:
    """Whether values of this type leave open what white is."""
    return dtype.kind != "b" and not (dtype.kind == "u" and dtype.itemsize <= 2)


def to_unit(
    pixels: np.ndarray, full_range: int | None = None, rule: RangeRule = Extremes.range_of_array
) -> tuple[np.ndarray, str | None]:
    """Scale values to float32 in [0, 1]; also returns a note for the user if they had to be stretched.

    `full_range` is the value of white, where a file declares one. For values of open range, `rule` is a folder's
    range, or finds the image's own. Masked values take no part, and stay masked. The result may be the argument itself.
    """
    if np.ma.is_masked(pixels):
        mask = np.ma.getmaskarray(pixels)
        if mask.all():
            raise InputError("every pixel is transparent or missing")
        unit = np.zeros(mask.shape, np.float32)
        unit[~mask], note = to_unit(np.ma.getdata(pixels)[~mask], full_range, rule)
        return np.ma.array(unit, mask=mask), note
    pixels = np.asarray(pixels)
    if pixels.dtype.kind not in "biuf":
        raise InputError(f"pixels must be real numbers, not {pixels.dtype}")
    if pixels.dtype.kind == "b":
        return pixels.astype(np.float32), None
    if not has_open_range(pixels.dtype):
        return np.divide(pixels, full_range or np.iinfo(pixels.dtype).max, dtype=np.float32), None
    extremes = Extremes.of(pixels)
    if isinstance(rule, tuple):
        value_range, note = fitted_range(pixels, extremes, rule)
    else:
        low, high = value_range = rule(extremes)
        known = value_range == UNIT_RANGE or (value_range == BYTE_RANGE and extremes.whole_bytes)
        note = None if known else f"values from {low:g} to {high:g} were stretched to 0–1"
        note = DARK if known and extremes.is_dark else note
    return mapped(pixels, extremes, value_range), note


def from_array(array: np.ndarray, rule: RangeRule = Extremes.range_of_array) -> tuple[np.ndarray, str | None]:
    """As `to_unit`, for a whole image: (H, W) or (H, W, 3) comes out, and an alpha channel becomes the mask."""
    array = np.asanyarray(array)
    if array.size == 0 or not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] <= 4)):
        raise InputError(f"an image has the shape (height, width) or (height, width, channels), not {array.shape}")
    return to_unit(without_alpha(array), rule=rule)


def without_alpha(array: np.ndarray, full_range: int | None = None) -> np.ndarray:
    """(H, W) or (H, W, 3) values, masked where a second or fourth channel is less than half opaque."""
    if array.ndim == 3 and array.shape[2] in (2, 4):
        array = hide(array[..., :-1], to_unit(np.ma.getdata(array)[..., -1], full_range)[0] < 0.5)
    return array[..., 0] if array.ndim == 3 and array.shape[2] == 1 else array


def hide(image: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    """The image with these (H, W) pixels masked as well, and zero under the mask."""
    if not hidden.any():
        return image
    mask = np.ma.getmaskarray(image) | (hidden[..., None] if image.ndim == 3 else hidden)
    return np.ma.array(np.where(mask, image.dtype.type(0), np.ma.getdata(image)), mask=mask)


def hidden_pixels(image: np.ndarray) -> np.ndarray | None:
    """An (H, W) map of the masked pixels, or None if there are none."""
    if not np.ma.is_masked(image):
        return None
    mask = np.ma.getmaskarray(image)
    return mask[..., 0] | mask[..., 1] | mask[..., 2] if mask.ndim == 3 else mask


def to_grey(image: np.ndarray) -> np.ndarray:
    """0.299 R + 0.587 G + 0.114 B of a float32 image, as a plain array. A grey image is returned as it is."""
    image = np.ma.getdata(image)
    if image.ndim == 2:
        return image
    grey = np.empty(image.shape[:2], np.float32)
    for top in range(0, len(image), _ROWS_AT_ONCE):
        red, green, blue = np.moveaxis(image[top : top + _ROWS_AT_ONCE], 2, 0)
        # In this form, grey stored as RGB comes out exactly as it went in.
        grey[top : top + _ROWS_AT_ONCE] = green + (0.299 * (red - green) + 0.114 * (blue - green))
    return grey
