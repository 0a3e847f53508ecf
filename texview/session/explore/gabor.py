"""The Gabor bank on the explored region: its Fourier spectrum, every filter's strength, and one filter's response."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from texview.descriptors.gabor import Gabor, gabor_filter, responses
from texview.session.explore.picture import Region
from texview.session.explore.scene import Scene
from texview.session.explore.settings import Part, number

# A filter one octave wide passes half as much at this share of its frequency from its peak.
HALF_GAIN_REACH = 1 / 3
SPECTRUM_DECIBELS = 60


@dataclass(frozen=True)
class FilterChoice(Part):
    """Places in the bank. Until a filter is picked, at -1, it is the one that responds most."""

    octave: int = number("filter_octave", -1, -1, Gabor.octaves.high - 1, whole=True)
    orientation: int = number("filter_orientation", -1, -1, Gabor.orientations.high - 1, whole=True)
    spectrum_zoom: int = number("spectrum_zoom", 1, 1, 8, whole=True)


class Filtered(NamedTuple):
    """`strengths` is (frequency, angle, statistic). `kernel` and `magnitude` are those of the filter at `chosen`."""

    bank: Gabor
    spectrum: np.ndarray
    strengths: np.ndarray
    chosen: tuple[int, int]
    kernel: np.ndarray
    magnitude: np.ndarray


def filtered(scene: Scene) -> Filtered:
    bank, choice, region = scene.setup.dials.descriptor(Gabor), scene.setup.part(FilterChoice), scene.region
    strengths, chosen = _strengths(region, bank), (choice.octave, choice.orientation)
    if not (0 <= choice.octave < bank.octaves and 0 <= choice.orientation < bank.orientations):
        chosen = divmod(int(strengths[..., 0].argmax()), int(bank.orientations))
    frequency, angle = bank.frequencies[chosen[0]], bank.angles[chosen[1]]
    magnitude = np.abs(next(responses(bank.centred(region.plane), frequency, [angle])))
    return Filtered(bank, _spectrum(region), strengths, chosen, gabor_filter(frequency, angle).real, magnitude)


def peaks(bank: Gabor) -> np.ndarray:
    """(frequency, angle, 2): where each filter lies in the spectrum, across and down, in cycles per pixel."""
    turns = np.radians(bank.angles)
    return np.multiply.outer(bank.frequencies, np.column_stack([np.cos(turns), np.sin(turns)]))


def nearest_filter(bank: Gabor, across: float, down: float) -> tuple[int, int]:
    """The filter that passes most of this wave, or of its mirror image, which is the same wave."""
    distances = [np.linalg.norm(peaks(bank) - np.multiply(sign, (across, down)), axis=-1) for sign in (1, -1)]
    return divmod(int((np.min(distances, axis=0) / np.c_[bank.frequencies]).argmin()), int(bank.orientations))


@lru_cache(maxsize=4)
def _strengths(region: Region, bank: Gabor) -> np.ndarray:
    return bank.strengths(region.plane)


@lru_cache(maxsize=1)
def _spectrum(region: Region) -> np.ndarray:
    """In decibels below the peak, with frequency 0 in the middle. A window keeps the border from drawing a cross."""
    plane = region.plane
    window = np.outer(*map(np.hanning, plane.values.shape))
    amplitude = np.abs(np.fft.fftshift(np.fft.fft2((plane.values - plane.mean) * window)))
    shares = amplitude / amplitude.max() if plane.range and amplitude.any() else np.zeros(amplitude.shape)
    return np.asarray(20 * np.log10(shares.clip(math.pow(10, -SPECTRUM_DECIBELS / 20))))
