"""Small textures and folders of them, made on the spot."""

import os
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

GRAINS = {"fine": 0.6, "coarse": 2.2, "streaky": (0.5, 4)}
# For a folder's name, which on Windows cannot hold a tag.
MARKUP = "&copy;" if os.name == "nt" else "<b>"


def texture(grain, seed, shape=(40, 40)):
    """Blurred noise as uint8; `grain` is a name in GRAINS or the blur itself."""
    values = gaussian_filter(np.random.default_rng(seed).random(shape), GRAINS.get(grain, grain))
    return np.uint8(255 * (values - values.min()) / np.ptp(values))


def save(path, pixels):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path)
    return Path(path)


def folder_of(root, count=8, grains=GRAINS, name="{label}/{number}.png", shape=(40, 40)):
    """`name` may also use `specimen` and `window`: three images make a specimen."""
    for index, label in enumerate(grains):
        for number in range(count):
            path = name.format(label=label, number=number, specimen=number // 3, window=number % 3)
            save(root / path, texture(grains[label], 1000 * index + number, shape))
    return root
