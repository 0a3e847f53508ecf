"""Sharing images out among workers, within the machine's cores and memory."""

import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from numbers import Integral
from typing import Any

import psutil
from joblib import Parallel, cpu_count, delayed, effective_n_jobs
from joblib.parallel import get_active_backend

from texview.core.limits import JOBS
from texview.core.tasks import Cancelled, Item, Result, checkpoint, current_task, report

# Small images go out several at a time, since handing one over costs about as much as describing it.
_MAX_BATCH = 8
_BATCHES_FOR_EACH_WORKER = 32
# For a backend that gives no result until it has all, the batches go out in rounds of this many for each worker.
_BATCHES_IN_A_ROUND = 16


def thread_count(n_jobs: int | None) -> int:
    """As in scikit-learn, -1 is every core. So is None, unless joblib has been configured otherwise."""
    if n_jobs is None:
        n_jobs = get_active_backend()[1] or -1
    JOBS.check(abs(int(n_jobs)) if isinstance(n_jobs, Integral) else n_jobs)
    return int(n_jobs) if n_jobs > 0 else max(1, cpu_count() + 1 + int(n_jobs))


def map_images(
    work: Callable[[Item, int], Result], items: Sequence[Item], n_jobs: int | None, stage: str
) -> Iterator[Result]:
    """`work(item, threads)` for each item in order, through joblib: on threads, unless another backend is active.

    With fewer items than workers, each is given several threads of its own.
    """
    workers, task = thread_count(n_jobs), current_task()
    if getattr(get_active_backend(prefer="threads")[0], "client", None) and n_jobs in (None, -1):
        workers = effective_n_jobs(-1)  # A cluster has its own size.
    threads = max(1, workers // max(1, len(items)))
    size = min(_MAX_BATCH, 1 + len(items) // (workers * _BATCHES_FOR_EACH_WORKER))
    batches = [items[first : first + size] for first in range(0, len(items), size)]
    calls = [delayed(task.run)(_work_through, work, batch, threads) for batch in batches]
    done = 0
    report(stage, done, len(items))
    # A cancel comes up from the workers, which lets joblib wind down quietly.
    with closing(_in_order(calls, max(1, min(workers, len(calls))))) as outputs:
        for results in outputs:
            done += len(results)
            task.report(stage, done, len(items))
            yield from results


def _in_order(calls: list[Any], workers: int) -> Generator[Any, None, None]:
    if not get_active_backend(prefer="threads")[0].supports_return_generator:
        with Parallel(workers) as run:
            for first in range(0, len(calls), size := workers * _BATCHES_IN_A_ROUND):
                checkpoint()
                yield from run(calls[first : first + size])
        return
    outputs = Parallel(workers, prefer="threads", return_as="generator")(calls)
    # joblib warns if its outputs are closed early, as `yield from` would do. An exception stops it quietly.
    try:
        for output in outputs:  # noqa: UP028
            yield output
    finally:
        with suppress(Cancelled):
            outputs.throw(Cancelled())


def _work_through(work: Callable[[Item, int], Result], batch: Sequence[Item], threads: int) -> list[Result]:
    results = []
    for item in batch:
        checkpoint()
        results.append(work(item, threads))
    return results


class MemoryBudget:
    """Makes workers wait while their images would not fit together. One alone may always go ahead."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._taken = 0
        self._freed = threading.Condition()

    @contextmanager
    def reserve(self, size: int) -> Iterator[None]:
        with self._freed:
            while self._taken and self._taken + size > self.capacity:
                self._freed.wait(0.1)
                checkpoint()
            self._taken += size
        try:
            yield
        finally:
            with self._freed:
                self._taken -= size
                self._freed.notify_all()


memory = MemoryBudget(psutil.virtual_memory().available // 2)
