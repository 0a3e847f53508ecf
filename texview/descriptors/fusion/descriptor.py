"""Fusion, as the rest of texview sees it."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from texview.descriptors.base import BaseDescriptor, Columns
from texview.descriptors.blocks import Block
from texview.descriptors.catex import FLORINDO
from texview.descriptors.histograms import OJALA, HistogramDescriptor
from texview.descriptors.parameters import Switch

if TYPE_CHECKING:
    from texview.descriptors.fusion.recipe import FusionRecipe


@cache
def _recipe(color: bool) -> "FusionRecipe":
    from texview.descriptors.fusion.recipe import FusionRecipe

    return FusionRecipe(color)


class Fusion(HistogramDescriptor):
    """Square roots of joint histograms of local patterns, shapes and gradients at several scales.

    Parameters
    ----------
    color : bool, default False
        Adds colour histograms after the 4,736 grey features, for 6,692 in all.
    n_jobs : int, optional
        Threads for `transform`. By default, every core.

    References
    ----------
    It is texview's own: docs/fusion.md defines it, and `Fusion.references` lists what it builds on.
    """

    name, version, title = "fusion", 1, "Fusion"
    classifier = "shrinkage-lda"
    compared_by_default = augmented = True
    histogram_power = 2
    references = (
        OJALA,
        "Tan, X. and Triggs, B. (2010). Enhanced local texture feature sets for face recognition under difficult "
        "lighting conditions. IEEE Transactions on Image Processing, 19(6), 1635–1650.",
        FLORINDO,
        "Crosier, M. and Griffin, L. D. (2010). Using basic image features for texture classification. International "
        "Journal of Computer Vision, 88(3), 447–460.",
    )

    color = Switch(False, title="Colour", help="add the histograms of colour")

    @property
    def blocks(self) -> tuple[Block, ...]:
        return _recipe(self.color).blocks

    def describe(self, image: np.ndarray, threads: int = 1) -> np.ndarray:
        return _recipe(self.color).describe(image, threads)

    def bin_maps(self, image: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        return _recipe(self.color).bin_maps(image)

    def block_frame(self, image: np.ndarray, index: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """One block's state, bin map and histogram."""
        return _recipe(self.color).frame(image, index)

    def columns_of(self, other: BaseDescriptor) -> Columns | None:
        """The colour features follow the grey ones."""
        return slice(other.feature_count) if other in (self, self.changed(color=False)) else None

    def methods_text(self) -> str:
        colour = (
            " Colour added the patterns of the red and blue channels jointly with the grey ones, local ternary "
            "patterns of the red–green and yellow–blue opponent channels, and the levels of those two channels."
        )
        return (
            f"Each image was described with texview's Fusion descriptor (version {self.version}), which counts pairs "
            "of labels of each pixel in joint histograms. The grey image is smoothed to several scales by the heat "
            "equation (linear diffusion, τ = 0). The labels are: rotation-invariant uniform local ternary patterns "
            "(Tan and Triggs, 2010) of the smoothed images, of the differences between them and of their gradient "
            "magnitude; local binary patterns (Ojala et al., 2002) at pairs of radii, with the sign of the pixel about "
            "the mean, and before and after a cellular automaton (Florindo and Metze, 2021); the coherence of the "
            "gradients' structure tensor, with each gradient's angle to it and with the loss of gradient between "
            f"scales; and basic image features (Crosier and Griffin, 2010) at three scales.{colour * self.color} "
            "Each histogram is square-rooted (the Hellinger mapping) and multiplied by a fixed weight."
        )
