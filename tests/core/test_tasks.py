import threading

import pytest

from texview.core.tasks import Cancelled, Progress, Task, on_threads
from texview.core.workers import MemoryBudget, map_images


@pytest.mark.parametrize("jobs", [1, 3])
def test_no_further_image_starts_after_a_cancel(jobs):
    task, started = Task(), []

    def work(item, threads):
        started.append(item)
        task.cancel()

    with pytest.raises(Cancelled):
        task.run(lambda: list(map_images(work, range(500), jobs, "Working")))
    assert len(started) <= jobs


def test_a_cancel_does_not_wait_for_an_uninterruptible_piece():
    task, began, release, threads = Task(), threading.Event(), threading.Event(), set(threading.enumerate())

    def work(item):
        if item == 0:
            began.wait()
            raise Cancelled
        began.set()
        release.wait()

    with pytest.raises(Cancelled):
        task.run(lambda: list(on_threads(work, [0, 1], 2)))
    still_running = set(threading.enumerate()) - threads
    release.set()
    assert still_running
    for thread in still_running:
        thread.join()


def test_progress_reaches_the_total_in_order():
    reports = []
    assert Task(reports.append).run(lambda: list(map_images(lambda item, _: item, range(300), 2, "Working"))) == [
        *range(300)
    ]
    assert (reports[0].done, reports[-1].done, reports[-1].total) == (0, 300, 300)
    assert str(Progress("Working", 5, 1200, 30.2)) == "Working: 5 of 1,200, 30 s left"


def test_what_does_not_fit_waits_but_one_may_always_run():
    budget, order = MemoryBudget(10), []

    def second():
        with budget.reserve(6):
            order.append("second")

    with budget.reserve(50):
        waiter = threading.Thread(target=second)
        waiter.start()
        waiter.join(0.05)
        order.append("first")
    waiter.join()
    assert order == ["first", "second"]
