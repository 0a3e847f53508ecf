"""What the benchmarks run on, and how they are timed."""

import subprocess
import sys
from time import perf_counter

import numpy as np
from scipy.ndimage import gaussian_filter
from skimage import data

from tests.textures import save

SIZES = {"64²": (64, 64), "512²": (512, 512), "503×509": (509, 503), "1280×960": (960, 1280), "4000×3000": (3000, 4000)}
# A process inherits the peak memory of the one that forked it, so this small one stands between.
_WATCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def photograph(shape, colour=False):
    """uint8 gravel, mirrored out to any size, with a little noise so that no part repeats."""
    layers = [data.gravel(), data.grass(), data.brick()] if colour else [data.gravel()]
    grown = [np.pad(layer, [(0, side) for side in shape], "symmetric")[: shape[0], : shape[1]] for layer in layers]
    pixels = np.squeeze(np.dstack(grown))
    return np.uint8(pixels * 0.97 + np.random.default_rng(0).integers(8, size=pixels.shape, dtype=np.uint8))


def labelled_folder(root, count, side=64, classes=20):
    """Classes of blurred noise that overlap, so that there are mistakes to make."""
    random = np.random.default_rng(count)
    if not root.exists():
        for number in range(count):
            label = number % classes
            blur = np.array([0.6 + 0.3 * (label % 5), 0.6 + 0.5 * (label // 5)]) * random.uniform(0.9, 1.1)
            values = gaussian_filter(random.random((side, side), np.float32), blur)
            save(root / f"class{label}" / f"{number}.png", np.uint8(255 * (values - values.min()) / np.ptp(values)))
    return root


def seconds(work):
    began = perf_counter()
    work()
    return perf_counter() - began


def best_of(work, budget=1.0, least=2):
    """The shortest of at least `least` runs, repeating until the budget is spent."""
    times = []
    while len(times) < least or sum(times) < budget:
        times.append(seconds(work))
    return min(times)


def in_turns(first, second, rounds=3):
    """The shortest time of each, taking turns so that a busy spell on the machine slows both."""
    return map(min, zip(*[(best_of(first, 0.5, 1), best_of(second, 0.5, 1)) for _ in range(rounds)], strict=True))


def command(*words):
    """Seconds and peak resident bytes of one texview command."""
    line, began = [sys.executable, "-m", "texview", *map(str, words)], perf_counter()
    peak = int(subprocess.run([sys.executable, "-S", "-c", _WATCHER, *line], capture_output=True, check=True).stdout)
    return perf_counter() - began, peak * (1 if sys.platform == "darwin" else 1024)


def show(duration):
    return f"{1000 * duration:.3g} ms" if duration < 1 else f"{duration:.3g} s"
