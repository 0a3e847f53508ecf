"""Seconds that whole jobs take in the real window, from the first action until it is at rest and painted."""

from time import perf_counter
from unittest.mock import patch

from tests.benchmarks.window import _rest, _window
from texview.gui import dialogs
from texview.gui.classify.tab import INSPECT


def _timed(*actions, tab="classify"):
    with _window(None) as window, patch.object(dialogs, "choose_files"):
        getattr(window, tab)
        _rest(window)
        began = perf_counter()
        for action in actions:
            action(window)
            _rest(window)
        return perf_counter() - began


def _opening(path):
    return lambda window: window.open(path)


def _evaluating(window):
    window.classify.run.click()


def open_path(path):
    return _timed(_opening(path))


def evaluate(folder):
    return _timed(_opening(folder), _evaluating)


def train(folder):
    return _timed(_opening(folder), lambda window: window.classify.apply.train.click())


def predict(model, folder):
    return _timed(_opening(model), lambda window: window.classify.take_drop([str(folder)]))


def stress(folder):
    return _timed(
        _opening(folder),
        _evaluating,
        lambda window: window.classify.steps.setCurrentIndex(INSPECT),
        lambda window: window.classify.stress.run.click(),
    )


def segment(image, marks):
    return _timed(
        lambda window: window.segment.open([image]), lambda window: window.segment.load_marks(str(marks)), tab="segment"
    )


def map_with(model, image):
    return _timed(
        lambda window: window.segment.open([image]), lambda window: window.segment.open_model(model), tab="segment"
    )
