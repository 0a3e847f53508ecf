"""Session files: a setup and its images, in one file that can be handed out."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from texview.core.archive import ArchiveFormat, StoredArrays
from texview.core.errors import InputError
from texview.core.files import PathLike
from texview.data.images.pixels import hidden_pixels
from texview.descriptors.plane import unit_image
from texview.descriptors.registry import descriptor_from_record
from texview.session.explore.picture import Picture
from texview.session.explore.scene import Scene
from texview.session.setup import Setup

if TYPE_CHECKING:
    from texview.session.explore.class_images import ClassImages

SESSION_SUFFIX = ".texview"
# Format 2 has more settings than format 1, the method's version, and perhaps the Classes view's images.
FORMAT = ArchiveFormat("session", version=2, max_bytes=2**30)
_MAX_NAME = 255


def save_session(scene: Scene, path: PathLike) -> None:
    pictures = {key: picture for key, picture in (("a", scene.picture), ("b", scene.picture_b)) if picture}
    names = {key: picture.name for key, picture in pictures.items()}
    header, arrays = {**setup_fields(scene.setup), "names": names}, picture_arrays(pictures)
    if scene.class_images:
        header["classes"], arrays["classes"] = scene.class_images.fields, scene.class_images.values
    FORMAT.write(path, header, arrays)


def load_session(path: PathLike) -> Scene:
    """Raises FileError for any fault, such as a plug-in that is not loaded."""

    def scene(header: dict[str, Any], arrays: StoredArrays) -> Scene:
        picture_b = stored_picture(arrays, "b", header["names"]["b"]) if "b" in arrays else None
        classes = stored_class_images(header["classes"], arrays["classes"]) if "classes" in header else None
        return Scene(stored_setup(header), stored_picture(arrays, "a", header["names"]["a"]), picture_b, classes)

    return FORMAT.read(path, scene)


def setup_fields(setup: Setup) -> dict[str, Any]:
    return {"setup": setup.record(), "method_version": setup.descriptor.version}


def stored_setup(fields: Mapping[str, Any]) -> Setup:
    setup = Setup.from_record(fields["setup"])
    # Raises if that version of the method is not here.
    descriptor_from_record({"name": setup["method"], "version": fields.get("method_version", 1), "settings": {}})
    return setup


def picture_arrays(pictures: Mapping[str, Picture]) -> dict[str, np.ndarray]:
    arrays = {}
    for key, picture in pictures.items():
        arrays[key] = np.ma.getdata(picture.pixels)
        if (mask := hidden_pixels(picture.pixels)) is not None:
            arrays[f"{key}_hidden"] = mask
    return arrays


def stored_picture(arrays: StoredArrays, key: str, name: object) -> Picture:
    pixels, mask = arrays[key], arrays.get(f"{key}_hidden")
    if pixels.dtype != np.float32 or not 0 <= pixels.min() <= pixels.max() <= 1 or not isinstance(name, str):
        raise InputError("its image is damaged")
    if mask is not None:
        if mask.dtype != bool or mask.shape != pixels.shape[:2]:
            raise InputError("its image's mask is damaged")
        pixels = np.ma.array(pixels, mask=np.broadcast_to(mask.T, pixels.T.shape).T.copy())
    return Picture(name[:_MAX_NAME], unit_image(pixels))


def stored_class_images(fields: Mapping[str, Any], values: np.ndarray) -> "ClassImages":
    # It imports all of evaluation.
    from texview.session.explore.class_images import ClassImages

    return ClassImages(fields, values)
