"""Evolutions that give exactly the engine's frames, but do not start again whenever the timeline moves."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from texview.core.tasks import Task, checkpoint
from texview.descriptors.diffusion import Diffusion
from texview.descriptors.evolutions.automaton import Automaton
from texview.descriptors.evolutions.diffuser import Diffuser, Solver
from texview.descriptors.evolutions.frame import Frame
from texview.descriptors.plane import Plane
from texview.descriptors.rings import Ring

_KEEP_EVERY = 4


class RememberingAutomaton(Automaton):
    def frames(self, plane: Plane, ring: Ring, steps: Iterable[int] | None = None) -> Iterator[Frame]:
        steps, kept = (
            list(range(self.last_step + 1) if steps is None else steps),
            _kept(plane, replace(self, last_step=0), ring),
        )
        start = max(step for step in list(kept) if step <= min(steps, default=0))
        for frame in super().frames(Plane(kept[start], plane.hidden), ring, [step - start for step in steps]):
            if (step := start + frame.step) % _KEEP_EVERY == 0:
                kept.setdefault(step, frame.state)
            yield replace(frame, step=step)

    def histograms(self, plane: Plane, rings: Sequence[Ring], threads: int = 1) -> np.ndarray:
        """Through `frames`, which leaves states all along the timeline."""
        return np.hstack([[frame.histogram for frame in self.frames(plane, ring)] for ring in rings])


@lru_cache(maxsize=2)
def _kept(plane: Plane, automaton: Automaton, ring: Ring) -> dict[int, np.ndarray]:
    return {0: plane.values}


class RememberingDiffuser(Diffuser):
    def solver(self, plane: Plane) -> Solver:
        if self.kappa is None:
            return _linear(plane, Diffuser(self.tau, self.dt, self.last_step))
        return _recorded(
            plane, Diffuser(self.tau, self.dt, max(int(Diffusion.steps.high) + 1, self.last_step), self.kappa)
        )


@lru_cache(maxsize=3)
def _linear(plane: Plane, diffuser: Diffuser) -> Solver:
    return diffuser.solver(plane)


# Two, for A and B. Each holds one float32 state for every step reached so far.
@lru_cache(maxsize=2)
def _recorded(plane: Plane, diffuser: Diffuser) -> Solver:
    source, lock = diffuser.solver(plane)(range(diffuser.last_step + 1)), threading.Lock()
    record: list[np.ndarray] = []

    def states(steps: Iterable[int]) -> Iterator[np.ndarray]:
        for step in steps:
            checkpoint()
            while len(record) <= step:
                checkpoint()
                with lock:
                    # A cancel inside a step would end the solver for good, so each step is a task of its own.
                    if len(record) <= step:
                        record.append(Task().run(next, source))
            yield record[step]

    return states
