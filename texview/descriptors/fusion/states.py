"""One image as Fusion sees it: the diffused states of its grey values, and its colour channels."""

from collections.abc import Iterator, Sequence

import numpy as np

from texview.core.tasks import checkpoint, on_threads
from texview.data.images.pixels import hidden_pixels, to_grey
from texview.descriptors.kernels.cosine import CosineSolver
from texview.descriptors.plane import Plane, unit_image

RED, BLUE, RED_GREEN, YELLOW_BLUE = "red", "blue", "red–green", "yellow–blue"

_SHARED_STEPS = (1, 3, 8)
_LAST_STEP = 32
# In a mostly black image, values far above the mean would make rounding errors larger than the tie tolerance.
_MAX_VALUE = 8
_NO_MASK = np.zeros(0, bool)


class States:
    """Values are in units of the image's mean brightness, so gain does not matter.

    Threads may share one, so nobody may change a diffused state.
    """

    def __init__(self, image: np.ndarray) -> None:
        image = unit_image(image)
        self._pixels = np.ma.getdata(image)
        grey = Plane.filled(to_grey(image), hidden_pixels(image))
        self.hidden, self.visible_count, self.size = grey.hidden, grey.visible_count, grey.values.size
        self.flat_mask = _NO_MASK if grey.hidden is None else grey.hidden.reshape(-1)
        self._unit = np.float32(max(grey.mean, grey.values.max() / _MAX_VALUE) or 1)
        self.brightness = grey.mean / self._unit
        self._kept = {0: (grey.values - grey.mean) / self._unit}

    def share(self, threads: int = 1) -> None:
        """Keep the states that many blocks use. This saves time, and changes no value."""
        solver = self._solver()
        states = on_threads(lambda step: next(solver.states([step])), _SHARED_STEPS, threads)
        self._kept.update(zip(_SHARED_STEPS, states, strict=True))

    def diffused(self, step: int) -> np.ndarray:
        """The grey values less their mean, after `step` steps of diffusion."""
        return next(self.in_turn([step]))

    def in_turn(self, steps: Sequence[int]) -> Iterator[np.ndarray]:
        """As `diffused` for several steps, each valid until the next is asked for."""
        missing = [step for step in steps if step not in self._kept]
        fresh = self._solver().states(missing) if missing else iter(())
        return (next(fresh) if step in missing else self._kept[step] for step in steps)

    def channel(self, name: str) -> np.ndarray:
        """A colour channel. In a grey image, red, green and blue are all the grey."""
        checkpoint()
        red, green, blue = (self._pixels[..., k] if self._pixels.ndim == 3 else self._pixels for k in range(3))
        if name in (RED, BLUE):
            values = red if name == RED else blue
        else:
            values = red - green if name == RED_GREEN else (red + green) / 2 - blue
        return Plane.filled(values / self._unit, self.hidden).values

    def _solver(self) -> CosineSolver:
        return CosineSolver(self._kept[0], tau=0, dt=1, last_step=_LAST_STEP)
