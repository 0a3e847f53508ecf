"""The file of a model learnt from marks: numbers and text only, and checked through before use."""

from typing import Any

import numpy as np

from texview.core.archive import ArchiveFormat, StoredArrays
from texview.core.errors import InputError
from texview.core.files import PathLike
from texview.features.preparation import Preparation
from texview.segmentation.features import COMPONENTS, FEATURES_VERSION, INPUTS, SKETCH_LENGTH, Basis
from texview.segmentation.maps import MAX_CLASSES
from texview.segmentation.perceptron import UNITS, Perceptron
from texview.segmentation.segmenter import Segmenter

_FORMAT = ArchiveFormat("model from marks", version=1, max_bytes=2**24)


def save_segmenter(segmenter: Segmenter, path: PathLike) -> None:
    header = {"features": FEATURES_VERSION, "classes": segmenter.names, "preparation": segmenter.preparation.record()}
    arrays = {"numbers": segmenter.numbers, "broad": segmenter.broad}
    _FORMAT.write(path, header, arrays | vars(segmenter.basis) | vars(segmenter.perceptron))


def load_segmenter(path: PathLike) -> Segmenter:
    """Raises InputError for a file that is damaged, too large or newer than this release."""
    return _FORMAT.read(path, _build)


def _build(header: dict[str, Any], stored: StoredArrays) -> Segmenter:
    def floats(name: str, *sides: int | range) -> np.ndarray:
        return stored.take(name, sides).astype(np.float32)

    if header["features"] != FEATURES_VERSION:
        raise InputError("saved by a newer texview, whose features differ; upgrade to open it")
    names, numbers = header["classes"], stored.take("numbers", [range(2, MAX_CLASSES + 1)], "iu")
    if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
        raise ValueError("its classes are not a list of names")
    if not 1 <= numbers.min() <= numbers.max() <= len(names) <= MAX_CLASSES:
        raise ValueError("its class numbers do not fit its classes")
    inner, count = floats("inner", INPUTS, range(1, 2 * UNITS)), len(numbers)
    units = inner.shape[1]
    return Segmenter(
        tuple(names),
        numbers,
        stored.take("broad", [count], "b"),
        Basis(floats("centre", SKETCH_LENGTH), floats("axes", SKETCH_LENGTH, COMPONENTS)),
        Perceptron(inner, floats("inner_bias", units), floats("outer", units, count), floats("outer_bias", count)),
        Preparation.from_record(header["preparation"]),
    )
