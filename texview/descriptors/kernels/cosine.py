"""Linear pseudo-parabolic diffusion, solved exactly: the cosine transform diagonalises every step."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import fft

from texview.core.tasks import checkpoint
from texview.descriptors.kernels.simd import kernel

# Gains below this are far under float32's resolution, and would only breed slow subnormal numbers.
_NEGLIGIBLE_GAIN = 1e-18
_NEGLIGIBLE_LEAK = 1e-9
# Runs up to this long share one grid, so that a shorter run is exactly the start of a longer one.
_SHARED_STEPS = 50
_QUICK_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23)
_BATCH_PIXELS = 65536
_PIXELS_PER_CALL = 16_000_000


class CosineSolver:
    """The states of one image. Threads may share a solver."""

    def __init__(self, values: np.ndarray, tau: float, dt: float, last_step: int) -> None:
        self._values, self._tau, self._dt = values, float(tau), float(dt)
        sides = [_quick_side(side, tau, dt, max(last_step, _SHARED_STEPS)) for side in values.shape]
        extra = [(0, side - old) for side, old in zip(sides, values.shape, strict=True)]
        grid = values.copy() if tuple(sides) == values.shape else np.pad(values, extra, "symmetric")
        self._spectrum = _transform(grid[None], inverse=False)[0]
        self._down, self._across = (4 * np.sin(np.pi * np.arange(side) / (2 * side)) ** 2 for side in sides)

    def states(self, steps: Iterable[int]) -> Iterator[np.ndarray]:
        """Each of the ascending steps costs one transform. A state is valid until the next is asked for."""
        steps, (height, width) = list(steps), self._values.shape
        # A small image's steps are transformed several at a time, since each call costs more than its arithmetic.
        work = np.empty(
            (max(1, min(len(steps), _BATCH_PIXELS // self._spectrum.size)), *self._spectrum.shape), np.float32
        )
        if steps[:1] == [0]:
            yield self._values
            steps = steps[1:]
        for first in range(0, len(steps), len(work)):
            checkpoint()
            batch = steps[first : first + len(work)]
            for step, grid in zip(batch, work, strict=False):
                _damp(self._spectrum, self._down, self._across, self._tau, self._dt, step, grid)
            for grid in _transform(work[: len(batch)], inverse=True):
                yield np.ascontiguousarray(grid[:height, :width])


def _transform(grids: np.ndarray, inverse: bool) -> np.ndarray:
    """The 2-D transform of each grid, in place. A huge grid goes in strips, so that it can be cancelled."""
    transform = fft.idctn if inverse else fft.dctn
    if grids.size <= _PIXELS_PER_CALL:
        return np.asarray(transform(grids, axes=(1, 2), overwrite_x=True))
    for axis in (1, 2):
        for strip in np.array_split(grids, grids.size // _PIXELS_PER_CALL + 1, axis=3 - axis):
            checkpoint()
            strip[...] = transform(strip, axes=axis, overwrite_x=True)
    return grids


def _quick_side(side: int, tau: float, dt: float, steps: int) -> int:
    """A side with a large prime factor transforms slowly, so it is mirrored on to a better length.

    The border is a mirror anyway. The result is the same as long as the new border is out of diffusion's reach.
    """
    rest = side
    for prime in _QUICK_PRIMES:
        while rest % prime == 0:
            rest //= prime
    if rest == 1:
        return side
    # Chernoff's bound on the share of a pixel's value that travels further than `reach`.
    growth = np.linspace(0.02, 0.98, 49) / (tau + dt)
    log_moment = steps * np.log((1 - tau * growth) / (1 - (tau + dt) * growth))
    reach = np.min((log_moment - np.log(_NEGLIGIBLE_LEAK)) / np.arccosh(1 + growth / 2))
    longer = int(fft.next_fast_len(side + int(reach) + 1, real=True))
    return longer if longer <= 2 * side else side


@kernel
def _damp(
    spectrum: np.ndarray, down: np.ndarray, across: np.ndarray, tau: float, dt: float, step: int, out: np.ndarray
) -> None:
    """out = spectrum · ((1 + τλ) / (1 + (τ + Δt)λ))^step, the power taken by squaring, a row at a time."""
    width = len(across)
    factor, gain = np.empty(width), np.empty(width)
    for row in range(len(down)):
        for i in range(width):
            eigenvalue = down[row] + across[i]
            factor[i] = (1 + tau * eigenvalue) / (1 + (tau + dt) * eigenvalue)
            gain[i] = factor[i] if step & 1 else 1.0
        exponent = step >> 1
        while exponent:
            for i in range(width):
                square = factor[i] * factor[i] if factor[i] > _NEGLIGIBLE_GAIN else 0.0
                factor[i] = square
                if exponent & 1:
                    gain[i] *= square
            exponent >>= 1
        for i in range(width):
            out[row, i] = spectrum[row, i] * np.float32(gain[i] if gain[i] > _NEGLIGIBLE_GAIN else 0.0)
