"""Images at other sizes, and images for the screen."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PIL import Image

from texview.core.errors import InputError
from texview.core.files import PathLike
from texview.core.tasks import checkpoint
from texview.data.images.files import LoadedImage, load_image
from texview.data.images.formats.raster import check_size
from texview.data.images.header import Channel, Reading
from texview.data.images.pixels import hidden_pixels

# An image that spans less of its range than this is stretched for display. 14 bits in 16 span a quarter.
_NARROW_RANGE = 0.25
_ROWS_AT_ONCE = 128
_SAMPLE_SIDE = 128
_CHANNELS_COMPARED = 8


def rescale(image: np.ndarray, scale: float) -> np.ndarray:
    """A float32 image with both sides multiplied by `scale`, antialiased. Masked pixels lend it no colour."""
    if not 0 < scale < math.inf:
        raise InputError(f"scale must be a number above 0, not {scale}")
    height, width = (max(1, round(side * scale)) for side in image.shape[:2])
    return resized(image, height, width)


def resized(image: np.ndarray, height: int, width: int, sharp: bool = False) -> np.ndarray:
    """As `rescale`, to a given size. With `sharp`, the result is as crisp as an image taken at that size."""
    if (height, width) == image.shape[:2]:
        return image
    check_size(height, width)
    # Pillow widens its filters as it shrinks. Bilinear weights are never negative, so edges do not ring.
    kernel = Image.Resampling.BILINEAR
    if sharp:
        # Binning is what a coarser detector does, but it is even only where the pixels divide exactly.
        divides = image.shape[0] % height == image.shape[1] % width == 0
        kernel = Image.Resampling.BOX if divides else Image.Resampling.LANCZOS
    hidden = hidden_pixels(image)
    planes = np.atleast_3d(np.ma.getdata(image))
    result = np.empty((height, width, planes.shape[2]), np.float32)
    for channel in range(planes.shape[2]):
        plane = planes[..., channel]
        result[..., channel] = _resample(plane if hidden is None else np.where(hidden, 0, plane), height, width, kernel)
    shape = (height, width, *image.shape[2:])
    if hidden is None:
        return result.clip(0, 1, out=result).reshape(shape)
    cover = _resample(~hidden, height, width, kernel)[..., None]
    mask = np.repeat(cover < 0.5, planes.shape[2], axis=2)
    result = np.where(mask, 0, result / np.maximum(cover, 0.5)).clip(0, 1).reshape(shape)
    return np.ma.array(result, mask=mask.reshape(shape)) if mask.any() else result


def _resample(plane: np.ndarray, height: int, width: int, kernel: Image.Resampling) -> np.ndarray:
    checkpoint()
    source = Image.fromarray(np.ascontiguousarray(plane, np.float32))
    return np.asarray(source.resize((width, height), kernel))


def for_display(image: np.ndarray, stretch: bool = True) -> np.ndarray:
    """uint8 RGBA of shape (H, W, 4). Masked pixels are transparent, and a narrow range of values is stretched."""
    hidden = hidden_pixels(image)
    planes = np.atleast_3d(np.ma.getdata(image))
    visible = True if hidden is None else ~hidden[..., None]
    low, high = float(planes.min(where=visible, initial=1)), float(planes.max(where=visible, initial=0))
    if stretch and (bulk := _range_without_spikes(image, high - low)):
        low, high = bulk
    # Less than a 16-bit step is rounding in a flat image.
    elif not (stretch and 1e-5 < high - low <= _NARROW_RANGE):
        low, high = 0, 1
    rgba = np.full((*planes.shape[:2], 4), 255, np.uint8)
    for top in range(0, len(planes), _ROWS_AT_ONCE):
        rows = slice(top, top + _ROWS_AT_ONCE)
        levels = ((planes[rows] - low) * (255 / (high - low)) + 0.5).clip(0, 255).astype(np.uint8)
        for channel in range(3):
            rgba[rows, :, channel] = levels[..., channel % levels.shape[2]]
    if hidden is not None:
        rgba[hidden] = 0
    return rgba


def _range_without_spikes(image: np.ndarray, span: float) -> tuple[float, float] | None:
    """The range of nearly all values, if a few hot pixels would otherwise leave a deep image looking flat."""
    sample = np.ma.compressed(image[:: 1 + image.shape[0] // _SAMPLE_SIDE, :: 1 + image.shape[1] // _SAMPLE_SIDE])
    if not sample.size:
        return None
    low, high = np.quantile(sample, [0.005, 0.995]).tolist()
    # Sixteen 8-bit steps cannot hold so many levels, so a plain picture with a few specks is left as it is.
    if 1e-5 < high - low < span / 16 and len(np.unique(sample[(low <= sample) & (sample <= high)])) > 32:
        return low, high
    return None


def thumbnail(path: PathLike, side: int) -> np.ndarray:
    """The file's picture as `for_display` gives it, with its longer side at most `side`.

    A file that has only channels shows its first, middle and last in green, red and blue.
    """
    image = load_image(path, side=side)
    scale = min(1, side / max(image.pixels.shape[:2]))
    if image.header.is_picture:
        # Shrinking narrows any texture's range, so only a deep file is taken to be using little of it.
        return for_display(rescale(image.pixels, scale), stretch=image.bits > 8)
    green, red, *blue = (for_display(rescale(pixels, scale)) for _, pixels in _some_channels(path, image, 3))
    # Two channels come out green and magenta, which colour-blind users can tell apart.
    return np.dstack([red[..., 0], green[..., 0], (blue or [red])[0][..., 0], green[..., 3]])


def load_to_view(path: PathLike) -> LoadedImage:
    """As `load_image`, but a first channel that is nearly flat gives way to the one with most contrast."""
    image = load_image(path)
    if image.header.is_picture:
        return image
    channels = _some_channels(path, image, _CHANNELS_COMPARED)
    spread, channel = max((float(pixels.std()), channel) for channel, pixels in channels)
    if image.pixels.std() >= spread / 4:
        return image
    image = load_image(path, Reading(channel=channel))
    note = f"the file has {len(image.header.channels)} channels; {channel} is shown, as the first is nearly flat"
    return replace(image, notes=(*image.notes, note))


def _some_channels(path: PathLike, first: LoadedImage, count: int) -> Iterator[tuple[Channel, np.ndarray]]:
    """Up to `count` evenly spaced channels, from the first to the last."""
    names = first.header.channels
    for index in np.unique(np.linspace(0, len(names) - 1, count).round().astype(int)).tolist():
        channel = Channel(index + 1, names[index])
        try:
            pixels = load_image(path, Reading(channel=channel)).pixels if index else first.pixels
        except InputError:  # One band with no values must not hide the others.
            pixels = np.zeros(first.pixels.shape, np.float32)
        yield channel, pixels
