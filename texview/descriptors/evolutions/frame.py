"""What an evolution yields at each step, and how one pixel of it got its code."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from texview.descriptors.plane import Plane
from texview.descriptors.rings import Ring, offsets, stencil


@dataclass(frozen=True, eq=False)
class Frame:
    """A state, its code map and its histogram. The arrays are the frame's own.

    The codes come from `compared`, which is the state or the state less its mean: a bit is 1 where
    neighbour − centre ≥ `threshold`. Pixels marked in `hidden` are not in the histogram.
    """

    step: int
    ring: Ring
    state: np.ndarray
    codes: np.ndarray
    histogram: np.ndarray
    compared: np.ndarray
    threshold: float
    hidden: np.ndarray | None = None


class Evolution(Protocol):
    @property
    def last_step(self) -> int: ...

    def frames(self, plane: Plane, ring: Ring, steps: Iterable[int] | None = None) -> Iterator[Frame]:
        """The frames at `steps`, which ascend; by default all."""

    def histograms(self, plane: Plane, rings: Sequence[Ring], threads: int = 1) -> np.ndarray:
        """(steps, bins): every step's histograms, the rings end to end."""


@dataclass(frozen=True, eq=False)
class Probe:
    """One pixel's ring: each point's (row, column) offset, value on the state's scale, and bit."""

    centre: float
    offsets: np.ndarray
    values: np.ndarray
    bits: np.ndarray
    transitions: int
    code: int


def probe(frame: Frame, row: int, column: int) -> Probe:
    """Work out one pixel's code with the kernel's own weights and rounding, keeping what the kernel throws away."""
    points = stencil(frame.ring)
    reach = int(frame.ring.radius) + 1
    rows, columns = (
        np.pad(np.arange(size), reach, "symmetric")[at : at + 2 * reach + 1]
        for at, size in zip((row, column), frame.compared.shape, strict=True)
    )
    patch = frame.compared[np.ix_(rows, columns)]
    a, b, c, d = (
        points[f"w{corner}"] * patch[reach + points["row"] + corner // 2, reach + points["column"] + corner % 2]
        for corner in range(4)
    )
    values, centre = (a + d) + (b + c), patch[reach, reach]
    bits = values >= centre + np.float32(frame.threshold)
    transitions = int(np.count_nonzero(bits != np.roll(bits, 1)))
    code = int(bits.sum()) if transitions <= 2 else frame.ring.points + 1
    shown = float(frame.state[row, column])
    return Probe(shown, offsets(frame.ring), values + (shown - centre), bits, transitions, code)
