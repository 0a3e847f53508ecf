"""A finished map."""

from dataclasses import dataclass

import numpy as np

UNKNOWN = "unknown"
MAX_CLASSES = 255


@dataclass(frozen=True, eq=False)
class ClassMap:
    """The class of every pixel of an image.

    Attributes
    ----------
    names : tuple of str
        The classes. The first has the number 1. A number that is not in use has an empty name.
    mask : ndarray
        Each pixel's class number, or 0 where it is masked or unlike every class.
    doubt : ndarray of uint8
        From 0, where the map is sure, to 255, where another answer is as good.
    hidden : ndarray of bool, or None
        The masked pixels. They belong to no class, and to no total.
    has_unknown : bool
        Whether the model can tell that an area is unlike every class.
    """

    names: tuple[str, ...]
    mask: np.ndarray
    doubt: np.ndarray
    hidden: np.ndarray | None = None
    has_unknown: bool = False

    @property
    def numbers(self) -> list[int]:
        """The classes that the map could hold, with 0 last if it stands for unknown areas."""
        return [number for number, name in enumerate(self.names, 1) if name] + [0] * self.has_unknown

    def pixels_of(self, number: int) -> np.ndarray:
        found = self.mask == number
        return np.asarray(found if number or self.hidden is None else found & ~self.hidden)

    def name_of(self, number: int) -> str:
        if number:
            return self.names[number - 1]
        return f"{UNKNOWN} (no class)" if UNKNOWN in self.names else UNKNOWN


def stretched(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """A map at another size, in which each pixel takes the value of the nearest."""
    if values.shape == shape:
        return values
    places = (((np.arange(new) + 0.5) * (old / new)).astype(int) for old, new in zip(values.shape, shape, strict=True))
    return values[np.ix_(*places)]
