"""Masks that say which part of an image counts."""

import hashlib
import os

import numpy as np

from texview.core.errors import FileError, InputError
from texview.core.files import PathLike
from texview.data.images.files import LoadedImage, load_image
from texview.data.images.pixels import hidden_pixels, hide

# A mask file, or a boolean array that is True where the image counts.
Mask = PathLike | np.ndarray

_LOSSY_FORMATS = ("JPEG", "WebP", "AVIF", "HEIC")


def read_mask(path: PathLike) -> np.ndarray:
    """True wherever the file is not black. A shape painted in black on a transparent ground counts too."""
    image = load_image(path)
    levels = np.atleast_3d(np.ma.filled(image.pixels, 0)).max(axis=2)
    if (hidden := hidden_pixels(image.pixels)) is not None and not levels.any():
        return ~hidden
    # Lossy compression leaves faint ripples in the black round every edge.
    lossy = image.header.format in _LOSSY_FORMATS
    return levels > (levels.max() / 2 if lossy else 0)


def mask_digest(mask: Mask) -> str:
    """Text that changes whenever the mask does."""
    if isinstance(mask, np.ndarray):
        return f"{mask.shape}{hashlib.sha256(np.packbits(mask.astype(bool)).data).hexdigest()}"
    try:
        with open(mask, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"its mask cannot be read: {FileError(mask, error)}") from error


def masked(image: LoadedImage, mask: Mask) -> np.ndarray:
    """The image's pixels, with all that the mask leaves out hidden. Raises InputError if the mask does not fit."""
    if isinstance(mask, np.ndarray):
        name, kept = "its mask", mask.astype(bool, copy=False)
    else:
        name = f"its mask {os.path.basename(mask)}"
        try:
            kept = read_mask(mask)
        except InputError as error:
            raise InputError(f"its mask cannot be read: {error}") from error
    height, width = image.pixels.shape[:2]
    # A mask drawn in another program covers the data bar too.
    if kept.shape not in ((height, width), (height + image.header.data_bar, width)):
        size = "×".join(map(str, kept.shape[::-1]))
        raise InputError(f"{name} is {size} pixels, but the image is {width}×{height}")
    pixels = hide(image.pixels, ~kept[:height])
    if (hidden := hidden_pixels(pixels)) is not None and hidden.all():
        raise InputError(f"{name} leaves nothing of the image")
    return pixels
