"""What a code stands for."""

from typing import NamedTuple

import numpy as np

from texview.descriptors.evolutions.frame import Probe
from texview.descriptors.rings import TIE_TOLERANCE


class Pattern(NamedTuple):
    """A name, a sentence, and the bits of one ring that has the code."""

    name: str
    meaning: str
    bits: np.ndarray


def pattern_of(code: int, points: int) -> Pattern:
    if code > points:
        meaning = "The bits change more than twice round the ring. All such patterns share this code."
        return Pattern("non-uniform", meaning, np.arange(points) * 4 // points % 2 == 0)
    bits = np.arange(points) < code
    if code == 0:
        return Pattern("bright spot", "Every neighbour is darker: a bright spot.", bits)
    if code == points:
        return Pattern("flat or dark spot", "No neighbour is darker: a flat area, or a dark spot.", bits)
    meaning = f"{code} of {points} neighbours, in one arc, are at least as bright as the centre."
    # A sharp edge has one more than half, because the two neighbours along it tie with the centre.
    if points // 2 - points // 12 <= code <= points // 2 + max(1, points // 12):
        return Pattern("edge", meaning, bits)
    return Pattern("line end" if min(code, points - code) <= max(1, points / 8) else "corner", meaning, bits)


def name_at(probe: Probe) -> str:
    """One pixel's values tell apart the shapes that share code P."""
    if probe.code != len(probe.bits):
        return pattern_of(probe.code, len(probe.bits)).name
    brighter = probe.values > probe.centre + TIE_TOLERANCE
    return "dark spot" if brighter.all() else "none is darker" if brighter.any() else "flat"
