"""Seconds that whole jobs take in the real window, from the action until it is at rest and painted."""

from time import perf_counter
from unittest.mock import patch

from tests.benchmarks.window import _rest, _window
from texview.gui import dialogs


def _timed(action, *preparations):
    with _window(None) as window:
        for prepare in (lambda window: window.classify, *preparations):
            prepare(window)
            _rest(window)
        began = perf_counter()
        action(window)
        _rest(window)
        return perf_counter() - began


def open_path(path):
    return _timed(lambda window: window.open(path))


def evaluate(folder):
    return open_path(folder) + _timed(lambda window: window.classify.run.click(), lambda window: window.open(folder))


def train(folder):
    with patch.object(dialogs, "choose_files"):
        return open_path(folder) + _timed(
            lambda window: window.classify.apply.train.click(), lambda window: window.open(folder)
        )


def predict(model, folder):
    return _timed(lambda window: window.classify.take_drop([str(folder)]), lambda window: window.open(model))
