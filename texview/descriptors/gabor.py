"""The strength of a bank of Gabor filters' responses."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np

from texview.core.tasks import checkpoint
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.parameters import Parameter, Switch
from texview.descriptors.plane import Plane

_MANJUNATH = (
    "Manjunath, B. S. and Ma, W. Y. (1996). Texture features for browsing and retrieval of image data. IEEE "
    "Transactions on Pattern Analysis and Machine Intelligence, 18(8), 837–842."
)
# In cycles per pixel.
_HIGHEST_FREQUENCY = 0.4
STATISTICS = ("mean", "deviation")


class Gabor(BaseDescriptor):
    """The mean and standard deviation of the magnitude of each Gabor filter's response.

    The filters are scikit-image's, one octave wide, and the border is mirrored.

    Parameters
    ----------
    octaves : int, default 4
        The number of frequencies. The first is 0.4 cycles per pixel, and each is half of the one before.
    orientations : int, default 6
        They share half a turn equally. The defaults give 48 features.
    normalise : bool, default True
        Divide the image by its standard deviation, so that neither exposure nor bit depth matters.
    rotation_invariant : bool, default True
        Count the orientations from the one that responds most.
    n_jobs : int, optional
        Threads for `transform`. By default, every core.

    References
    ----------
    Manjunath and Ma (1996), IEEE Transactions on Pattern Analysis and Machine Intelligence 18, 837–842.
    """

    name, version, title = "gabor", 1, "Gabor"
    references = (_MANJUNATH,)
    grey_only = True

    octaves = Parameter(
        4, low=1, high=6, sweep=(1, 2, 3, 4, 5), help="how many frequencies, halving from 0.4 cycles per pixel"
    )
    orientations = Parameter(6, low=1, high=12, sweep=(2, 4, 6, 8, 12), help="how many directions the filters face")
    normalise = Switch(True, title="Normalise", help="take out each image's own brightness and contrast")
    rotation_invariant = Switch(True, title="Rotation invariance", help="disregard which way the texture is turned")

    @property
    def frequencies(self) -> list[float]:
        return [_HIGHEST_FREQUENCY / 2**octave for octave in range(int(self.octaves))]

    @property
    def angles(self) -> list[float]:
        """The directions that the waves travel in: degrees, clockwise from the right."""
        return [180 * turn / self.orientations for turn in range(int(self.orientations))]

    def centred(self, plane: Plane) -> np.ndarray:
        """What is filtered. The mean goes in any case, since the filters let a little of it through."""
        values = plane.values - plane.mean
        if not plane.range:
            return np.zeros_like(values)
        if self.normalise:
            # Masked pixels hold the mean, and add nothing to the sum.
            values /= np.float32(np.sqrt(np.square(values).sum(dtype=float) / plane.visible_count))
        return values

    def strengths(self, plane: Plane) -> np.ndarray:
        """(frequency, angle, statistic), over the visible pixels."""
        values, visible = self.centred(plane), slice(None) if plane.hidden is None else ~plane.hidden
        return np.array(
            [
                [_mean_and_deviation(np.abs(response)[visible]) for response in responses(values, each, self.angles)]
                for each in self.frequencies
            ]
        )

    def describe(self, image: np.ndarray) -> np.ndarray:
        strengths = self.strengths(Plane.of(image))
        strongest = int(strengths[..., 0].sum(axis=0).argmax())
        return np.roll(strengths, -strongest * self.rotation_invariant, axis=1).ravel()

    def feature_names(self, count: int | None = None) -> list[str]:
        word = "turn" if self.rotation_invariant else "angle"
        return [f"gabor_f{f:g}_{word}{a:.0f}_{s}" for f in self.frequencies for a in self.angles for s in STATISTICS]

    def explorer_images(self, image: np.ndarray) -> Mapping[str, np.ndarray]:
        values = self.centred(Plane.of(image))
        return {
            f"{frequency:g} cycles per pixel": np.abs([*responses(values, frequency, self.angles)]).mean(axis=0)
            for frequency in self.frequencies
        }

    def methods_text(self) -> str:
        scaled = " and divided by its standard deviation" * self.normalise
        turned = " Orientations were counted from the one that responded most." * self.rotation_invariant
        return (
            f"Each image was centred on its mean{scaled}, and described by the mean and standard deviation of the "
            "magnitude of its responses to Gabor filters (Manjunath and Ma, 1996) with a round envelope and a "
            f"bandwidth of one octave, at {self.orientations} orientations and at "
            f"{', '.join(f'{frequency:g}' for frequency in self.frequencies)} cycles per pixel.{turned}"
        )


@lru_cache(maxsize=128)
def gabor_filter(frequency: float, angle: float) -> np.ndarray:
    """The complex kernel, which is square with an odd side."""
    from skimage.filters import gabor_kernel

    return np.asarray(gabor_kernel(frequency, np.radians(angle)))


def responses(values: np.ndarray, frequency: float, angles: Sequence[float]) -> Iterator[np.ndarray]:
    """The complex response at each angle: that of `skimage.filters.gabor`, through the Fourier transform."""
    from scipy import fft

    (height, width), margin = values.shape, max(len(gabor_filter(frequency, angle)) for angle in angles) // 2
    shape = tuple(fft.next_fast_len(side + 2 * margin, real=True) for side in values.shape)
    spectrum = fft.fft2(np.pad(values, margin, "symmetric"), shape)
    for angle in angles:
        checkpoint()
        down, across = _gains(frequency, angle, shape)
        # The filter is separable, so the margin's rows can go before the second pass.
        rows = fft.ifft(spectrum * down[:, None], axis=0, overwrite_x=True)[margin : margin + height]
        rows *= across
        yield fft.ifft(rows, overwrite_x=True)[:, margin : margin + width]


@lru_cache(maxsize=256)
def _gains(frequency: float, angle: float, shape: tuple[int, int]) -> tuple[np.ndarray, ...]:
    """The filter's transform is the outer product of these two."""
    kernel = gabor_filter(frequency, angle)
    middle = len(kernel) // 2
    factors = kernel[:, middle] / kernel[middle, middle], kernel[middle]
    return tuple(
        np.fft.fft(np.roll(np.pad(factor, (0, side - len(factor))), -middle)).astype(np.complex64)
        for factor, side in zip(factors, shape, strict=True)
    )


def _mean_and_deviation(magnitudes: np.ndarray) -> tuple[float, float]:
    return float(magnitudes.mean()), float(magnitudes.std())
