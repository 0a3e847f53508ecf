"""The stated limits. The window, the command line and the API all refuse through these."""

import math
from dataclasses import dataclass
from numbers import Real

from texview.core.errors import InputError

MIN_SIDE = 16
MAX_PIXELS = 256_000_000
MAX_RINGS = 32


@dataclass(frozen=True)
class Limit:
    """The allowed range of one setting."""

    name: str
    low: float
    high: float = math.inf
    whole: bool = False

    def check(self, value: object) -> float:
        """Return the value as a float, or raise InputError."""
        if isinstance(value, Real) and not isinstance(value, bool):
            number = float(value) if -1e300 < value < 1e300 else math.nan  # type: ignore[operator]
            if self.low <= number <= self.high and (not self.whole or number.is_integer()):
                return number
            value = f"{number:.12g}" if math.isfinite(number) else value
        else:
            value = repr(value)
        kind = "a whole number" if self.whole else "a number"
        span = f"from {self.low:.12g} to {self.high:.12g}" if self.high < math.inf else f"of at least {self.low:g}"
        span = f" {span}" if math.isfinite(self.low) or math.isfinite(self.high) else ""
        raise InputError(f"{self.name} must be {kind}{span}, not {value}")


POINTS = Limit("points", 4, 32, whole=True)
RADIUS = Limit("radius", 1, 16)
JOBS = Limit("jobs", 1, 1024, whole=True)
SEED = Limit("seed", 0, 2**32 - 1, whole=True)
PER_CLASS = Limit("per-class", 1, whole=True)
SCALE = Limit("scale", 0.001, 1)
TILE = Limit("tile", MIN_SIDE, 16384, whole=True)
WINDOW = Limit("window", MIN_SIDE, 16384, whole=True)


def check_pixel_count(height: int, width: int) -> None:
    if height * width > MAX_PIXELS:
        raise InputError(f"{width:,} × {height:,} pixels is over the limit of {MAX_PIXELS // 10**6} megapixels")
