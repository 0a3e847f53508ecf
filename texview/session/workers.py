"""The app's worker threads. They are daemons, so that no uninterruptible piece of work can hold up an exit."""

import threading
from collections.abc import Callable
from time import monotonic

_PREFIX = "texview-"


def start_worker(name: str, work: Callable[[], None]) -> None:
    threading.Thread(target=work, name=_PREFIX + name, daemon=True).start()


def wait_for_workers(seconds: float) -> bool:
    """Whether every worker, and every thread that shares a worker's job, has ended within this time."""
    deadline = monotonic() + seconds
    workers = [thread for thread in threading.enumerate() if thread.name.startswith(_PREFIX) and thread.is_alive()]
    for worker in workers:
        worker.join(max(0, deadline - monotonic()))
    return not any(worker.is_alive() for worker in workers)
