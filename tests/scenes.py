"""Images to segment, each as uint8 (image, marks, truth)."""

import numpy as np

from tests.textures import GRAINS, texture
from texview.session.segment.strokes import Stroke


def bands(seed=0, shape=(128, 240), order=(1, 2, 3)):
    """Three upright bands that differ in grain, and not in brightness or contrast, with a stroke on each."""
    truth = np.broadcast_to(np.uint8(order)[np.arange(shape[1]) * 3 // shape[1]], shape).copy()
    grains = [texture(grain, seed + index, shape).astype(float) for index, grain in enumerate(GRAINS)]
    image = np.choose(truth - 1, [128 + 30 * (grain - grain.mean()) / grain.std() for grain in grains])
    marks = np.zeros(shape, np.uint8)
    for place, number in enumerate(order):
        middle = round((place + 0.5) * shape[1] / 3)
        Stroke(number, 5, ((20, middle), (shape[0] - 30, middle))).draw(marks)
    return np.uint8(image.clip(0, 255)), marks, truth


def particles(seed=0, side=160):
    """Bright dots, five pixels wide and on a jittered grid, with a stroke between them and dabs on four."""
    random, truth, marks = (
        np.random.default_rng(seed),
        np.ones((side, side), np.uint8),
        np.zeros((side, side), np.uint8),
    )
    centres = np.argwhere(np.ones((side // 20, side // 20))) * 20 + 10
    centres += random.integers(-4, 5, centres.shape)
    for centre in centres.tolist():
        Stroke(2, 5, (centre,)).draw(truth)
    for centre in random.permutation(centres)[:4].tolist():
        Stroke(2, 3, (centre,)).draw(marks)
    Stroke(1, 3, ((40, 5), (40, side - 5))).draw(marks)
    return np.uint8(20 + 80 * truth + random.normal(0, 10, truth.shape)), marks, truth


def mean_iou(mask, truth):
    both = np.array(
        [[np.sum(join(mask == n, truth == n)) for join in (np.minimum, np.maximum)] for n in np.unique(truth)]
    )
    return float(np.mean(both[:, 0] / both[:, 1]))
