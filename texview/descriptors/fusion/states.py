"""One image as Fusion sees it: the diffused states of its grey values, and its colour channels."""

from collections.abc import Sequence

import numpy as np

from texview.data.images.pixels import hidden_pixels
from texview.descriptors.kernels.compiling import helper, kernel
from texview.descriptors.kernels.cosine import Spectrum
from texview.descriptors.kernels.simd import LANES, TILE_PIXELS, Pointer, added, load, moved, no_sums, pointer, total
from texview.descriptors.kernels.sweep import NO_MASK, copy
from texview.descriptors.plane import unit_image

# A step of diffusion, or the name of a channel.
Source = int | str

RED, BLUE, RED_GREEN, YELLOW_BLUE = "red", "blue", "red–green", "yellow–blue"

_SHARES_OF_RGB = {
    RED: (1.0, 0.0, 0.0),
    BLUE: (0.0, 0.0, 1.0),
    RED_GREEN: (1.0, -1.0, 0.0),
    YELLOW_BLUE: (0.5, 0.5, -1.0),
}
# In a mostly black image, values far above the mean would make rounding errors larger than the tie tolerance.
_MAX_VALUE = 8


class States:
    """Values are in units of the image's mean brightness, so gain does not matter. Masked pixels take the mean."""

    def __init__(self, image: np.ndarray, last_step: int, threads: int = 1) -> None:
        image = unit_image(image)
        self.shape, self.mask, self._threads = image.shape[:2], hidden_pixels(image), threads
        self._pixels = _flat(np.ma.getdata(image))
        self._flat_mask = NO_MASK if self.mask is None else _flat(self.mask).view(np.uint8)
        centred = np.empty(self.shape, np.float32)
        self.visible_count = centred.size - int(np.count_nonzero(self._flat_mask))
        self._unit, self.mean = map(np.float32, _centred_grey(self._pixels, self._flat_mask, centred.reshape(-1)))
        self._ready: dict[Source, np.ndarray] = {0: centred}
        if last_step:
            self._spectrum = Spectrum(centred, tau=0, dt=1, last_step=last_step, threads=threads)

    def take(self, sources: Sequence[Source]) -> list[np.ndarray]:
        """The contiguous values of some sources. None is kept, and step 0 can be taken only once."""
        if steps := [source for source in sources if isinstance(source, int) and source]:
            self._ready.update(zip(steps, self._spectrum.states(steps, self._threads), strict=True))
        if names := [source for source in sources if isinstance(source, str)]:
            shares = np.array([_SHARES_OF_RGB[name] for name in names], np.float32)
            channels = np.empty((len(names), self.shape[0] * self.shape[1]), np.float32)
            _channels(self._pixels, self._flat_mask, shares, self._unit, channels)
            self._ready.update(zip(names, channels, strict=True))
        return [self._ready.pop(source) for source in sources]


def _flat(array: np.ndarray) -> np.ndarray:
    """The one layout that the kernels are compiled for."""
    return (array if array.flags.carray else array.copy()).reshape(-1)


# NumPy could do what follows, but on a small image its many short calls would keep other threads waiting.


@helper
def _rgb(pixels: Pointer, index: int) -> tuple[np.float32, np.float32, np.float32]:
    return pixels[3 * index], pixels[3 * index + 1], pixels[3 * index + 2]


@helper
def _mean(values: Pointer, size: int, mask: np.ndarray) -> np.float32:
    """Of the visible values, summed in float64."""
    sums, whole, visible = no_sums(), 0 if mask.size else size - size % TILE_PIXELS, size
    for at in range(0, whole, TILE_PIXELS):
        sums = added(sums, load(moved(values, at), LANES))
    rest = 0.0
    for i in range(whole, size):
        hidden = mask.size > 0 and mask[i] > 0
        rest, visible = rest + (0.0 if hidden else values[i]), visible - hidden
    return np.float32((total(sums) + rest) / visible)


@helper
def _fill_masked(values: Pointer, mask: np.ndarray) -> None:
    mean = _mean(values, mask.size, mask)
    for i in range(mask.size):
        values[i] = mean if mask[i] else values[i]


@kernel("f4[::1], u1[::1], f4[::1]")
def _centred_grey(pixels: np.ndarray, mask: np.ndarray, out: np.ndarray) -> tuple[np.float32, np.float32]:
    """Fill `out` with `to_grey` less its mean, in units. Returns the unit, and the mean in units."""
    grey, size = pointer(out), out.size
    if pixels.size == size:
        copy(pointer(pixels), grey, size)
    else:
        for i in range(size):
            red, green, blue = _rgb(pointer(pixels), i)
            grey[i] = green + (np.float32(0.299) * (red - green) + np.float32(0.114) * (blue - green))
    _fill_masked(grey, mask)
    mean, largest = _mean(grey, size, mask[:0]), np.float32(0)
    for i in range(size):
        largest = max(largest, grey[i])
    unit = max(mean, largest / np.float32(_MAX_VALUE)) or np.float32(1)
    for i in range(size):
        grey[i] = (grey[i] - mean) / unit
    return unit, mean / unit


@kernel("f4[::1], u1[::1], f4[:, ::1], f4, f4[:, ::1]")
def _channels(pixels: np.ndarray, mask: np.ndarray, shares: np.ndarray, unit: np.float32, out: np.ndarray) -> None:
    """Fill each row of `out` with a row of `shares` of red, green and blue. In a grey image, all three are the grey."""
    size = out.shape[1]
    for row in range(len(out)):
        values, r, g, b = moved(pointer(out), row * size), shares[row, 0], shares[row, 1], shares[row, 2]
        if pixels.size == size:
            for i in range(size):
                values[i] = (r + g + b) * pixels[i] / unit
        else:
            for i in range(size):
                red, green, blue = _rgb(pointer(pixels), i)
                values[i] = (r * red + g * green + b * blue) / unit
        _fill_masked(values, mask)
