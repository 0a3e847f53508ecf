"""Pseudo-parabolic diffusion followed by LBP (Vieira, Abreu and Florindo): u_t = ∇·[g ∇(u + τ u_t)]."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from operator import itemgetter

import numpy as np

from texview.core.tasks import on_threads
from texview.descriptors.evolutions.frame import Frame
from texview.descriptors.kernels import perona_malik
from texview.descriptors.kernels.codes import count_codes
from texview.descriptors.kernels.cosine import CosineSolver
from texview.descriptors.plane import Plane
from texview.descriptors.rings import TIE_TOLERANCE, Ring

Solver = Callable[[Iterable[int]], Iterator[np.ndarray]]


@dataclass(frozen=True)
class Diffuser:
    """g is 1 unless `kappa` is given. Contrast does not matter: the mean is removed, and ties scale with the range.

    With `levels`, the image and every state are rounded to that many greys. The ties that this makes carry contrast.
    """

    tau: float
    dt: float
    last_step: int
    kappa: float | None = None
    levels: int | None = None

    def frames(self, plane: Plane, ring: Ring, steps: Iterable[int] | None = None) -> Iterator[Frame]:
        """The frames at `steps`, which ascend; by default all."""
        steps = list(range(self.last_step + 1) if steps is None else steps)
        plane, stacks, threshold = self._coded_states(plane)
        for step, centred in zip(steps, chain.from_iterable(stacks(steps)), strict=True):
            codes = np.empty(centred.shape, np.uint8)
            histogram = count_codes(centred, plane.hidden, [ring], threshold, maps=codes)[0] / plane.visible_count
            state = centred + plane.mean if step else plane.values.copy()
            yield Frame(step, ring, state, codes, histogram, centred.copy(), threshold, plane.hidden)

    def histograms(self, plane: Plane, rings: Sequence[Ring], threads: int = 1) -> np.ndarray:
        """(steps, bins): every step's histograms, the rings end to end."""
        plane, stacks, threshold = self._coded_states(plane)

        def count(steps: list[int]) -> list[np.ndarray]:
            # Unlike a loop, map lets go of each stack before the next is made.
            return list(map(partial(count_codes, mask=plane.hidden, rings=rings, threshold=threshold), stacks(steps)))

        # Linear steps do not depend on each other, so threads can share them out.
        shares = min(threads, self.last_step + 1) if self.kappa is None else 1
        parts = [part.tolist() for part in np.array_split(np.arange(self.last_step + 1), shares)]
        return np.vstack([*chain.from_iterable(on_threads(count, parts, shares))]) / plane.visible_count

    def solver(self, plane: Plane) -> Solver:
        """A function from ascending steps to their states less the mean, in stacks of one or more.

        A stack is valid until the next is asked for.
        """
        centred = plane.values - plane.mean
        if self.kappa is None:
            return CosineSolver(centred, self.tau, self.dt, self.last_step).stacks
        states = partial(perona_malik.states, centred, self.tau, self.dt, self.kappa * plane.range)
        return lambda steps: map(itemgetter(np.newaxis), states(steps))

    def _coded_states(self, plane: Plane) -> tuple[Plane, Solver, float]:
        """The plane that evolves, its stacks of states as they are coded, and the threshold for their bits."""
        if not self.levels:
            return plane, self.solver(plane), -TIE_TOLERANCE * plane.range
        top = np.float32(self.levels - 1)
        plane = Plane(np.rint(plane.values * top) / top, plane.hidden)
        stacks, mean = self.solver(plane), plane.mean
        return plane, lambda steps: (np.rint((u + mean) * top) / top - mean for u in stacks(steps)), -TIE_TOLERANCE
