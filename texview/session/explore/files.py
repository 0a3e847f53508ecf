"""Session files: a setup and its images, in one file that can be handed out."""

from dataclasses import asdict
from typing import Any

import numpy as np

from texview.core.archive import ArchiveFormat, StoredArrays
from texview.core.errors import InputError
from texview.core.files import PathLike
from texview.data.images.pixels import hidden_pixels
from texview.descriptors.plane import unit_image
from texview.session.explore.picture import Picture
from texview.session.explore.scene import Scene
from texview.session.setup import Setup

SESSION_SUFFIX = ".texview"
FORMAT = ArchiveFormat("session", version=1, max_bytes=2**30)
_MAX_NAME = 255


def save_session(scene: Scene, path: PathLike) -> None:
    pictures = {key: picture for key, picture in (("a", scene.picture), ("b", scene.picture_b)) if picture}
    arrays = {}
    for key, picture in pictures.items():
        arrays[key] = np.ma.getdata(picture.pixels)
        if (hidden := hidden_pixels(picture.pixels)) is not None:
            arrays[f"{key}_hidden"] = hidden
    names = {key: picture.name for key, picture in pictures.items()}
    FORMAT.write(path, {"setup": asdict(scene.setup), "names": names}, arrays)


def load_session(path: PathLike) -> Scene:
    """Raises FileError for any fault."""
    return FORMAT.read(path, _scene)


def _scene(header: dict[str, Any], arrays: StoredArrays) -> Scene:
    def picture(key: str) -> Picture:
        pixels, hidden, name = arrays[key], arrays.get(f"{key}_hidden"), header["names"][key]
        if pixels.dtype != np.float32 or not 0 <= pixels.min() <= pixels.max() <= 1 or not isinstance(name, str):
            raise InputError("its image is damaged")
        if hidden is not None:
            if hidden.dtype != bool or hidden.shape != pixels.shape[:2]:
                raise InputError("its image's transparency is damaged")
            pixels = np.ma.array(pixels, mask=np.broadcast_to(hidden.T, pixels.T.shape).T.copy())
        return Picture(name[:_MAX_NAME], unit_image(pixels))

    return Scene(Setup(**header["setup"]), picture("a"), picture("b") if "b" in arrays else None)
