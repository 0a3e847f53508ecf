"""Descriptors that count pixels, and among them those that count every frame of an evolution."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from texview.core.tasks import report
from texview.data.images.pixels import hidden_pixels
from texview.descriptors.base import BaseDescriptor, Columns
from texview.descriptors.blocks import Block, runs_of
from texview.descriptors.evolutions.frame import Evolution, Frame
from texview.descriptors.plane import Plane
from texview.descriptors.rings import Ring, checked_ring
from texview.descriptors.transformer import ImageOrPath, pixels_of

OJALA = (
    "Ojala, T., Pietikäinen, M. and Mäenpää, T. (2002). Multiresolution gray-scale and rotation invariant texture "
    "classification with local binary patterns. IEEE Transactions on Pattern Analysis and Machine Intelligence, "
    "24(7), 971–987."
)
_OF_THE_LAYOUT = {"blocks", "histogram_power", "grey_only", "pixel_evidence", "columns_of", "methods_text"}


class HistogramDescriptor(BaseDescriptor):
    """Its features are its `blocks`' histograms end to end, so a linear score splits exactly over the pixels."""

    histogram_power: int | None = 1

    @abstractmethod
    def bin_maps(self, image: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """Each block's index, in any order, with the (H, W) map of the bin that each pixel is counted in."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "describe" in vars(cls) and not vars(cls).keys() & {"bin_maps", "blocks"}:
            # It describes in its own way, so what it inherits of the histograms' layout no longer holds.
            for name in _OF_THE_LAYOUT - vars(cls).keys():
                setattr(cls, name, vars(BaseDescriptor)[name])

    def pixel_evidence(self, image: np.ndarray, features: np.ndarray, weights: np.ndarray) -> np.ndarray:
        pixels, hidden = np.zeros(image.shape[:2]), hidden_pixels(image)
        runs = runs_of([block.bins for block in self.blocks])
        for done, (index, bins) in enumerate(self.bin_maps(image)):
            report("Tracing the evidence", done, len(runs))
            terms = weights[runs[index]] * features[runs[index]]
            counts = np.bincount(bins.ravel() if hidden is None else bins[~hidden], minlength=len(terms))
            # Each bin's term of the score is shared among its pixels: w / N, or w / (N √h) for a square root.
            pixels += (terms / counts.clip(1))[bins]
        return pixels


class EvolutionDescriptor(HistogramDescriptor):
    """The LBP histograms of all of an evolution's frames, by step, then ring, then code."""

    grey_only = True
    # What a block says that it counts.
    source: ClassVar[str]
    # The parameter that holds the last step, if there is one.
    step_parameter: ClassVar[str | None] = None

    if TYPE_CHECKING:
        rings: Any

    @abstractmethod
    def evolution(self) -> Evolution:
        """The first call loads the compiled kernels."""

    @property
    def last_step(self) -> int:
        return int(getattr(self, self.step_parameter)) if self.step_parameter else 0

    @property
    def blocks(self) -> tuple[Block, ...]:
        return _blocks(self.source, self.last_step, self.settings["rings"])

    @property
    def state_settings(self) -> str:
        """The settings behind a state, for captions."""
        shown = {name: value for name, value in self.settings.items() if name not in ("rings", self.step_parameter)}
        phrases = [self.parameters[name].phrase(value) for name, value in shown.items() if value is not None]
        return ", ".join(phrases) or "no evolution"

    def describe(self, image: np.ndarray, threads: int = 1) -> np.ndarray:
        histograms = self.evolution().histograms(Plane.of(image), self.settings["rings"], threads)
        return histograms.astype(np.float32).ravel()

    def bin_maps(self, image: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        plane, rings = Plane.of(image), self.settings["rings"]
        for position, ring in enumerate(rings):
            for frame in self.evolution().frames(plane, ring):
                yield frame.step * len(rings) + position, frame.codes

    def columns_of(self, other: BaseDescriptor) -> Columns | None:
        """Features are ordered by step, so a shorter run is the start of a longer one."""
        if (name := self.step_parameter) and not self.is_plugin() and other.changed(**{name: self.last_step}) == self:
            return slice(other.feature_count) if getattr(other, name) <= self.last_step else None
        return super().columns_of(other)

    def frames(self, image: ImageOrPath, points: int = 24, radius: float = 3) -> Iterator[Frame]:
        """Evolve one image, and code it with one ring.

        Parameters
        ----------
        image : array or path
        points : int
            P, the points on the ring.
        radius : float
            R, its radius in pixels.

        Returns
        -------
        iterator of Frame
            Each step's `step`, `state`, `codes` and `histogram`, from step 0.
        """
        return self.checked().evolution().frames(Plane.of(pixels_of(image)), checked_ring(points, radius))

    def _rings_text(self) -> str:
        return f"the rings (P, R) = {', '.join(map(str, self.settings['rings']))}"


@lru_cache(maxsize=16)
def _blocks(source: str, last_step: int, rings: tuple[Ring, ...]) -> tuple[Block, ...]:
    return tuple(Block(source, step, ring, ring.bins) for step in range(last_step + 1) for ring in rings)
