"""The LBP cellular automaton (Florindo and Metze): s ← (1 − α) s + α LBP(s) / (P + 1)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from texview.core.tasks import checkpoint, on_threads
from texview.descriptors.evolutions.frame import Frame
from texview.descriptors.kernels.codes import count_codes
from texview.descriptors.plane import Plane
from texview.descriptors.rings import TIE_TOLERANCE, Ring

# Steps run in bursts of about this many pixels: long enough to keep off the GIL, short enough to cancel.
_BURST_PIXELS = 4_000_000


@dataclass(frozen=True)
class Automaton:
    """A `rule` takes a state, its codes and their ring, and gives the next state in place of the published update."""

    alpha: float
    last_step: int
    rule: Callable[[np.ndarray, np.ndarray, Ring], np.ndarray] | None = None

    def frames(self, plane: Plane, ring: Ring, steps: Iterable[int] | None = None) -> Iterator[Frame]:
        """The frames at `steps`, which ascend; by default all. Steps in between cost no copies."""
        state, reached = plane.values.copy(), 0
        for step in range(self.last_step + 1) if steps is None else steps:
            self._run(state, plane, ring, step - reached)
            shown, codes = state.copy(), np.empty(state.shape, np.uint8)
            counts = self._run(state, plane, ring, 1, codes)[0]
            reached = step + 1
            yield Frame(step, ring, shown, codes, counts / plane.visible_count, shown, -TIE_TOLERANCE, plane.hidden)

    def histograms(self, plane: Plane, rings: Sequence[Ring], threads: int = 1) -> np.ndarray:
        """(steps, bins): every step's histograms, the rings end to end."""

        def run(ring: Ring) -> np.ndarray:
            return self._run(plane.values.copy(), plane, ring, self.last_step + 1)

        # The slowest rings go first, so that the threads finish together.
        order = sorted(set(rings), reverse=True)
        counts = dict(zip(order, on_threads(run, order, threads), strict=True))
        return np.hstack([counts[ring] for ring in rings]) / plane.visible_count

    def _run(
        self, state: np.ndarray, plane: Plane, ring: Ring, steps: int, codes: np.ndarray | None = None
    ) -> np.ndarray:
        """Move `state` on in place, and return the counts of the steps that it left."""
        counts = np.empty((steps, ring.bins), np.int64)
        if self.rule:
            codes = np.empty(state.shape, np.uint8) if codes is None else codes
            for step in range(steps):
                checkpoint()
                counts[step] = count_codes(state, plane.hidden, [ring], -TIE_TOLERANCE, maps=codes)
                state[...] = self.rule(state, codes, ring)
            return counts
        burst = max(1, _BURST_PIXELS // state.size)
        for first in range(0, steps, burst):
            checkpoint()
            passes = min(burst, steps - first)
            counts[first : first + passes] = count_codes(
                state, plane.hidden, [ring], -TIE_TOLERANCE, maps=codes, alpha=self.alpha, passes=passes
            )
        return counts
