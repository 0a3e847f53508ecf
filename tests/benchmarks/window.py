"""How quickly the real window answers. Each function takes an image file and returns what it measured."""

import gc
import tempfile
from contextlib import contextmanager
from itertools import pairwise
from statistics import median
from time import perf_counter

import psutil
from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSlider, QApplication

_RING = {"points": 24, "radius": 3}
# The slider that is moved, the method it is moved under, and its first position. Each move goes to a new one.
_MOVES = {
    "alpha": ("alpha", "catex", 101),
    "timeline": ("step", "catex", None),
    "diffusion timeline": ("step", "diffusion", None),
    "tau": ("tau", "diffusion", 51),
    "dt": ("dt", "diffusion", 101),
}


def _run_until(signal):
    loop = QEventLoop()
    signal.connect(loop.quit)
    loop.exec()
    signal.disconnect(loop.quit)


def _rest(window):
    timer = QTimer(interval=5)
    timer.start()
    _run_until(timer.timeout)
    while not window.at_rest:
        _run_until(timer.timeout)


@contextmanager
def _window(image, **setup):
    _ = QApplication.instance() or QApplication(["texview"])
    from texview.gui import MainWindow

    with tempfile.TemporaryDirectory() as folder:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        window = MainWindow(image)
        window.resize(1366, 728)
        window.show()
        _rest(window)
        window.explore.store.change(**_RING, step=20, **setup)
        _rest(window)
        yield window
        window.close()


def _move(window, slider, position):
    """Move a slider, and return once its frame has been painted."""
    slider.setValue(position)
    _run_until(window.frame_shown)
    QApplication.sendPostedEvents()
    QApplication.processEvents()


def slider_to_painted_frame(image, moves=40):
    """Median seconds for each of _MOVES, at ring (24, 3) and step 20. The timeline goes round steps 17 to 23."""
    seconds = {}
    with _window(image, iterations=30) as window:
        for label, (name, method, first) in _MOVES.items():
            window.explore.store.change(method=method, step=20)
            _rest(window)
            slider, times = window.findChild(QAbstractSlider, name), []
            for move in range(moves):
                began = perf_counter()
                _move(window, slider, 17 + move % 7 if first is None else first + move)
                times.append(perf_counter() - began)
            seconds[label] = median(times)
    return seconds


def longest_hold(image, moves=300):
    """The longest gap, in seconds, between ticks of a 1 ms timer while α is dragged with the probe and A/B on."""
    with _window(image, view="compare", probe=True, pinned=True) as window:
        slider, ticks = window.findChild(QAbstractSlider, "alpha"), [perf_counter()]
        watch, hand = (QTimer(interval=ms, timerType=Qt.TimerType.PreciseTimer) for ms in (1, 8))
        watch.timeout.connect(lambda: ticks.append(perf_counter()))
        start = slider.mapTo(window, slider.rect().center())
        QTest.mousePress(window.windowHandle(), Qt.MouseButton.LeftButton, pos=start)
        assert slider.isSliderDown()
        watch.start()
        hand.start()
        for move in range(moves):
            _run_until(hand.timeout)
            slider.setValue(101 + move)
        QTest.mouseRelease(window.windowHandle(), Qt.MouseButton.LeftButton, pos=start)
        _rest(window)
    return max(later - earlier for earlier, later in pairwise(ticks))


def memory_growth(image, moves=2000, warm_up=200):
    """Bytes of resident memory gained over `moves` moves of α with the probe and A/B on, each one painted."""
    with _window(image, view="compare", probe=True, pinned=True) as window:
        slider, sizes = window.findChild(QAbstractSlider, "alpha"), []
        for count in (warm_up, moves):
            for _ in range(count):
                _move(window, slider, (slider.value() + 7) % 1001)
            _rest(window)
            gc.collect()
            sizes.append(psutil.Process().memory_info().rss)
    return sizes[1] - sizes[0]
