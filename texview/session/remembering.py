"""Diffusion that does not start again whenever the timeline or the ring moves."""

import threading
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

import numpy as np

from texview.core.limits import STEPS
from texview.core.tasks import Task, checkpoint
from texview.descriptors.diffusion import Diffuser
from texview.descriptors.plane import Plane

Solver = Callable[[Iterable[int]], Iterator[np.ndarray]]


class RememberingDiffuser(Diffuser):
    """Gives exactly the frames of a Diffuser."""

    def solver(self, plane: Plane) -> Solver:
        if self.kappa is None:
            return _linear(plane, Diffuser(self.tau, self.dt, self.last_step))
        return _recorded(plane, Diffuser(self.tau, self.dt, int(STEPS.high), self.kappa))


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
