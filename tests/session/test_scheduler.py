"""Races are staged with events, never with sleeps."""

import queue
import threading

import pytest

from texview.core.tasks import checkpoint
from texview.session import scheduler
from texview.session.scheduler import Request, Scheduler
from texview.session.workers import wait_for_workers


class Gate:
    """A stage that waits to be let through, then passes a checkpoint."""

    def __init__(self):
        self.entered, self.opened = threading.Event(), threading.Event()

    def __call__(self, subject):
        self.entered.set()
        assert self.opened.wait(30)
        checkpoint()
        return subject


@pytest.fixture
def results():
    return queue.Queue()


@pytest.fixture
def worker(results, monkeypatch):
    monkeypatch.setattr(scheduler, "GRACE_SECONDS", 60)
    return Scheduler(lambda _, stage, result: results.put((stage, result)), lambda _, error: results.put(error))


def held(worker, *earlier_stages, patience=0):
    gate = Gate()
    worker.submit(Request("topic", "old", [*earlier_stages, gate, str], patience))
    assert gate.entered.wait(30)
    return gate


def finished(gate, results):
    gate.opened.set()
    assert wait_for_workers(30)
    return list(results.queue)


def test_a_drag_finishes_the_running_frame_and_skips_to_the_newest(worker, results):
    gate = held(worker)
    for subject in ("skipped", "also skipped", "new"):
        worker.submit(Request("topic", subject, [str, str.upper]))
    assert finished(gate, results) == [(0, "old"), (0, "new"), (1, "NEW")]


def test_a_new_topic_cancels_even_the_first_stage(worker, results):
    gate = held(worker)
    worker.submit(Request("other", "new", [str]))
    assert finished(gate, results) == [(0, "new")]


def test_a_slow_first_stage_is_given_up(worker, results, monkeypatch):
    monkeypatch.setattr(scheduler, "GRACE_SECONDS", 0)
    gate = held(worker)
    worker.submit(Request("topic", "new", [str]))
    assert finished(gate, results) == [(0, "new")]


def test_a_drag_on_a_slow_computer_comes_to_show_frames(worker, results, monkeypatch):
    now = [0]
    monkeypatch.setattr(scheduler, "monotonic", lambda: now[0])
    gate = held(worker)
    for subject in ("second", "third", "last"):
        following = Gate()
        worker.submit(Request("topic", subject, [following]))
        now[0] += 1.5 * scheduler.GRACE_SECONDS
        gate.opened.set()
        assert following.entered.wait(30)
        gate = following
    assert finished(gate, results) == [(0, "second"), (0, "third"), (0, "last")]


def test_later_stages_give_way_at_once(worker, results):
    gate = held(worker, str)
    worker.submit(Request("topic", "new", [str]))
    assert finished(gate, results) == [(0, "old"), (0, "new")]


def test_later_stages_of_a_patient_request_run_on(worker, results):
    gate = held(worker, str, patience=60)
    worker.submit(Request("topic", "new", [str]))
    assert finished(gate, results) == [(0, "old"), (1, "old"), (2, "old"), (0, "new")]


def test_stopping_drops_everything(worker, results):
    gate = held(worker)
    worker.submit(Request("topic", "pending", [str]))
    worker.submit(None)
    assert finished(gate, results) == []


def test_the_worker_goes_on_after_an_error(worker, results):
    worker.submit(Request("topic", "x", [int]))
    assert isinstance(results.get(timeout=30), ValueError)
    worker.submit(Request("topic", "7", [int]))
    assert results.get(timeout=30) == (0, 7)
