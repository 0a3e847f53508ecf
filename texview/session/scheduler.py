"""The explorer's worker: one running request and one pending, which a newer request replaces."""

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from time import monotonic
from typing import Any

from texview.core.tasks import Cancelled, Task
from texview.session.workers import start_worker

# An outdated first stage may take this long to finish, so that a drag keeps showing frames.
GRACE_SECONDS = 0.3
# Each one that is given up doubles that time, up to this factor. A slow computer would otherwise show no frame at all.
_MOST_GRACE = 8
# Later stages wait this long, which leaves the processor to painting and to the next move of a drag.
PAUSE_SECONDS = 0.03


@dataclass(frozen=True, eq=False)
class Request:
    """Stages to run on `subject`, the most urgent first. Results on an earlier `topic` are not worth finishing."""

    topic: Hashable
    subject: Any
    stages: Sequence[Callable[[Any], Any]]
    # For this many seconds after the first stage, the others run on even if a newer request is waiting.
    patience: float = 0


class _Run(Task):
    """A task that counts as cancelled from a moment that can be set ahead."""

    def __init__(self, request: Request, before: "_Run | None") -> None:
        super().__init__()
        self.request, self.delivered = request, False
        self.grace: float = 1
        if before and before.request.topic == request.topic:
            self.grace = before.grace if before.delivered else min(2 * before.grace, _MOST_GRACE)
        self.protected_until = monotonic() + self.grace * GRACE_SECONDS

    @property
    def cancelled(self) -> bool:
        return self._outdated and monotonic() >= self.protected_until

    @cancelled.setter
    def cancelled(self, value: bool) -> None:
        self._outdated = value


class Scheduler:
    """Any thread may submit. `deliver(request, stage, result)` and `fail(request, error)` are called on the worker."""

    def __init__(
        self, deliver: Callable[[Request, int, Any], None], fail: Callable[[Request, Exception], None]
    ) -> None:
        self._deliver, self._fail = deliver, fail
        self._changed = threading.Condition()
        self._pending: Request | None = None
        self._running: _Run | None = None

    def submit(self, request: Request | None) -> None:
        """Make this the newest request. None only stops the others."""
        with self._changed:
            self._pending = request
            if self._running:
                if request is None or request.topic != self._running.request.topic:
                    self._running.protected_until = 0
                self._running.cancel()
                self._changed.notify()
            elif self._take_pending():
                start_worker("explorer", self._work)

    def _take_pending(self) -> _Run | None:
        with self._changed:
            self._running, self._pending = _Run(self._pending, self._running) if self._pending else None, None
            return self._running

    def _work(self) -> None:
        run = self._running
        while run:
            try:
                self._run_stages(run)
            except Cancelled:
                pass
            except Exception as error:
                self._fail(run.request, error)
            run = self._take_pending()

    def _run_stages(self, run: _Run) -> None:
        request = run.request
        for index, stage in enumerate(request.stages):
            if index == 1:
                with self._changed:
                    run.protected_until = min(run.protected_until, monotonic() + request.patience)
                    self._changed.wait_for(lambda: run.cancelled or request.patience, PAUSE_SECONDS)
            self._deliver(request, index, run.run(stage, request.subject))
            run.delivered = True
