"""An evolution's numbers as a file."""

import json
from pathlib import Path

import numpy as np

from texview.core.files import PathLike, atomic_write, write_csv
from texview.core.tasks import reporting
from texview.session.explore import evolve
from texview.session.explore.scene import Scene


def save_numbers(scene: Scene, path: PathLike) -> None:
    """CSV holds a histogram for each step. NPZ also holds the states, the code maps and the settings."""
    setup = scene.setup
    if Path(path).suffix.lower() == ".csv":
        rows = [[step, *shares] for step, shares in enumerate(evolve.histograms(scene).tolist())]
        write_csv(path, [["step", *(f"code_{code}" for code in range(setup.ring.bins))], *rows])
        return
    plane, count = scene.region.plane, setup.last_step + 1
    states, codes = (np.empty((count, *plane.values.shape), kind) for kind in (np.float32, np.uint8))
    histograms = np.empty((count, setup.ring.bins))
    for frame in reporting("Exporting steps", evolve.frames(scene), count):
        states[frame.step], codes[frame.step], histograms[frame.step] = frame.state, frame.codes, frame.histogram
    settings = json.dumps(
        {"name": setup.descriptor.name, **setup.descriptor.settings}
        | {"rings": [setup.ring], "image": scene.picture.name, "corner": scene.corner}
    )
    mask = np.zeros(plane.values.shape, bool) if plane.hidden is None else plane.hidden
    with atomic_write(path) as file:
        # `hidden` is the mask's name in scripts written for the first release.
        np.savez(file, states=states, codes=codes, histograms=histograms, mask=mask, hidden=mask, settings=settings)
