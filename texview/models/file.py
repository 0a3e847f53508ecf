"""Model files: numbers and text only, and checked through before use."""

from dataclasses import fields
from typing import Any

import numpy as np

from texview.classifiers.base import Classifier
from texview.classifiers.forest import Forest
from texview.core.archive import ArchiveFormat
from texview.core.errors import InputError
from texview.core.files import PathLike
from texview.core.limits import Limit
from texview.descriptors.settings import ENGINE_VERSION, Descriptor
from texview.evaluation.options import CLASSIFIERS
from texview.features.preparation import Preparation
from texview.models.model import Model
from texview.models.novelty import RULE_LENGTH, Landscape

MAX_CLASSES = 10_000
_FORMAT = ArchiveFormat("model", version=1, max_bytes=2**30)
# No trained number comes near this, and no product of such numbers overflows.
_LARGEST = 1e30


def save_model(model: Model, path: PathLike) -> None:
    header = {
        "engine": ENGINE_VERSION,
        "descriptor": model.descriptor.used,
        "preparation": vars(model.preparation),
        "classes": model.classes,
        "classifier": model.kind,
        "temperature": model.temperature,
        "side": model.side,
        "evaluation": model.evaluation,
    }
    arrays = {"doubt_rule": model.doubt_rule, **vars(model.classifier), **vars(model.landscape)}
    if forest := arrays.pop("forest"):
        arrays |= vars(forest)
    _FORMAT.write(path, header, arrays)


def load_model(path: PathLike) -> Model:
    """Raises InputError for a file that is damaged, too large or newer than this release."""
    return _FORMAT.read(path, _build)


def _of_arrays(kind: Any, arrays: dict[str, Any]) -> Any:
    return kind(**{field.name: arrays[field.name] for field in fields(kind)})


def _build(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> Model:
    if header["engine"] != ENGINE_VERSION:
        raise InputError("saved by a newer texview, whose descriptors differ; upgrade to open it")
    descriptor, classes, kind = Descriptor(**header["descriptor"]), header["classes"], header["classifier"]
    if not (isinstance(classes, list) and all(isinstance(label, str) for label in classes)):
        raise ValueError("its classes are not a list of names")
    Limit("the number of classes", 2, MAX_CLASSES).check(len(classes))
    if kind not in CLASSIFIERS:
        raise ValueError("its classifier is unknown")
    if not all((np.abs(array.astype(float)) < _LARGEST).all() for array in arrays.values()):
        raise ValueError("it holds numbers that are out of range")
    forest = _of_arrays(Forest, arrays) if "roots" in arrays else None
    width, count = sum(block.bins for block in descriptor.recipe().blocks), len(classes)
    outputs, dimensions = len(arrays["bias"]) if forest else count, arrays["metric"].shape[-1]
    shapes = {
        "mean": (width,),
        "weights": (width, outputs),
        "bias": (outputs,),
        "discriminant": (width, count),
        "class_means": (count, width),
        "metric": (width, dimensions),
        "centres": (count, dimensions),
        "axes": (width, arrays["axes"].shape[-1]),
        "residuals": (count,),
        "doubt_rule": (RULE_LENGTH,),
    }
    for name, shape in shapes.items():
        if arrays[name].shape != shape or arrays[name].dtype != float:
            raise ValueError(f"its {name} array does not fit its descriptor and classes")
    if forest and not forest.is_sound(outputs, count):
        raise ValueError("its forest is broken")
    evaluation = dict(header["evaluation"])
    Limit("its accuracy", 0, 1).check(evaluation["accuracy"])
    Limit("its number of images", 1, whole=True).check(evaluation["n_images"])
    return Model(
        descriptor,
        Preparation(**header["preparation"]),
        tuple(classes),
        kind,
        _of_arrays(Classifier, arrays | {"forest": forest}),
        _of_arrays(Landscape, arrays),
        Limit("its temperature", 1 / _LARGEST).check(header["temperature"]),
        arrays["doubt_rule"],
        int(Limit("its image side", 1, 2**30, whole=True).check(header["side"])),
        evaluation,
    )
