"""The real size of a pixel, as a microscope or a map declares it."""

import math
import re
from dataclasses import dataclass
from typing import Self

from texview.core.errors import InputError

# The units that sizes are shown in, smallest first, in metres.
_SHOWN = {"nm": 1e-9, "µm": 1e-6, "mm": 1e-3, "m": 1.0, "km": 1e3}
# Inches are missing on purpose: a size in inches is a print resolution.
_METRES = {name.casefold(): metres for name, metres in _SHOWN.items()} | {"pm": 1e-12, "å": 1e-10, "um": 1e-6}
_METRES |= {"cm": 1e-2, "dm": 0.1, "micron": 1e-6, "angstrom": 1e-10}
_PREFIXES = {"pico": 1e-12, "nano": 1e-9, "micro": 1e-6, "milli": 1e-3, "centi": 1e-2, "": 1.0, "kilo": 1e3}
_METRES |= {prefix + word: metres for prefix, metres in _PREFIXES.items() for word in ("metre", "meter")}


@dataclass(frozen=True)
class PixelSize:
    """A pixel's width and height in metres.

    `unit` is the unit to show it in, and `in_unit` its width and height in that unit.
    """

    width: float
    height: float

    @classmethod
    def declared(cls, width: object, height: object = None, unit: str = "m") -> Self | None:
        """The size that a file states, or None if it states no usable length. The height defaults to the width."""
        metres = _METRES.get(unit.strip().casefold().removesuffix("s"), math.nan)
        try:
            sides = [float(f"{float(str(side)) * metres:.9g}") for side in (width, height or width)]
        except ValueError:
            return None
        return cls(*sides) if all(1e-15 < side < 1e7 for side in sides) else None

    @classmethod
    def parse(cls, text: str) -> Self:
        """A square pixel from a length such as "0.5 um". Raises InputError for anything else."""
        match = re.fullmatch(r"\s*(.*[\d.])\s*(\D+)", text)
        if size := match and cls.declared(match[1], unit=match[2]):
            return size
        raise InputError(f"a pixel size is a length with its unit, such as 0.5um, 20nm or 10m, not {text!r}")

    @property
    def unit(self) -> str:
        return next((name for name, metres in reversed(_SHOWN.items()) if self.width >= 0.0999 * metres), "nm")

    @property
    def in_unit(self) -> tuple[float, float]:
        return self.width / _SHOWN[self.unit], self.height / _SHOWN[self.unit]

    def __str__(self) -> str:
        return " × ".join(dict.fromkeys(f"{side:.4g}" for side in self.in_unit)) + f" {self.unit}"
