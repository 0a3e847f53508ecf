"""One image as Fusion sees it: the diffused states of its grey values, and its colour channels."""

from collections.abc import Sequence

import numpy as np

from texview.data.images.pixels import hidden_pixels, to_grey
from texview.descriptors.kernels.compiling import kernel
from texview.descriptors.kernels.cosine import Spectrum
from texview.descriptors.plane import Plane, unit_image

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
    """Values are in units of the image's mean brightness, so gain does not matter."""

    def __init__(self, image: np.ndarray, last_step: int = 0, threads: int = 1) -> None:
        self.image = image = unit_image(image)
        self._pixels, self._threads = np.ma.getdata(image), threads
        grey = Plane.filled(to_grey(image), hidden_pixels(image))
        self.shape, self.mask, self.visible_count = grey.values.shape, grey.hidden, grey.visible_count
        self._unit = np.float32(max(grey.mean, grey.values.max() / _MAX_VALUE) or 1)
        self.mean = grey.mean / self._unit
        centred = grey.values - grey.mean
        centred /= self._unit
        self._ready: dict[Source, np.ndarray] = {0: centred}
        if last_step:
            self._spectrum = Spectrum(centred, tau=0, dt=1, last_step=last_step, threads=threads)

    def share(self) -> None:
        """Until `local` uses a Plan."""

    def take(self, sources: Sequence[Source]) -> list[np.ndarray]:
        """The contiguous values of some sources. None is kept, and step 0 can be taken only once."""
        if steps := [source for source in sources if isinstance(source, int) and source]:
            self._ready.update(zip(steps, self._spectrum.states(steps, self._threads), strict=True))
        return [self._channel(source) if isinstance(source, str) else self._ready.pop(source) for source in sources]

    def _channel(self, name: str) -> np.ndarray:
        """In a grey image, red, green and blue are all the grey."""
        values = np.empty(self.shape, np.float32)
        pixels = np.require(self._pixels, requirements=("C", "W", "A")).reshape(-1)
        _mix(pixels, *_SHARES_OF_RGB[name], self._unit, values.reshape(-1))
        return values if self.mask is None else Plane.filled(values, self.mask).values


@kernel("f4[::1], f8, f8, f8, f4, f4[::1]")
def _mix(pixels: np.ndarray, red: float, green: float, blue: float, unit: np.float32, out: np.ndarray) -> None:
    r, g, b = np.float32(red), np.float32(green), np.float32(blue)
    if pixels.size == out.size:
        for i in range(out.size):
            out[i] = (r + g + b) * pixels[i] / unit
    else:
        for i in range(out.size):
            at = np.uintp(3 * i)
            out[i] = (r * pixels[at] + g * pixels[at + np.uintp(1)] + b * pixels[at + np.uintp(2)]) / unit
