"""A small labelled data set, made offline, for trying texview out."""

import io
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from texview.core.errors import FileError
from texview.core.files import PathLike, atomic_write
from texview.core.tasks import reporting
from texview.data.samples import SAMPLES

_SIDE = 64
_PER_CLASS = 24
# Each image is cut from a cell of its own, in a 5 × 5 grid over a source of 512 × 512.
_SOURCE, _GRID = 512, 5
_CELL = _SOURCE // _GRID
_README_NAME = "README.txt"
_README = """texview demo data

These images were made by texview for trying it out. They are not a benchmark.
Brick, grass and gravel are cut from CC0 photographs that come with scikit-image. The other classes are drawn.
Each image has its own rotation, scale, light, focus and noise, and no two share source pixels.
"""


def write_demo(folder: PathLike) -> int:
    """Write the demo set into a new or empty folder, or complete an earlier one. Returns the number of images."""
    root = Path(folder)
    count = len(_TEXTURES) * _PER_CLASS
    files = {root / _README_NAME: _README.encode()}
    files |= {root / name: content for name, content in reporting("Making the demo data", _images(), count)}
    try:
        missing = _missing(root, files)
        for path in reporting("Writing the demo data", iter(missing), len(missing)):
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as file:
                file.write(files[path])
    except OSError as error:
        raise FileError(folder, error) from error
    return count


def _missing(root: Path, files: dict[Path, bytes]) -> list[Path]:
    """The files still to write. None is ever replaced, and a folder that is not the demo's own is refused."""
    readme = root / _README_NAME
    is_demo = readme.is_file() and readme.read_bytes().splitlines()[:1] == files[readme].splitlines()[:1]
    if not is_demo and root.exists() and any(not name.startswith(".") for name in os.listdir(root)):
        raise FileError(root, "already holds other files; choose a new or empty folder for the demo data")
    return [path for path in files if not os.path.lexists(path)]


def _images() -> Iterator[tuple[str, bytes]]:
    for seed, (label, texture) in enumerate(_TEXTURES.items()):
        random = np.random.default_rng(seed)
        source = texture(random)
        source = ((source - source.mean()) / source.std()).astype(np.float32)
        for index in range(_PER_CLASS):
            top, left = (_CELL * place for place in divmod(index, _GRID))
            content = io.BytesIO()
            Image.fromarray(_photograph(source[top : top + _CELL, left : left + _CELL], random)).save(content, "PNG")
            yield f"{label}/{label}{index + 1:02}.png", content.getvalue()


def _photograph(cell: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The cell as a careless camera might see it: turned, nearer or further, unevenly lit, soft and noisy."""
    from scipy import ndimage

    angle = random.uniform(0, 2 * np.pi)
    # At the largest step the corners of a turned image just stay inside the cell.
    step = random.uniform(0.6, (_CELL - 1) / (_SIDE * np.sqrt(2)))
    turn = step * np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    offset = (_CELL - 1) / 2 - turn @ np.full(2, (_SIDE - 1) / 2)
    view = ndimage.affine_transform(cell, turn, offset, (_SIDE, _SIDE), order=1)
    view = ndimage.gaussian_filter(view, random.uniform(0, 1.2))
    light = 1 + np.tensordot(random.uniform(-0.15, 0.15, 2), np.indices(view.shape) / _SIDE - 0.5, 1)
    view = (random.uniform(0.42, 0.58) + random.uniform(0.1, 0.16) * view) * light
    view += random.normal(0, random.uniform(0.005, 0.06), view.shape)
    return (view.clip(0, 1) * 255).round().astype(np.uint8)


def _clouds(random: np.random.Generator, size: float | tuple[float, float]) -> np.ndarray:
    """Smooth noise of unit deviation, with features of about this many pixels."""
    from scipy import ndimage

    noise = ndimage.gaussian_filter(random.standard_normal((_SOURCE, _SOURCE), np.float32), size, truncate=3)
    return noise / noise.std()


def _waves(random: np.random.Generator, axis: int, period: float, wobble: float) -> np.ndarray:
    return np.sin(2 * np.pi * np.indices((_SOURCE, _SOURCE))[axis] / period + wobble * _clouds(random, 9))


def _bundled(name: str, _: np.random.Generator) -> np.ndarray:
    return SAMPLES[name]()


# Fur resembles wood, and granite gravel, so that there are mistakes to look at.
_TEXTURES: dict[str, Callable[[np.random.Generator], np.ndarray]] = {
    **{name: partial(_bundled, name) for name in ("brick", "grass", "gravel")},
    "fur": lambda random: _clouds(random, (1, 4.5)) + 0.35 * _clouds(random, 3),
    "granite": lambda random: np.tanh(1.5 * _clouds(random, 2)) + 0.5 * _clouds(random, 0.8),
    "leather": lambda random: np.sqrt(abs(_clouds(random, 2.5))) + 0.15 * _clouds(random, 1),
    "weave": lambda random: _waves(random, 0, 10, 0.7) * _waves(random, 1, 10, 0.7) + 0.4 * _clouds(random, 1.5),
    "wood": lambda random: _waves(random, 1, 9, 1.6) + 0.9 * _clouds(random, (3, 1)),
}
