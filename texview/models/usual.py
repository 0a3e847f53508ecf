"""What the training images were like as photographs, so that `unsure` can say how a new one differs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from texview.core.archive import LARGEST
from texview.core.limits import Limit
from texview.features.changes import OCTAVES_OF_DISTANCE
from texview.features.facts import Facts

# Sides within this many octaves count as one size.
_SAME_SIZE = 0.25
_SAME_SHARPNESS = 1.05
_NEARLY_ALL = 0.95
# The share of the residual, in logarithms, that comes of counting few pixels.
_ROUGHNESS = 0.7


@dataclass(frozen=True)
class UsualImages:
    """The ranges of the training images' `sides` and `sharpness`, and whether the model `needs_colour`.

    `reach` is how many times larger or smaller an image may be, and None where size says nothing of magnification.
    """

    sides: tuple[float, float]
    reach: float | None
    sharpness: tuple[float, float]
    needs_colour: bool

    @classmethod
    def of(cls, facts: Sequence[Facts], uses_colour: bool, knows_distances: bool, has_pixel_size: bool) -> Self:
        sides, sharpness = [image.side for image in facts], [image.sharpness for image in facts]
        reach = None if has_pixel_size else 2 ** (OCTAVES_OF_DISTANCE if knows_distances else _SAME_SIZE)
        softest, sharpest = np.quantile(sharpness, [0.01, 0.99]).tolist()
        needs_colour = uses_colour and bool(np.mean([image.coloured for image in facts]) >= _NEARLY_ALL)
        return cls((min(sides), max(sides)), reach, (softest, sharpest), needs_colour)

    def rules_out(self, image: Facts) -> bool:
        """Whether the image is of a kind that the model cannot be trusted with, whatever its features."""
        return self._lacks_colour(image) or self._is_other_size(image, self.reach)

    def roughness(self, image: Facts) -> float:
        """The allowance for a smaller image, whose histograms count fewer pixels, as a logarithm of its residual."""
        return _ROUGHNESS * math.log(min(max(1, self.sides[0] / max(1, image.side)), self.reach or 1))

    def differences(self, image: Facts) -> list[str]:
        found = ["grey, where the model uses colour"] * self._lacks_colour(image)
        if self._is_other_size(image, self.reach and 2**_SAME_SIZE):
            usual = " to ".join(dict.fromkeys(f"{side:,.0f}" for side in self.sides))
            found.append(f"another size than the training images ({image.side:,} pixels a side, against {usual})")
        if image.sharpness < self.sharpness[0] / _SAME_SHARPNESS:
            found.append("less sharp than the training images")
        elif image.sharpness > self.sharpness[1] * _SAME_SHARPNESS:
            found.append("sharper or noisier than the training images")
        return found

    def _lacks_colour(self, image: Facts) -> bool:
        return self.needs_colour and not image.coloured

    def _is_other_size(self, image: Facts, reach: float | None) -> bool:
        return reach is not None and not self.sides[0] / reach <= image.side <= self.sides[1] * reach

    def record(self) -> dict[str, Any]:
        return {"sides": self.sides, "reach": self.reach, "sharpness": self.sharpness, "colour": self.needs_colour}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        check = Limit("a measure of its training images", 0, LARGEST).check
        (least, most), (softest, sharpest) = map(check, record["sides"]), map(check, record["sharpness"])
        reach = None if record["reach"] is None else Limit("its reach", 1).check(record["reach"])
        return cls((least, most), reach, (softest, sharpest), bool(record["colour"]))
