"""The descriptors as scikit-learn transformers."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from texview.core.errors import InputError, blaming
from texview.core.files import PathLike
from texview.core.workers import map_images
from texview.data.images.files import image_size, read_image
from texview.descriptors.evolutions.frame import Frame
from texview.descriptors.plane import Plane, check_describable, unit_image
from texview.descriptors.recipe import Recipe, feature_names
from texview.descriptors.rings import CATEX_RINGS, DIFFUSION_RINGS, checked_ring
from texview.descriptors.room import room_for
from texview.descriptors.settings import Descriptor

ImageOrPath = np.ndarray | PathLike
Rings = Sequence[tuple[int, float]]


class _Transformer(TransformerMixin, BaseEstimator):
    """Nothing is learnt, so `transform` needs no `fit`. `n_jobs=None` uses every core."""

    _name: ClassVar[str]
    n_jobs: int | None

    def _settings(self) -> Descriptor:
        return Descriptor(self._name, **{key: value for key, value in self.get_params().items() if key != "n_jobs"})

    def fit(self, X: Any = None, y: Any = None) -> Self:
        """Only check the settings."""
        self._settings()
        return self

    def transform(self, X: Iterable[ImageOrPath]) -> np.ndarray:
        """A float32 array of shape (images, features), from arrays or paths in any mix."""
        recipe = self._settings().recipe()
        if isinstance(X, str | os.PathLike) or (isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind in "biuf"):
            raise InputError("transform takes a list of images or paths: put a single one in brackets")
        images = list(X)
        features = np.empty((len(images), sum(block.bins for block in recipe.blocks)), np.float32)
        for row, values in enumerate(map_images(partial(_describe, recipe), images, self.n_jobs, "Describing")):
            features[row] = values
        return features

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(feature_names(self._settings().recipe()), object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = tags.input_tags.string = True
        return tags


class _EveryStep(_Transformer):
    def frames(self, image: ImageOrPath, points: int = 24, radius: float = 3) -> Iterator[Frame]:
        """Every step's state, code map and histogram for one ring, from step 0."""
        return self._settings().evolution().frames(Plane.of(_pixels(image)), checked_ring(points, radius))


class LBP(_EveryStep):
    """The riu2 histograms of the image itself: step 0 of CATex, and the baseline."""

    _name = "lbp"

    def __init__(self, rings: Rings = CATEX_RINGS, n_jobs: int | None = None) -> None:
        self.rings = rings
        self.n_jobs = n_jobs


class CATex(_EveryStep):
    """Histograms of an LBP-driven cellular automaton (Florindo and Metze), by step, then ring, then code."""

    _name = "catex"

    def __init__(
        self,
        alpha: float = Descriptor.alpha,
        iterations: int = Descriptor.iterations,
        rings: Rings = CATEX_RINGS,
        n_jobs: int | None = None,
    ) -> None:
        self.alpha = alpha
        self.iterations = iterations
        self.rings = rings
        self.n_jobs = n_jobs


class Diffusion(_EveryStep):
    """LBP histograms under pseudo-parabolic diffusion (Vieira, Abreu and Florindo), by step, then ring, then code.

    `tau=0` is the heat equation. `kappa` turns on Perona–Malik's edge stopping, as a share of the image's range.
    """

    _name = "diffusion"

    def __init__(
        self,
        tau: float = Descriptor.tau,
        dt: float = Descriptor.dt,
        steps: int = Descriptor.steps,
        kappa: float | None = None,
        rings: Rings = DIFFUSION_RINGS,
        n_jobs: int | None = None,
    ) -> None:
        self.tau = tau
        self.dt = dt
        self.steps = steps
        self.kappa = kappa
        self.rings = rings
        self.n_jobs = n_jobs


class Fusion(_Transformer):
    """Square-rooted histograms of both evolutions. With `color`, colour histograms follow the grey ones."""

    _name = "fusion"

    def __init__(self, color: bool = False, n_jobs: int | None = None) -> None:
        self.color = color
        self.n_jobs = n_jobs


def _pixels(image: ImageOrPath) -> np.ndarray:
    return read_image(image) if isinstance(image, str | os.PathLike) else unit_image(image)


def _describe(recipe: Recipe, image: ImageOrPath, threads: int) -> np.ndarray:
    shape = image_size(image) if isinstance(image, str | os.PathLike) else (*np.shape(image), 1, 1)
    with room_for(shape, threads) as threads:
        pixels = _pixels(image)
        with blaming(image) if isinstance(image, str | os.PathLike) else nullcontext():
            check_describable(pixels.shape)
        return recipe.describe(pixels, threads)
