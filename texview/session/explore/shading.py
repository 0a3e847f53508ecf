"""How a state's values become the 256 levels on the screen."""

from typing import NamedTuple

import numpy as np

from texview.descriptors.plane import Plane

CONTRASTS = {"true": "True values", "stretched": "Stretched", "change": "Change since step 0"}
_DEVIATIONS = 3
# Differences below this are rounding, and are not enlarged.
_LEAST_REACH = 1e-5


class Shading(NamedTuple):
    """Level 0 stands for `low`, and 255 for `high`."""

    levels: np.ndarray
    low: float
    high: float
    contrast: str

    @property
    def is_change(self) -> bool:
        return self.contrast == "change"

    @property
    def is_unchanged(self) -> bool:
        return self.is_change and self.high <= _LEAST_REACH

    @property
    def remark(self) -> str:
        """What a caption must add, to be true."""
        return {"stretched": "stretched", "change": "less step 0"}.get(self.contrast, "")


def shade(state: np.ndarray, start: Plane, contrast: str) -> Shading:
    """A stretch keeps the mean at mid grey, so brightness holds still from step to step."""
    middle = reach = 0.5
    if contrast != "true":
        if contrast == "change":
            state = state - start.values
        counted = state if start.hidden is None else state[~start.hidden]
        middle = 0.0 if contrast == "change" else float(counted.mean(dtype=np.float64))
        away = np.abs(counted - np.float32(middle))
        reach = max(min(_DEVIATIONS * float(np.sqrt(np.mean(away**2))), float(away.max())), _LEAST_REACH)
    levels = state - np.float32(middle - reach)
    levels *= np.float32(127.5 / reach)
    levels += np.float32(0.5)
    return Shading(levels.clip(0, 255, out=levels).astype(np.uint8), middle - reach, middle + reach, contrast)
