"""Turning pixel values of any type into float32 in [0, 1], and colour into grey."""

import numpy as np

from texview.core.errors import InputError

_ROWS_AT_ONCE = 64


def to_unit(pixels: np.ndarray, full_range: int | None = None) -> tuple[np.ndarray, str | None]:
    """Scale values to float32 in [0, 1]; also returns a note for the user if they had to be stretched.

    `full_range` is the value of white, where a file declares one. Masked values take no part, and stay masked.
    The result may be the argument itself.
    """
    if np.ma.is_masked(pixels):
        masked = np.ma.asarray(pixels)
        if masked.mask.all():
            raise InputError("every pixel is transparent")
        # Any visible value will do in place of the hidden ones: it cannot change the range.
        unit, note = to_unit(masked.filled(masked.data.flat[masked.mask.argmin()]), full_range)
        unit[masked.mask] = 0
        return np.ma.array(unit, mask=masked.mask), note
    pixels = np.asarray(pixels)
    kind = pixels.dtype.kind
    if kind not in "biuf":
        raise InputError(f"pixels must be real numbers, not {pixels.dtype}")
    if kind == "b":
        return pixels.astype(np.float32), None
    if kind == "u" and pixels.itemsize <= 2:
        return np.divide(pixels, full_range or np.iinfo(pixels.dtype).max, dtype=np.float32), None
    low, high = float(pixels.min()), float(pixels.max())
    if not (np.isfinite(low) and np.isfinite(high)):
        raise InputError("contains NaN or infinite values")
    if kind == "f" and low >= -0.01 and high <= 1.01:
        return (pixels if low >= 0 and high <= 1 else pixels.clip(0, 1)).astype(np.float32, copy=False), None
    if low >= 0 and high <= 255 and (kind != "f" or np.array_equal(pixels, pixels.round())):
        return np.divide(pixels, 255, dtype=np.float32), None
    stretched = np.subtract(pixels, low, dtype=np.float64)
    stretched /= high - low or 1
    return stretched.astype(np.float32), f"values from {low:g} to {high:g} were stretched to 0–1"


def from_array(array: np.ndarray, full_range: int | None = None) -> tuple[np.ndarray, str | None]:
    """As `to_unit`, for a whole image: (H, W) or (H, W, 3) comes out, and an alpha channel becomes the mask."""
    array = np.asanyarray(array)
    if array.size == 0 or not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] <= 4)):
        raise InputError(f"an image has the shape (height, width) or (height, width, channels), not {array.shape}")
    if array.ndim == 3 and array.shape[2] in (2, 4):
        array, alpha = array[..., :-1], np.ma.getdata(array)[..., -1:]
        hidden = to_unit(alpha, full_range)[0] < 0.5
        if hidden.any():
            array = np.ma.array(array, mask=np.ma.getmaskarray(array) | hidden)
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    return to_unit(array, full_range)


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
