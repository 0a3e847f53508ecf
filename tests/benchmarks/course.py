"""How quickly the Classes view follows its sliders, and what GLCM and Gabor cost."""

from statistics import median

import numpy as np
from PySide6.QtWidgets import QAbstractSlider
from skimage.feature import local_binary_pattern
from skimage.filters import gabor

import texview
from tests.benchmarks import window
from tests.benchmarks.inputs import best_of, labelled_folder, photograph, seconds
from tests.benchmarks.targets import describing, within

# The method, its ring, the slider that is moved, and its first position.
_MOVES = (("catex", (8, 1), "alpha", 101), ("catex", (24, 3), "alpha", 101), ("diffusion", (8, 1), "tau", 51))


def course(place, moves=20):
    image = photograph((512, 512))
    with window._window(labelled_folder(place.scratch / "classes", 60, side=128, classes=4)) as shown:
        shown.tabs.setCurrentWidget(shown.explore)
        for method, (points, radius), name, first in _MOVES:
            shown.explore.store.change(view="classes", method=method, points=points, radius=radius)
            window._rest(shown)
            slider = shown.findChild(QAbstractSlider, name)
            times = [seconds(lambda: window._move(shown, slider, first + move)) for move in range(moves)]  # noqa: B023
            window._rest(shown)
            yield within(
                f"Classes, 4 × 15 of 128², ring ({points}, {radius}): {name} to painted; an LBP map, 512², (24, 3)",
                median(times),
                best_of(lambda: local_binary_pattern(image, 24, 3, "uniform")),
            )
    small, bank = photograph((128, 128)), texview.Gabor()
    filters = [(frequency, np.radians(angle)) for frequency in bank.frequencies for angle in bank.angles]
    direct = seconds(lambda: [gabor(small / 255, *each) for each in filters])
    yield within("Gabor, 128²; scikit-image's 24 filters", describing(texview.Gabor, small), direct)
