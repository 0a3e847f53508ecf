"""Cancelling and progress for long work, on whichever thread it runs.

Long work calls `checkpoint` and `report`. They speak to the task that is running it, and do nothing without one.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_REPORT_INTERVAL = 0.1
_MANY = 50


class Cancelled(BaseException):
    """Unwinds a cancelled task. Like KeyboardInterrupt, it passes through `except Exception`."""


@dataclass(frozen=True)
class Progress:
    """How far one stage has come. A total of 0 means that its length is unknown."""

    stage: str
    done: int
    total: int
    seconds_left: float | None

    def __str__(self) -> str:
        text = f"{self.stage}: {self.done:,} of {self.total:,}" if self.total else f"{self.stage}…"
        if self.seconds_left is None:
            return text
        seconds = round(self.seconds_left)
        return f"{text}, " + (f"{seconds} s left" if seconds < 90 else f"{round(seconds / 60)} min left")


class Task:
    """One run of long work. Any thread may cancel it; `on_progress` is called on the working thread."""

    def __init__(self, on_progress: Callable[[Progress], None] | None = None) -> None:
        self.cancelled = False
        self._on_progress = on_progress
        self.heading = self._stage = ""
        self._clock_began = self._last_report = 0.0
        self._done_before = 0

    def __reduce__(self) -> tuple[Any, ...]:
        # On another process there is nobody to report to.
        return Task, ()

    def cancel(self) -> None:
        self.cancelled = True

    def run(self, work: Callable[..., Result], *args: Any) -> Result:
        """Call `work` as part of this task. Raises Cancelled at its first checkpoint after `cancel`."""
        token = _running.set(self)
        try:
            checkpoint()
            return work(*args)
        finally:
            _running.reset(token)

    def report(self, stage: str, done: int, total: int) -> None:
        now = monotonic()
        if stage != self._stage or done == 0:
            self._stage, self._clock_began, self._done_before = stage, now, 0
        elif total > _MANY and not self._done_before:
            # The first item may have waited for a compile, which says nothing of the rest.
            self._clock_began, self._done_before = now, done
        elif done < total and now - self._last_report < _REPORT_INTERVAL:
            return
        self._last_report = now
        elapsed, timed = now - self._clock_began, done - self._done_before
        left = elapsed * (total - done) / timed if timed > 0 and done < total and elapsed > 0.3 else None
        if self._on_progress:
            self._on_progress(Progress(f"{self.heading}. {stage}" if self.heading else stage, done, total, left))


_running: ContextVar[Task | None] = ContextVar("task", default=None)


def current_task() -> Task:
    return _running.get() or Task()


def checkpoint() -> None:
    if (task := _running.get()) and task.cancelled:
        raise Cancelled


def report(stage: str, done: int = 0, total: int = 0) -> None:
    """Say how far a stage is. Also a checkpoint."""
    checkpoint()
    current_task().report(stage, done, total)


@contextmanager
def heading(text: str) -> Iterator[None]:
    """Put `text` before the stages reported inside, to say which part of a longer job they are."""
    task = current_task()
    task.heading = text
    try:
        yield
    finally:
        task.heading = ""


def reporting(stage: str, results: Iterator[Result], total: int) -> Iterator[Result]:
    """Pass results through, reporting each."""
    report(stage, 0, total)
    for done, result in enumerate(results, 1):
        report(stage, done, total)
        yield result


def on_threads(work: Callable[[Item], Result], items: Sequence[Item], threads: int) -> Iterator[Result]:
    """Map `work` over `items` in order, as part of the current task."""
    task = current_task()
    if min(threads, len(items)) <= 1:
        yield from (task.run(work, item) for item in items)
        return
    pool = ThreadPoolExecutor(threads, thread_name_prefix=f"{threading.current_thread().name}-part")
    try:
        yield from pool.map(lambda item: task.run(work, item), items)
    except BaseException:
        # A piece that cannot be interrupted must not hold up a cancel.
        pool.shutdown(wait=False, cancel_futures=True)
        raise
    pool.shutdown()
