"""A model learnt from marks, and the maps that it makes."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from texview.core.tasks import checkpoint, on_threads, reporting
from texview.descriptors.kernels.dense import blurred, enlarged, rectify_with_cells, winners
from texview.features.preparation import Preparation
from texview.segmentation.cells import CELL, in_cells
from texview.segmentation.features import FILTERS, MOST_THREADS, Basis, DenseFeatures
from texview.segmentation.maps import ClassMap
from texview.segmentation.perceptron import Perceptron, softmax
from texview.segmentation.specks import clear_specks

_SMOOTHING = 3
# The hidden layer of this many pixels stays in the processor's cache.
_PIXELS_AT_ONCE = 16384


@dataclass(frozen=True, eq=False)
class Segmenter:
    """Names each pixel from its filter responses and the texture round it.

    `numbers` are the classes that had marks, in the order of the perceptron's scores. Borders between those that are
    `broad` are smoothed; the others lose only specks.
    """

    names: tuple[str, ...]
    numbers: np.ndarray
    broad: np.ndarray
    basis: Basis
    perceptron: Perceptron
    preparation: Preparation = field(default_factory=Preparation)

    @property
    def names_in_use(self) -> tuple[str, ...]:
        return tuple(name if number in self.numbers else "" for number, name in enumerate(self.names, 1))

    def map(self, features: DenseFeatures, threads: int = 1) -> ClassMap:
        mask, doubt = np.zeros((2, *features.shape), np.uint8)
        count = len(features.tiles)
        work = partial(self._map_tile, features, features.textures(self.basis), mask, doubt, max(1, threads // count))
        list(reporting("Mapping", on_threads(work, range(count), min(threads, MOST_THREADS)), count))
        if features.hidden is not None:
            mask[features.hidden] = doubt[features.hidden] = 0
        return ClassMap(self.names_in_use, mask, doubt, features.hidden)

    def _map_tile(
        self,
        features: DenseFeatures,
        textures: np.ndarray,
        mask: np.ndarray,
        doubt: np.ndarray,
        threads: int,
        number: int,
    ) -> None:
        tile = features.tiles[number]
        shares = self._shares(features.filters(number), textures[in_cells(tile.outer)], threads)
        if features.hidden is not None:
            shares *= ~features.hidden[tile.outer]
        if self.broad.any():
            self._smooth(shares)
        places, unsure = np.zeros((2, *shares.shape[1:]), np.uint8)
        winners(shares, places, unsure)
        clear_specks(places)
        table = np.append(0, self.numbers).astype(np.uint8)
        mask[tile.inner], doubt[tile.inner] = table.take(places[tile.within]), unsure[tile.within]

    def _shares(self, filters: np.ndarray, textures: np.ndarray, threads: int) -> np.ndarray:
        """The perceptron on every pixel. Its first layer is linear, so the textures' part is worked out by cell."""
        # A map that will be smoothed all over needs only every other row.
        step, full_height = 2 if self.broad.all() else 1, filters.shape[1]
        filters = filters[:, ::step]
        model, (height, width) = self.perceptron, filters.shape[1:]
        by_cell = np.moveaxis(textures @ model.inner[FILTERS:] + model.inner_bias, 2, 0)
        wide = enlarged(by_cell, CELL, width, axis=2)
        shares, rows = np.empty((len(self.numbers), height, width), np.float32), max(1, _PIXELS_AT_ONCE // width)

        def fill(tops: range) -> None:
            for top in tops:
                checkpoint()
                hidden = model.inner[: len(filters)].T @ filters[:, top : top + rows].reshape(len(filters), -1)
                rectify_with_cells(hidden.reshape(len(hidden), -1, width), top, wide, CELL // step)
                scores = model.outer.T @ hidden + model.outer_bias[:, None]
                shares[:, top : top + rows] = softmax(scores).reshape(len(scores), -1, width)

        threads = min(threads, MOST_THREADS)
        list(on_threads(fill, [range(0, height, rows)[first::threads] for first in range(threads)], threads))
        return shares if step == 1 else shares.take(np.arange(full_height) // step, axis=1)

    def _smooth(self, shares: np.ndarray) -> None:
        """The broad classes keep their joint share of each pixel, and split it as they do in its surroundings."""
        places = np.flatnonzero(self.broad)
        joint = None if self.broad.all() else shares[places].sum(axis=0)
        for place in places:
            shares[place] = blurred(shares[place], _SMOOTHING)
        if joint is not None:
            shares[places] *= joint / shares[places].sum(axis=0).clip(1e-20)
