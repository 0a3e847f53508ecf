"""Which values become 0 and 1, where a file does not say: signed, float and wide integer pixels."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from texview.core.errors import InputError

UNIT_RANGE = (0.0, 1.0)
BYTE_RANGE = (0.0, 255.0)
# Resampling and rounding leave a float picture this share of its range outside 0 to 1.
_OVERSHOOT = 0.01
# Floats that differ by less than an 8-bit step are a measurement in a large unit, such as heights in metres.
_LEAST_PICTURE_SPAN = 1 / 256
# Below this share of the range, an image has fewer than 16 of the 65,536 levels that descriptors tell apart.
_FAINT_SHARE = 2**-12
_OUTLIER_SHARE = 0.001
# Up to this share of a folder's images may have spikes, which spread their values this many times wider than usual.
_WILD_SHARE = 0.2
_WILD_FACTOR = 16

SHIFTED = "its values lie outside the range that was learnt, and were shifted into it with their contrast kept"
TRIMMED = "a few of its values, under 0.2%, lie outside the range that was learnt, and were clipped"
SQUEEZED = "its values spread wider than the range that was learnt, so its contrast was lowered to fit; check its unit"
FAINT = "its values fill almost none of the folder's range; check that all files have one unit and declare their nodata"
DARK = "its values are all nearly 0 on a scale of 0 to 1; if they are measurements, stretch them to that scale first"


class Extremes(NamedTuple):
    """The least and greatest value of an image or a folder, and what kind of numbers they are."""

    low: float
    high: float
    floats: bool
    whole_bytes: bool

    @classmethod
    def of(cls, values: np.ndarray) -> Self:
        low, high, floats = float(values.min()), float(values.max()), values.dtype.kind == "f"
        if not (np.isfinite(low) and np.isfinite(high)):
            raise InputError("contains NaN or infinite values")
        # Fractions nearly always show in the first few values, which saves a pass over the image.
        parts = (values.flat[:64], values) if floats else ()
        return cls(low, high, floats, low >= 0 and high <= 255 and all((part == part.round()).all() for part in parts))

    @classmethod
    def over(cls, images: Iterable["Extremes"]) -> Self:
        lows, highs, floats, whole_bytes = zip(*images, strict=True)
        return cls(min(lows), max(highs), any(floats), all(whole_bytes))

    @property
    def is_dark(self) -> bool:
        """Whether the values differ, but are too small to show on a scale of 0 to 1, as heights in metres are."""
        return self.low < self.high < _FAINT_SHARE

    def range_of_array(self, overshoot: float | None = None) -> tuple[float, float]:
        """The range for an array, which may be a faint piece of a picture that is already in 0 to 1."""
        overshoot = _OVERSHOOT * (self.high - self.low) if overshoot is None else overshoot
        if self.floats and self.low >= -overshoot and self.high <= 1 + overshoot:
            return UNIT_RANGE
        return BYTE_RANGE if self.whole_bytes else (self.low, self.high)

    def range_of_whole_array(self) -> tuple[float, float]:
        """The range for an array that is no piece of another."""
        return (self.low, self.high) if self.is_dark else self.range_of_array()

    def range_of_files(self) -> tuple[float, float]:
        """The range for a whole file, or a folder of them."""
        return (self.low, self.high) if 0 < self.high - self.low < _LEAST_PICTURE_SPAN else self.range_of_array()

    def range_as_viewed(self) -> tuple[float, float]:
        """The range in reading 1, whose overshoot does not depend on the image."""
        return self.range_of_array(_OVERSHOOT)


def range_of_folder(images: Sequence[Extremes]) -> tuple[float, float]:
    """The range that holds every image, less the few whose wild values would leave all the others flat."""
    whole = Extremes.over(images)
    usual_span = float(np.quantile([image.high - image.low for image in images], 1 - _WILD_SHARE, method="higher"))
    if 0 < usual_span < _FAINT_SHARE * (whole.high - whole.low):
        whole = Extremes.over(image for image in images if image.high - image.low <= _WILD_FACTOR * usual_span)
    return whole.range_of_files()


def fitted_range(
    values: np.ndarray, extremes: Extremes, learnt: tuple[float, float]
) -> tuple[tuple[float, float], str | None]:
    """A folder's range, moved if need be to hold this image, and a note if that matters.

    Texture lies in differences, so a shift loses nothing, where clipping could leave a flat image.
    """
    low, high, width = extremes.low, extremes.high, learnt[1] - learnt[0]
    overshoot = _OVERSHOOT * (high - low) if learnt == UNIT_RANGE else 0
    if learnt[0] - overshoot <= low and high <= learnt[1] + overshoot:
        return learnt, FAINT if 0 < high - low < _FAINT_SHARE * width else None
    note = SHIFTED
    if high - low > width:
        # One hot pixel must not take the contrast from all the others.
        low, high = np.quantile(values, [_OUTLIER_SHARE, 1 - _OUTLIER_SHARE], method="nearest").astype(float).tolist()
        if high - low > width:
            return (extremes.low, extremes.high), SQUEEZED
        note = TRIMMED
    elif 0 < high - low < _FAINT_SHARE * width:
        note = FAINT
    middle = (low + high) / 2
    # An image from elsewhere goes to the middle: at the range's edge, it would be darker or paler than any learnt.
    start = min(max(learnt[0], high - width), low) if learnt[0] <= middle <= learnt[1] else middle - width / 2
    return (start, start + width), note


def mapped(values: np.ndarray, extremes: Extremes, value_range: tuple[float, float]) -> np.ndarray:
    """float32, with the range's ends at 0 and 1. The result may be the argument itself."""
    low, high = value_range
    inside = low <= extremes.low and extremes.high <= high
    if value_range == UNIT_RANGE:
        return (values if inside else values.clip(0, 1)).astype(np.float32, copy=False)
    if value_range == BYTE_RANGE and extremes.whole_bytes:
        return np.divide(values, 255, dtype=np.float32)
    stretched = np.subtract(values, low, dtype=np.float64)
    stretched /= high - low or 1
    return (stretched if inside else stretched.clip(0, 1, out=stretched)).astype(np.float32)
