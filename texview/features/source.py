"""One image file, as extraction sees it."""

import hashlib
from typing import NamedTuple

import numpy as np

from texview.data.images.header import Header
from texview.data.images.masks import Mask, mask_digest
from texview.features.facts import Facts
from texview.features.preparation import Preparation


class Decoded(NamedTuple):
    facts: Facts
    pixels: np.ndarray
    tiles: list[np.ndarray]


class Source:
    """A file, which is decoded only if the cache lacks something.

    The digest and the pixels come from the same bytes, so a file that changes can never leave stale features.
    """

    def __init__(self, path: str, header: Header, mask: Mask | None, preparation: Preparation) -> None:
        self.path, self._mask, self._preparation = path, mask, preparation
        self._decoded: Decoded | None = None
        with open(path, "rb") as file:
            self._content = file.read()
        # A file beside the image may declare its data bar and pixel size.
        beside = repr((header.data_bar, header.pixel_size, None if mask is None else mask_digest(mask)))
        self.digest = hashlib.sha256(self._content).digest() + beside.encode()

    # Not a cached_property, which before Python 3.12 would make all threads decode in turn.
    @property
    def decoded(self) -> Decoded:
        if not self._decoded:
            image, self._content = self._preparation.load(self.path, self._content), b""
            ready = self._preparation.prepared(image, self._mask)
            tiles = [ready.pixels[region] for region in self._preparation.regions(ready.pixels)]
            self._decoded = Decoded(Facts.of(image, ready), ready.pixels, tiles)
        return self._decoded
