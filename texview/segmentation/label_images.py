"""Marks and masks as PNG files, in which each pixel's value is its class number."""

import json
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from PIL import Image, PngImagePlugin

from texview.core.errors import FileError, InputError, blaming
from texview.core.files import PathLike, atomic_write
from texview.data.images.header import Header
from texview.segmentation.maps import MAX_CLASSES

_NAMES_KEY = "texview classes"


def write_labels(path: PathLike, labels: np.ndarray, names: Sequence[str], header: Header) -> None:
    """A grey PNG as large as the image's file, data bar included, which also holds the names of the classes."""
    text = PngImagePlugin.PngInfo()
    text.add_itxt(_NAMES_KEY, json.dumps(list(names)))
    with atomic_write(path) as file:
        Image.fromarray(np.pad(labels, ((0, header.data_bar), (0, 0)))).save(
            file, "PNG", pnginfo=text, compress_level=3
        )


def read_labels(path: PathLike, header: Header) -> tuple[np.ndarray, tuple[str, ...]]:
    """The class numbers for the image with this header, and their names if the file has any."""
    try:
        with blaming(path), PngImagePlugin.PngImageFile(path) as picture:
            if picture.size not in ((header.width, header.height), (header.width, header.height + header.data_bar)):
                size = "{}×{}".format(*picture.size)
                raise InputError(f"the marks are {size} pixels, but the image is {header.width}×{header.height}")
            return _numbers(np.asarray(picture)[: header.height]), _names(picture.info.get(_NAMES_KEY, ""))
    except SyntaxError as error:
        raise FileError(path, "marks must be a whole, undamaged PNG file") from error
    except OSError as error:
        raise FileError(path, error) from error


def _numbers(values: np.ndarray) -> np.ndarray:
    """A palette image gives its indices. Transparent pixels are unmarked."""
    values = np.atleast_3d(values)
    if values.shape[2] in (2, 4):
        values = values[..., :-1] * (values[..., -1:] >= 128)
    if values.max() > MAX_CLASSES or (values != values[..., :1]).any():
        raise InputError("marks must be 8-bit grey or palette values: 0 where nothing is marked, and classes from 1")
    return values[..., 0].astype(np.uint8)


def _names(text: str) -> tuple[str, ...]:
    with suppress(ValueError):
        if isinstance(names := json.loads(text), list):
            return tuple(map(str, names[:MAX_CLASSES]))
    return ()
