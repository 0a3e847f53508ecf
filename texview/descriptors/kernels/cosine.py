"""Linear pseudo-parabolic diffusion, solved exactly: the cosine transform diagonalises every step."""

import platform
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial

import numpy as np
from scipy import fft

from texview.core.tasks import checkpoint
from texview.descriptors.kernels.compiling import helper, kernel

# Gains below this are far under float32's resolution, and would only breed slow subnormal numbers.
_NEGLIGIBLE_GAIN = 1e-18
_NEGLIGIBLE_LEAK = 1e-9
# Runs up to this long share one grid, so that a shorter run is exactly the start of a longer one.
_SHARED_STEPS = 50
_QUICK_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23)
_BATCH_PIXELS = 262144
_PIXELS_PER_CALL = 16_000_000
# On ARM, the lines left over from each thread's vectors round differently, so the thread count would show in results.
_MAY_SHARE_OUT = platform.machine().lower() in ("x86_64", "amd64")


class Spectrum:
    """The cosine transform of one image, from which any step follows. Threads may share one."""

    def __init__(self, values: np.ndarray, tau: float, dt: float, last_step: int, threads: int = 1) -> None:
        self._shape, self._tau, self._dt = values.shape, float(tau), float(dt)
        sides = [_quick_side(side, tau, dt, max(last_step, _SHARED_STEPS)) for side in values.shape]
        extra = [(0, side - old) for side, old in zip(sides, values.shape, strict=True)]
        grid = values.copy() if tuple(sides) == values.shape else np.pad(values, extra, "symmetric")
        self._spectrum = _transform(grid[None], False, threads)[0]
        self._down, self._across = map(_eigenvalues, sides)

    def room(self, count: int) -> np.ndarray:
        """For so many `states`."""
        return np.empty((count, *self._spectrum.shape), np.float32)

    def states(self, steps: Sequence[int], threads: int = 1, room: np.ndarray | None = None) -> np.ndarray:
        """A contiguous stack of the states at `steps`, which may lie in `room`. Each costs one transform."""
        grids = self.room(len(steps)) if room is None else room[: len(steps)]
        _damp(self._spectrum, self._down, self._across, self._tau, self._dt, np.array(steps, np.intp), grids)
        return np.ascontiguousarray(_transform(grids, True, threads)[:, : self._shape[0], : self._shape[1]])


class CosineSolver:
    """The states of one image, of which step 0 is exact. Threads may share a solver."""

    def __init__(self, values: np.ndarray, tau: float, dt: float, last_step: int) -> None:
        self._values, self._spectrum = values, Spectrum(values, tau, dt, last_step)

    def stacks(self, steps: Iterable[int]) -> Iterator[np.ndarray]:
        """The states at the ascending steps, several at a time if small. Each is valid until the next is asked for."""
        steps, size = list(steps), max(1, _BATCH_PIXELS // self._values.size)
        if steps[:1] == [0]:
            yield self._values[None]
            steps = steps[1:]
        room = self._spectrum.room(min(size, len(steps)))
        for first in range(0, len(steps), size):
            checkpoint()
            yield self._spectrum.states(steps[first : first + size], room=room)


def _transform(grids: np.ndarray, inverse: bool, threads: int) -> np.ndarray:
    """The 2-D transform of each grid, in place. A huge grid goes in strips, so that it can be cancelled."""
    transform = partial(fft.idctn if inverse else fft.dctn, overwrite_x=True, workers=threads if _MAY_SHARE_OUT else 1)
    if grids.size <= _PIXELS_PER_CALL:
        return np.asarray(transform(grids, axes=(1, 2)))
    for axis in (1, 2):
        for strip in np.array_split(grids, grids.size // _PIXELS_PER_CALL + 1, axis=3 - axis):
            checkpoint()
            strip[...] = transform(strip, axes=axis)
    return grids


@lru_cache(maxsize=64)
def _eigenvalues(side: int) -> np.ndarray:
    return 4 * np.sin(np.pi * np.arange(side) / (2 * side)) ** 2


@lru_cache(maxsize=64)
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


@kernel("f4[:, ::1], f8[::1], f8[::1], f8, f8, intp[::1], f4[:, :, ::1]")
def _damp(
    spectrum: np.ndarray, down: np.ndarray, across: np.ndarray, tau: float, dt: float, steps: np.ndarray,
    out: np.ndarray,
) -> None:  # fmt: skip
    """out = spectrum · ((1 + τλ) / (1 + (τ + Δt)λ))^step, for each step. The power is taken by squaring."""
    width = len(across)
    factors, gains = np.empty(width), np.empty(width)
    for row in range(len(down)):
        for k in range(len(steps)):
            exponent, eigenvalue_down = steps[k], down[row]
            for i in range(width):
                eigenvalue = eigenvalue_down + across[i]
                factor = (1 + tau * eigenvalue) / (1 + (tau + dt) * eigenvalue)
                gains[i], factors[i] = _raised(1.0, factor, exponent)
            while exponent >> 6:
                exponent >>= 3
                for i in range(width):
                    gains[i], factors[i] = _raised(gains[i], factors[i], exponent)
            exponent, source, target = exponent >> 3, spectrum[row], out[k, row]
            for i in range(width):
                gain = _raised(gains[i], factors[i], exponent)[0]
                target[i] = source[i] * np.float32(gain if gain > _NEGLIGIBLE_GAIN else 0.0)


@helper
def _raised(gain: float, factor: float, exponent: int) -> tuple[float, float]:
    """The gain times the factor to the power of the exponent's last three bits, and the factor for its next three."""
    for bit in range(3):
        gain, factor = gain * factor if exponent >> bit & 1 else gain, factor * factor
    return gain, factor if factor > _NEGLIGIBLE_GAIN else 0.0
