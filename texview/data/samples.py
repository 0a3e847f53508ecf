"""Images that need no file from the user: photographs that come with scikit-image, and drawn ones for teaching."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from texview.data.images.files import load_image

_SIDE = 256
_PHOTOGRAPHS = {
    "brick": "brick.png",
    "grass": "grass.png",
    "gravel": "gravel.png",
    "tissue": "ihc.png",
    "cat": "chelsea.png",
    "coins": "coins.png",
    "camera": "camera.png",
}


def _photograph(file_name: str) -> np.ndarray:
    # skimage.data's own functions take long to import, and may try to download.
    package = find_spec("skimage")
    assert package and package.origin
    return load_image(Path(package.origin).parent / "data" / file_name).pixels


def _two_tones(brightness: np.ndarray) -> np.ndarray:
    """Mid greys, which leave room to add noise or change the light."""
    return np.broadcast_to(0.2 + 0.6 * brightness, (_SIDE, _SIDE)).astype(np.float32, order="C")


def _edge() -> np.ndarray:
    return _two_tones(np.arange(_SIDE) >= _SIDE // 2)


def _stripes() -> np.ndarray:
    return _two_tones(0.5 + 0.5 * np.cos(2 * np.pi * np.arange(_SIDE) / 16))


def _spots() -> np.ndarray:
    offset = np.arange(_SIDE) % 32 - 16
    return _two_tones(np.exp(-(offset[:, None] ** 2 + offset**2) / (2 * 5**2)))


def _noise() -> np.ndarray:
    return np.random.default_rng(0).random((_SIDE, _SIDE), np.float32)


SAMPLES: Mapping[str, Callable[[], np.ndarray]] = {
    **{name: partial(_photograph, file_name) for name, file_name in _PHOTOGRAPHS.items()},
    "edge": _edge,
    "stripes": _stripes,
    "spots": _spots,
    "noise": _noise,
}
